package lane

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/run/agent"
)

// A Slot is one agent's place on a lane. It is an [agent.Conn] whose deliveries end only when the
// agent's calls have ended.
type Slot struct {
	Agent *project.Agent
	// Running says that the agent is already running, so that it needs fixed ports and tokens.
	Running bool
	// Withheld lists the credentials that the agent gets only as placeholders.
	Withheld []string
	// FinalEnv, if set, is shown the agent's variables once they are complete, and returns changes to them.
	FinalEnv func(getenv func(name string) string) ([]string, error)
	// Heard holds the latest turns that cases have given a server.
	Heard []string

	lane      *Lane
	env       []string // NAME=value
	endpoints []*Endpoint
	named     map[string]*Endpoint
	conn      agent.Conn
	earlier   *Slot // the retired slot that this one replaces, while it is being equipped

	retired bool  // it was equipped for an earlier run
	spoiled bool  // the agent may still be at work on these listeners, so the next case gets new ones
	replied bool  // the server has replied since it was started
	watched bool  // its last delivery waited until it was quiet
	seen    int64 // the count of its calls when it last replied
}

// newSlot returns a slot in the place of earlier, which may be nil, and closes that.
func newSlot(l *Lane, a *project.Agent, earlier *Slot) (*Slot, error) {
	config := l.pool.config
	s := &Slot{Agent: a, Running: l.pool.IsRunning(a), lane: l, named: map[string]*Endpoint{}, earlier: earlier}
	if earlier != nil {
		defer earlier.close()
	}
	if err := config.Equip(s); err != nil {
		s.close()
		return nil, err
	}
	setup := config.Setup
	setup.Env = s.env
	setup.Func = config.Funcs[a.Name]
	setup.Client = &http.Client{Transport: inProcess(s.endpoints)}
	s.Withheld = agent.Withheld(a, setup)
	if s.FinalEnv != nil {
		var err error
		if setup.FinalEnv, err = s.FinalEnv(agent.Getenv(a, setup)); err != nil {
			s.close()
			return nil, err
		}
	}
	s.conn = agent.Open(a, setup)
	if earlier != nil {
		agent.Inherit(s.conn, earlier.conn)
		s.earlier = nil
	}
	return s, nil
}

// Listen gives the slot an endpoint under a name. An agent that is already running gets fixedPort,
// which it shares with the lane's other slots. Any other gets a free port.
func (s *Slot) Listen(name string, fixedPort int) (*Endpoint, error) {
	port := 0
	if s.Running {
		port = fixedPort
	}
	e := cmp.Or(s.lane.fixed[port], s.inheritEndpoint(name))
	if e == nil {
		var err error
		if e, err = listen(port); err != nil {
			return nil, err
		}
	}
	if port != 0 {
		s.lane.fixed[port] = e
	}
	s.endpoints = append(s.endpoints, e)
	s.named[name] = e
	return e, nil
}

// Endpoint returns the endpoint with this name, or nil.
func (s *Slot) Endpoint(name string) *Endpoint { return s.named[name] }

// Hosts returns the address of each endpoint, as HOST:PORT.
func (s *Slot) Hosts() (hosts []string) {
	for _, e := range s.endpoints {
		hosts = append(hosts, e.Host)
	}
	return hosts
}

// AddEnv gives the agent variables, each as NAME=value.
func (s *Slot) AddEnv(variables ...string) { s.env = append(s.env, variables...) }

// Getenv returns a variable that [Slot.AddEnv] has set, or "".
func (s *Slot) Getenv(name string) string {
	for _, variable := range slices.Backward(s.env) {
		if rest, found := strings.CutPrefix(variable, name); found && strings.HasPrefix(rest, "=") {
			return rest[1:]
		}
	}
	return ""
}

// detach takes the endpoints away from a case, once the calls that are under way have ended. It returns the
// first panic in one of their handlers, or nil.
func (s *Slot) detach(ctx context.Context) (err error) {
	for _, e := range s.endpoints {
		e.Serve(nil)
		if s.isLiveServer() {
			e.traffic.awaitCalls(ctx)
		}
		if panicked := e.panicked.Swap(nil); panicked != nil && err == nil {
			err = panicked
		}
	}
	return err
}

// Close ends the agent's processes. The next delivery starts them again.
func (s *Slot) Close() { s.conn.Close() }

func (s *Slot) close() {
	if s.conn != nil {
		s.conn.Close()
	}
	for _, e := range s.endpoints {
		e.close()
		delete(s.lane.fixed, e.port)
	}
}
