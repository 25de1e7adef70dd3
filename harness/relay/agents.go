package relay

import (
	"context"
	"net"
	"net/http"
	"sync"
	"time"

	"example.com/baton/harness/internal/agent"
	"example.com/baton/harness/internal/hop"
	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/trace"
)

// agents reaches the real agents. A connection serves one hop at a time, and is kept for the next.
type agents struct {
	relay *Relay
	funcs map[string]Func

	mu     sync.Mutex
	idle   map[string][]agent.Conn
	server *http.Server // the task API, on loopback, for the agents that the relay starts
}

func (a *agents) deliver(ctx context.Context, d Delivery) (trace.Event, error) {
	name := d.Role.Name
	conn, err := a.take(name)
	if err != nil {
		return trace.Event{}, err
	}
	defer func() {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.idle[name] = append(a.idle[name], conn)
	}()
	return hop.Deliver(ctx, conn, name, d.Packet, new(trace.Log))
}

func (a *agents) take(name string) (agent.Conn, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if idle := a.idle[name]; len(idle) > 0 {
		a.idle[name] = idle[1:]
		return idle[0], nil
	}
	if a.server == nil {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		a.idle = map[string][]agent.Conn{}
		a.server = &http.Server{Addr: listener.Addr().String(), Handler: a.relay, ReadHeaderTimeout: time.Minute}
		go func() { _ = a.server.Serve(listener) }() // until close
	}
	p := a.relay.host.Project
	setup := agent.Setup{Dir: p.Dir, Client: http.DefaultClient, Env: []string{
		project.TasksURLEnv + "=http://" + a.server.Addr,
		project.TasksTokenEnv + "=" + a.relay.sign(name),
		storeEnv + "=", // whoever can open the store can make any token
	}}
	if f := a.funcs[name]; f != nil {
		setup.Func = func(ctx context.Context, in agent.Input) (any, error) { return f(ctx, in.Body, in.Getenv) }
	}
	return agent.Open(p.Agents[name], setup), nil
}

func (a *agents) close() {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, conns := range a.idle {
		for _, conn := range conns {
			conn.Close()
		}
	}
	if a.server != nil {
		_ = a.server.Close() // nothing is left to lose
	}
}
