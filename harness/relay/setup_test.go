package relay_test

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/relay"
	"example.com/baton/internal/value"
)

type (
	object = map[string]any
	agents = map[string]relay.Func
)

// writeProject writes a baton.yaml that lists the agents, followed by text.
func writeProject(tb testing.TB, funcs agents, text string) string {
	tb.Helper()
	var head strings.Builder
	head.WriteString("version: 1\nagents:\n")
	for name := range funcs {
		head.WriteString("  " + name + ": {}\n")
	}
	file := filepath.Join(tb.TempDir(), "baton.yaml")
	NewWithT(tb).Expect(os.WriteFile(file, []byte(head.String()+text), 0o600)).To(Succeed())
	return file
}

// fixture is a relay under test. Its methods work on the task t1 of the workflow w.
type fixture struct {
	*WithT
	*relay.Relay
	ctx context.Context
}

func open(tb testing.TB, store, text string, funcs agents) fixture {
	tb.Helper()
	return openConfig(tb, relay.Config{File: writeProject(tb, funcs, text), Store: store, Agents: funcs})
}

func openConfig(tb testing.TB, config relay.Config) fixture {
	tb.Helper()
	r, err := relay.Open(tb.Context(), config)
	b := fixture{NewWithT(tb), r, tb.Context()}
	b.Expect(err).NotTo(HaveOccurred())
	tb.Cleanup(func() { b.Expect(r.Close()).To(Succeed()) })
	return b
}

func (b fixture) must(t relay.Task, err error) relay.Task {
	b.ExpectWithOffset(1, err).NotTo(HaveOccurred())
	return t
}

func (b fixture) start(fields relay.Fields) relay.Task {
	return b.must(b.Start(b.ctx, relay.Request{Workflow: "w", ID: "t1", Fields: fields}))
}

func (b fixture) run() relay.Task { return b.must(b.Run(b.ctx, "t1")) }

func (b fixture) task() relay.Task { return b.must(b.Task(b.ctx, "t1")) }

func (b fixture) set(fields relay.Fields) { b.must(b.Update(b.ctx, "t1", b.task().Version, fields)) }

func (b fixture) approve(name string) {
	b.must(b.Approve(b.ctx, "t1", relay.Decision{Approval: name, By: "dana"}))
}

func (b fixture) resume() { b.must(b.Resume(b.ctx, "t1", "")) }

func (b fixture) history() []relay.Hop {
	hops, err := b.History(b.ctx, "t1")
	b.Expect(err).NotTo(HaveOccurred())
	return hops
}

func (b fixture) route() (roles []string) {
	for _, hop := range b.history() {
		roles = append(roles, hop.To)
	}
	return roles
}

func (b fixture) token(role string) string {
	token, err := b.Token(role)
	b.Expect(err).NotTo(HaveOccurred())
	return token
}

// request calls the task API with a token. line is as in "GET /tasks/t1".
func (b fixture) request(token, line, body string) (status int, answer string) {
	method, path, _ := strings.Cut(line, " ")
	req := httptest.NewRequest(method, path, strings.NewReader(body))
	recorder := httptest.NewRecorder()
	req.Header.Set("Authorization", "Bearer "+token)
	req.Header.Set("Content-Type", "application/json")
	b.ServeHTTP(recorder, req)
	return recorder.Code, recorder.Body.String()
}

// replies returns an agent with one reply, in JSON.
func replies(reply string) relay.Func {
	return repliesWith(func(object) string { return reply })
}

// repliesWith returns an agent whose reply, in JSON, depends on its packet.
func repliesWith(f func(packet object) string) relay.Func {
	return func(_ context.Context, body []byte, _ func(string) string) (any, error) {
		var packet object
		if err := json.Unmarshal(body, &packet); err != nil {
			return nil, err
		}
		return f(packet), nil
	}
}

// repliesInTurn returns an agent that gives these replies one after another, and then repeats the last.
func repliesInTurn(all ...string) relay.Func {
	var calls atomic.Int32
	return repliesWith(func(object) string { return all[min(int(calls.Add(1)), len(all))-1] })
}

const ok = `{"status": "ok", "summary": "Done."}`

func asJSON(v any) string { return string(value.JSON(v)) }

// send makes a request over a socket.
func send(ctx context.Context, method, url, token, body string) (status int, answer []byte, err error) {
	req, err := http.NewRequestWithContext(ctx, method, url, strings.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	req.Header.Set("Authorization", "Bearer "+token)
	req.Header.Set("Content-Type", "application/json")
	res, err := http.DefaultClient.Do(req)
	if err != nil {
		return 0, nil, err
	}
	defer res.Body.Close()
	answer, err = io.ReadAll(res.Body)
	return res.StatusCode, answer, err
}
