// Package agent reaches an agent, gives it one input, and brings back its reply.
//
// Start at [Open]. Each way to reach an agent has its own file, and a case in [adapterFor].
// Whatever the way, a delivery is made once, has a time limit, and reads a bounded reply.
package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/secrets"
	"example.com/baton/internal/value"
)

const (
	defaultStartup = time.Minute
	maxOutput      = 16 << 20 // of standard output, a reply file or a response body
	tooMuch        = "wrote more than 16 MiB"
	maxLog         = 2 << 10 // of standard error, whose end is kept
)

// Conn is a way to one agent. It is reused case after case, for one delivery at a time.
type Conn interface {
	// Deliver gives the agent input, and returns its reply: a JSON value, a string for text, or nil
	// for silence. An agent that fails or times out sets end.Crash. An error means that it could not
	// be run at all, or that ctx ended first.
	Deliver(ctx context.Context, input any) (reply any, end trace.Reply, err error)
	// Close ends every process and listener that the Conn started. A later delivery starts anew.
	Close()
}

// Setup is what surrounds an agent.
type Setup struct {
	Dir    string       // where its command starts
	Env    []string     // NAME=value is added to the inherited environment, and a bare NAME is removed from it
	Func   Func         // if set, it replaces the command
	Client *http.Client // for Func
	// FinalEnv is like Env, but wins over the agent's own variables too.
	FinalEnv []string
	// Credentials says which variables the agent gets only as placeholders, and which values its log must not show.
	// With nil, as in production, the agent inherits every variable.
	Credentials *secrets.Environment
}

// Open returns a Conn to the agent. It starts nothing until the first delivery.
func Open(spec *project.Agent, s Setup) Conn { return &conn{spec: spec, adapter: adapterFor(spec, s)} }

func adapterFor(spec *project.Agent, s Setup) adapter {
	switch {
	case s.Func != nil:
		return &function{spec: spec, setup: s}
	case len(spec.Run) > 0:
		return &process{spec: spec, setup: s}
	case spec.HTTP != "":
		return newEndpoint(spec, s, post)
	case spec.A2A != "":
		return newEndpoint(spec, s, new(a2aAgent).deliver)
	}
	return unreachable{spec}
}

// An adapter reaches one kind of agent.
type adapter interface {
	// prepare runs before each delivery, outside its time limit.
	prepare(ctx context.Context) error
	// send makes the delivery. It returns soon after ctx ends, and leaves nothing at work on it.
	send(ctx context.Context, d delivery) (outcome, error)
	close()
}

// outcome is what came of one delivery.
type outcome struct {
	trace.Reply
	value any
	// response is all that a server answered, where value is only a part of it.
	response any
}

// crash returns the outcome of an agent that failed. The text goes on from the agent's name, as in "timed out".
func crash(format string, args ...any) outcome {
	return outcome{Reply: trace.Reply{Crash: fmt.Sprintf(format, args...)}}
}

// conn adds to an adapter what all of them share: the time limit and the timing.
type conn struct {
	spec    *project.Agent
	adapter adapter
}

var errTimeout = errors.New("the delivery's time is up")

// errGone says that a server ended between two deliveries, so nothing of the second was sent.
var errGone = errors.New("the server has stopped listening")

func (c *conn) Deliver(ctx context.Context, input any) (any, trace.Reply, error) {
	if talk, isConversation := input.(*Conversation); isConversation {
		return c.converse(ctx, talk)
	}
	out, err := c.deliver(ctx, delivery{input: input})
	if errors.Is(err, errGone) {
		out, err = c.deliver(ctx, delivery{input: input})
	}
	return out.value, out.Reply, err
}

func (c *conn) deliver(ctx context.Context, d delivery) (outcome, error) {
	if err := ctx.Err(); err != nil {
		return outcome{}, err
	}
	if err := c.adapter.prepare(ctx); err != nil {
		return outcome{}, err
	}
	limit := cmp.Or(c.spec.Timeout, project.DefaultTimeout)
	limited, cancel := withTimeLimit(ctx, limit)
	defer cancel()

	d.began = time.Now()
	out, err := c.adapter.send(limited, d)
	switch {
	case ctx.Err() != nil:
		return outcome{}, ctx.Err()
	case err != nil:
		return outcome{}, err
	case out.Crash != "" && errors.Is(context.Cause(limited), errTimeout):
		out.Crash = fmt.Sprintf("timed out after %s", limit)
		out.Unfinished = true
	}
	if out.Shown == "" && out.value != nil { // It gave a value, and no text.
		out.Shown = value.Text(out.value)
	}
	out.Elapsed = time.Since(d.began)
	out.FirstOutput = cmp.Or(out.FirstOutput, out.Elapsed)
	return out, nil
}

func (c *conn) Close() { c.adapter.close() }

// unreachable stands for an agent that has no command, no URL and no function.
type unreachable struct{ spec *project.Agent }

func (u unreachable) prepare(context.Context) error {
	return u.spec.Pos.Errorf("there is no way to reach agent %q", u.spec.Name).
		WithFix(`add "run", "serve" or a URL; or, in a Go suite, register a function under its name`)
}

func (unreachable) send(context.Context, delivery) (outcome, error) { return outcome{}, nil }

func (unreachable) close() {}
