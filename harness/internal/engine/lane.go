package engine

import (
	"net/http"
	"slices"
	"sync"

	"example.com/baton/harness/internal/agent"
	"example.com/baton/harness/internal/project"
)

// A lane serves one case at a time. Its listeners and long-lived agents outlast the case.
type lane struct {
	seats map[string]*seat  // by agent
	fixed map[int]*endpoint // by port; only the exclusive lane has any
}

// A seat is one agent's place on a lane: its connection, and the listeners that only it is told of.
// That is how a call is attributed.
type seat struct {
	lane      *lane
	agent     *project.Agent
	running   bool     // it is already running, so it cannot be told anything
	env       []string // NAME=value
	endpoints []*endpoint
	// attachers point the endpoints at a session. They run before each delivery.
	attachers []func(*session) error
	// wrappers add to the connection, the first one outermost.
	wrappers []func(agent.Conn) agent.Conn
	conn     agent.Conn
	spoiled  bool // the agent may still know its listeners, so the next case gets new ones
}

// A service is something that agents reach over loopback. It is called once a seat, to add
// endpoints, variables and an attacher.
type service func(*Suite, *seat) error

func services() []service {
	return []service{
		serveMocks,
		servePeer,
		serveTasks,
		settleCalls,
		serveModels, // the last, since its proxy lets through the endpoints that the seat has by then
	}
}

func (l *lane) seat(s *Suite, a *project.Agent) (*seat, error) {
	if known := l.seats[a.Name]; known != nil {
		if !known.spoiled {
			return known, nil
		}
		known.close()
		delete(l.seats, a.Name)
	}
	st := &seat{lane: l, agent: a, running: s.alreadyRunning(a)}
	for _, open := range services() {
		if err := open(s, st); err != nil {
			st.close()
			return nil, err
		}
	}
	st.conn = agent.Open(a, agent.Setup{
		Dir: s.Project.Dir, Env: st.env, Func: s.options.Funcs[a.Name],
		Client: &http.Client{Transport: inProcess(st.endpoints)},
	})
	for _, wrap := range slices.Backward(st.wrappers) {
		st.conn = wrap(st.conn)
	}
	l.seats[a.Name] = st
	return st, nil
}

// listen gives the seat an endpoint. Port 0 is any; a fixed port is shared with the lane's other seats.
func (st *seat) listen(port int) (*endpoint, error) {
	e := st.lane.fixed[port]
	if e == nil {
		var err error
		if e, err = listen(port); err != nil {
			return nil, err
		}
	}
	if port != 0 {
		st.lane.fixed[port] = e
	}
	st.endpoints = append(st.endpoints, e)
	return e, nil
}

func (st *seat) setenv(name, text string) { st.env = append(st.env, name+"="+text) }

func (st *seat) attach(s *session) error {
	for _, attach := range st.attachers {
		if err := attach(s); err != nil {
			return err
		}
	}
	return nil
}

func (st *seat) detach() {
	for _, e := range st.endpoints {
		e.serve(nil)
	}
}

func (st *seat) close() {
	if st.conn != nil {
		st.conn.Close()
	}
	for _, e := range st.endpoints {
		e.close()
		delete(st.lane.fixed, e.port)
	}
}

func (s *Suite) alreadyRunning(a *project.Agent) bool {
	return s.options.Funcs[a.Name] == nil && a.Running()
}

// exclusive reports whether a case needs the one lane with the project's fixed ports.
func (s *Suite) exclusive(c *Case) bool { return slices.ContainsFunc(c.agents, s.alreadyRunning) }

// lanes makes lanes on demand and reuses the latest first, so few long-lived agents are started.
type lanes struct {
	mu        sync.Mutex
	all, idle []*lane

	turn sync.Mutex // held by the case on the exclusive lane
	only *lane
}

func (p *lanes) take(exclusive bool) *lane {
	if exclusive {
		p.turn.Lock()
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	switch last := len(p.idle) - 1; {
	case exclusive && p.only != nil:
		return p.only
	case !exclusive && last >= 0:
		l := p.idle[last]
		p.idle = p.idle[:last]
		return l
	}
	l := &lane{seats: map[string]*seat{}, fixed: map[int]*endpoint{}}
	p.all = append(p.all, l)
	if exclusive {
		p.only = l
	}
	return l
}

func (p *lanes) release(l *lane) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if l == p.only {
		p.turn.Unlock()
	} else {
		p.idle = append(p.idle, l)
	}
}

func (p *lanes) close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	var closing sync.WaitGroup
	for _, l := range p.all {
		closing.Go(func() {
			for _, st := range l.seats {
				st.close()
			}
		})
	}
	closing.Wait()
	p.all, p.idle, p.only = nil, nil, nil
}
