package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/internal/value"
)

// exitGrace is how long a server that dropped a connection gets to show that it has died.
const exitGrace = 250 * time.Millisecond

// endpoint reaches an agent over HTTP: one that is already running, or a server that it starts, and
// starts again after a death or a timeout.
type endpoint struct {
	spec     *project.Agent
	setup    Setup
	protocol protocol
	client   *http.Client

	server *server // nil for an agent that is already running
	reused bool    // the server has had an earlier delivery
	failed error   // why the server did not start; kept, so that later cases do not wait again
}

// A protocol makes one delivery to a URL. Its error is that of the connection.
type protocol func(ctx context.Context, r request) (outcome, error)

// request is a delivery with its templates filled.
type request struct {
	client  *http.Client
	url     string
	header  http.Header
	body    any
	began   time.Time
	reply   []value.Path // where the reply stands in the response
	session *session     // nil outside a conversation
}

func newEndpoint(spec *project.Agent, s Setup, p protocol) *endpoint {
	// Servers commonly close a connection that has been idle for 2 to 5 seconds. Closing it first
	// keeps a delivery from being lost in that moment, since none is sent twice.
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, IdleConnTimeout: time.Second}
	client := &http.Client{Transport: transport, CheckRedirect: noRedirect}
	return &endpoint{spec: spec, setup: s, protocol: p, client: client}
}

func noRedirect(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }

func (e *endpoint) prepare(ctx context.Context) (err error) {
	if e.spec.Running() || e.failed != nil {
		return e.failed
	}
	e.reused = e.server != nil && e.server.alive()
	if e.reused {
		e.server.log.reset()
		return nil
	}
	e.close()
	e.server, err = serve(ctx, e.spec, e.setup, e.client)
	if ctx.Err() == nil {
		e.failed = err
	}
	return err
}

func (e *endpoint) send(ctx context.Context, d delivery) (outcome, error) {
	out, err := e.exchange(ctx, d)
	if err == nil {
		if out.Crash != "" && e.server != nil {
			out.Log = e.server.log.String()
		}
		return out, nil
	}
	failed, _ := errors.AsType[*net.OpError](err)
	unsent := failed != nil && failed.Op == "dial" && !errors.Is(err, errUnfinished) && ctx.Err() == nil
	switch {
	case unsent && e.server == nil:
		return outcome{}, fmt.Errorf("it should be running already, but cannot be reached: %w", err)
	case unsent && e.reused:
		e.close()
		return outcome{}, errGone
	case e.server != nil:
		return e.stopAfterFailure(ctx, err), nil
	}
	return connectionCrash(err), nil
}

// errUnfinished marks a protocol's error that came after the agent had taken the input.
var errUnfinished = errors.New("before its task ended")

// connectionCrash returns the outcome of a delivery whose connection broke.
func connectionCrash(cause error) outcome {
	if errors.Is(cause, errTooMuch) {
		return crash(tooMuch)
	}
	return crash("dropped the connection: %v", cause)
}

func (e *endpoint) request(d delivery, address string, body any) request {
	env := environment{changes: e.setup.Env, credentials: e.setup.Credentials}
	fill := filler{input: d.input, env: env, session: d.session}
	r := request{client: e.client, header: http.Header{}, body: fill.body(body), began: d.began, reply: e.spec.Reply}
	if d.session != nil {
		withCookies := *e.client
		withCookies.Jar = d.session.cookies
		r.client, r.session = &withCookies, d.session
	}
	r.url = fill.text(address, escapeURL)
	if e.server != nil {
		r.url = e.server.url + r.url
	}
	for name, template := range e.spec.Headers {
		r.header.Set(name, fill.text(template, nil))
	}
	return r
}

// stopAfterFailure ends a server that gave no answer, so that its unfinished work cannot land in the next case.
func (e *endpoint) stopAfterFailure(ctx context.Context, cause error) outcome {
	srv := e.server
	out := connectionCrash(cause)
	select {
	case <-srv.exited:
		out = crash("%s before it answered", cmp.Or(srv.failure, "exited"))
	case <-ctx.Done():
	case <-time.After(exitGrace):
	}
	e.close()
	out.Log = srv.log.String()
	return out
}

func (e *endpoint) close() {
	e.client.CloseIdleConnections()
	if e.server != nil {
		e.server.stop()
		e.server = nil
	}
}

// escapeURL makes text safe in a path and in a query alike.
func escapeURL(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }
