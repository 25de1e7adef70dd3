package relay

import (
	"context"
	"net"
	"net/http"
	"sync"
	"time"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/run/agent"
	"example.com/baton/harness/internal/run/hop"
	"example.com/baton/harness/internal/workflow"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/secrets"
)

// agentPool reaches the real agents. A connection serves one hop at a time, and is kept for the next.
type agentPool struct {
	project *project.Project
	funcs   map[string]Func
	taskAPI http.Handler
	tokens  tokens
	// environment hides the credentials in an agent's log before that is cut short.
	environment *secrets.Environment

	mu   sync.Mutex
	idle map[string][]agent.Conn
	// server serves the task API on loopback. It is nil until the first delivery.
	server *http.Server
}

// deliver runs the agent of an attempt, and gives the attempt its reply. taskCtx ends if the task is cancelled.
//
// An agent whose process the pool started is then stopped. One at a URL would go on working behind a closed
// connection, and a function may too, so the pool waits for the reply of those.
func (p *agentPool) deliver(ctx, taskCtx context.Context, a *workflow.Attempt) error {
	name := a.Role.Name
	conn, err := p.take(name)
	if err != nil {
		return err
	}
	defer p.giveBack(name, conn)

	deliveryCtx := context.WithValue(ctx, taskContextKey{}, taskCtx)
	if p.funcs[name] == nil && !p.project.Agents[name].Running() {
		deliveryCtx = taskCtx
	}
	reply, err := hop.Deliver(deliveryCtx, conn, name, a.Packet, new(trace.Log))
	switch {
	case err == nil:
		a.SetReply(reply)
	case ctx.Err() == nil && deliveryCtx.Err() != nil:
		conn.Close()
		a.SetStopped()
	default:
		return err
	}
	return nil
}

// taskContextKey finds the task's context in that of a delivery to a [Func].
type taskContextKey struct{}

// call runs a function with a context that also ends if its task is cancelled.
func (f Func) call(ctx context.Context, in agent.Input) (any, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stop := context.AfterFunc(ctx.Value(taskContextKey{}).(context.Context), cancel)
	defer stop()
	return f(ctx, in.Body, in.Getenv)
}

func (p *agentPool) take(name string) (agent.Conn, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if idle := p.idle[name]; len(idle) > 0 {
		p.idle[name] = idle[1:]
		return idle[0], nil
	}
	if p.server == nil {
		if err := p.serveTaskAPI(); err != nil {
			return nil, err
		}
	}
	setup := agent.Setup{Dir: p.project.Dir, Client: http.DefaultClient, Credentials: p.environment, Env: []string{
		project.TasksURLEnv + "=http://" + p.server.Addr,
		project.TasksTokenEnv + "=" + p.tokens.sign(name),
		// An agent that could open the store could make any token.
		storeEnv + "=",
	}}
	if f := p.funcs[name]; f != nil {
		setup.Func = f.call
	}
	return agent.Open(p.project.Agents[name], setup), nil
}

func (p *agentPool) giveBack(name string, conn agent.Conn) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.idle == nil {
		p.idle = map[string][]agent.Conn{}
	}
	p.idle[name] = append(p.idle[name], conn)
}

func (p *agentPool) serveTaskAPI() error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	p.server = &http.Server{Addr: listener.Addr().String(), Handler: p.taskAPI, ReadHeaderTimeout: time.Minute}
	go func() { _ = p.server.Serve(listener) }() // It returns an error when the pool is closed.
	return nil
}

func (p *agentPool) close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, conns := range p.idle {
		for _, conn := range conns {
			conn.Close()
		}
	}
	if p.server != nil {
		_ = p.server.Close() // No agent is left to be affected by an error.
	}
}
