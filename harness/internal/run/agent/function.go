package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"runtime/debug"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/internal/value"
)

// Func is an agent that runs in this process. Its reply is any value that encodes as JSON; a string
// or a []byte is read as a process's output is. A panic, an error or a timeout is a crash.
type Func func(ctx context.Context, in Input) (reply any, err error)

// Input is what a [Func] is given.
type Input struct {
	Value  any                 // the input as a JSON value, with json.Number for numbers; the function's own copy
	Body   []byte              // the input as JSON, or the text itself for a string
	Getenv func(string) string // the variables that a process would get, with each API's URL and token
	Client *http.Client        // reaches the mocks until the delivery ends
}

// function calls a [Func]. The keys that describe the command which it replaces do not apply to it.
type function struct {
	spec  *project.Agent
	setup Setup
}

func (*function) prepare(context.Context) error { return nil }

func (*function) close() {}

func (f *function) send(ctx context.Context, d delivery) (outcome, error) {
	client := *cmp.Or(f.setup.Client, http.DefaultClient)
	client.Transport = expiring{ctx, cmp.Or(client.Transport, http.DefaultTransport)}
	in := Input{Value: d.input, Body: encode(d.input), Client: &client, Getenv: newEnvironment(f.spec, f.setup).get}
	if _, isText := d.input.(string); !isText {
		var err error
		if in.Value, err = value.ParseJSON(in.Body); err != nil {
			return outcome{}, err
		}
	}
	done := make(chan outcome, 1)
	go f.call(ctx, in, done)
	select {
	case out := <-done:
		return out, nil
	case <-ctx.Done():
		return crash("did not return"), nil
	}
}

func (f *function) call(ctx context.Context, in Input, done chan<- outcome) {
	out := crash("ended its goroutine without returning")
	defer func() {
		if cause := recover(); cause != nil {
			stack := debug.Stack()
			out = crash("panicked: %v", cause)
			out.Log = string(stack[:min(len(stack), maxLog)])
		}
		done <- out
	}()
	reply, err := f.setup.Func(ctx, in)
	if err != nil {
		out = crash("returned an error: %v", err)
		return
	}
	out = returned(reply)
}

func returned(reply any) outcome {
	switch reply := reply.(type) {
	case string:
		return read([]byte(reply))
	case []byte:
		return read(reply)
	case json.RawMessage:
		return read(reply)
	}
	v, err := value.From(reply)
	if err != nil {
		return crash("returned a value that is not JSON: %v", err)
	}
	return outcome{value: v}
}

// expiring refuses requests once its delivery is over. A goroutine cannot be killed, and this keeps
// its late calls out of the next case.
type expiring struct {
	delivery context.Context
	next     http.RoundTripper
}

func (e expiring) RoundTrip(r *http.Request) (*http.Response, error) {
	if err := e.delivery.Err(); err != nil {
		if r.Body != nil {
			r.Body.Close()
		}
		return nil, fmt.Errorf("the delivery is over: %w", err)
	}
	return e.next.RoundTrip(r)
}
