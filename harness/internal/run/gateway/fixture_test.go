package gateway_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/golden"
	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/internal/run/gateway"
	"example.com/baton/harness/result"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/secrets"
	"example.com/baton/internal/value"
)

const (
	realKey       = "sk-real-0123456789"
	recordingName = "s/models/chain"
	chatPath      = "/v1/chat/completions"
)

// fixture is a project's store, one case, and a provider. At first, the provider's model repeats the last message.
type fixture struct {
	testing.TB
	opts     gateway.Options
	c        gateway.Case
	listener *gateway.Listener
	env      map[string]string
	// liveCalls counts the requests that reached the provider.
	liveCalls atomic.Int32
}

func newFixture(t testing.TB) *fixture {
	f := &fixture{TB: t, listener: &gateway.Listener{Agent: "billing"}}
	f.c = gateway.Case{
		Log:       new(trace.Log),
		Recording: func(run int) string { return recordingName + strings.Repeat("+", run) },
		Redactor:  sync.OnceValue(func() *secrets.Redactor { return secrets.NewRedactor("PIN-7731") }),
	}
	f.opts = gateway.Options{Store: golden.Open(t.TempDir()), Getenv: func(name string) string { return f.env[name] }}
	f.provider(echo)
	return f
}

func echo(w http.ResponseWriter, in *http.Request) {
	request, _ := chat.RouteOf(in).Parse([]byte(bodyOf(in)))
	said := chat.Message{Role: chat.Assistant, Text: request.Messages[len(request.Messages)-1].Text}
	answer := request.Format.Compose(&chat.Response{ID: "r1", Messages: []chat.Message{said}, InputTokens: 11})
	if request.Streamed {
		answer, _ = request.Stream(answer)
	}
	_, _ = w.Write(answer)
}

func bodyOf(in *http.Request) string {
	body, _ := io.ReadAll(in.Body)
	return string(body)
}

// say answers in Chat Completions.
func say(w http.ResponseWriter, text string) {
	said := chat.Message{Role: chat.Assistant, Text: text}
	_, _ = w.Write(chat.Completions.Compose(&chat.Response{Messages: []chat.Message{said}}))
}

// provider makes h the endpoint of every provider.
func (f *fixture) provider(h http.HandlerFunc) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, in *http.Request) {
		f.liveCalls.Add(1)
		h(w, in)
	}))
	f.Cleanup(server.Close)
	f.env = map[string]string{}
	for _, p := range chat.Providers {
		f.env[p.Endpoints[0]] = server.URL
	}
	f.env["OPENAI_BASE_URL"] = server.URL + "/v1"
	f.env["OPENAI_API_KEY"] = realKey
}

// script gives the agent these turns.
func (f *fixture) script(turns ...project.Turn) {
	f.c.Scripts = map[string]*project.Script{f.listener.Agent: {Turns: turns}}
}

// open starts the case in a mode.
func (f *fixture) open(mode string) *gateway.Session {
	f.opts.Record, f.opts.Live = mode == gateway.Record, mode == gateway.Live
	g := gateway.New(f.opts)
	f.Cleanup(g.Close)
	return g.Open(f.c)
}

// send makes one request. With no body it is a GET.
func (f *fixture) send(s *gateway.Session, path, body string) *httptest.ResponseRecorder {
	in := httptest.NewRequest(http.MethodPost, path, strings.NewReader(body))
	if body == "" {
		in.Method = http.MethodGet
	}
	w := httptest.NewRecorder()
	s.Serve(f.listener, w, in)
	return w
}

// run makes the calls in one case, and returns the last answer.
func (f *fixture) run(mode, path string, bodies ...string) (last *httptest.ResponseRecorder, _ gateway.Outcome) {
	s := f.open(mode)
	for _, body := range bodies {
		last = f.send(s, path, body)
	}
	return last, s.Close(nil, true)
}

// listen serves a case on a socket.
func (f *fixture) listen(mode string) (*gateway.Session, *httptest.Server) {
	s := f.open(mode)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, in *http.Request) {
		s.Serve(f.listener, w, in)
	}))
	f.Cleanup(server.Close)
	return s, server
}

func (f *fixture) recording() string {
	data, _ := f.opts.Store.ReadBytes(recordingName)
	return string(data)
}

func (f *fixture) setRecording(text string) {
	if err := f.opts.Store.WriteBytes(recordingName, []byte(text)); err != nil {
		f.Fatal(err)
	}
}

func isWritten(u result.Update) bool { return !u.Removed }

// chatRequest returns a request in Chat Completions. After the prompt, the user and the assistant take turns.
func chatRequest(prompt string, turns ...string) string {
	messages := []any{map[string]any{"role": "system", "content": prompt}}
	for i, text := range turns {
		messages = append(messages, map[string]any{"role": []string{"user", "assistant"}[i%2], "content": text})
	}
	return string(value.JSON(map[string]any{"model": "m", "messages": messages}))
}

// greeting returns the path and the body of a request that says hello, for each route of each provider.
func greeting(streamed bool) map[string][2]string {
	typed := func(history string) string {
		const form = `{"stream":%t,"stream_options":{"include_usage":true},%q:[{"role":"user","content":"hello"}]}`
		return fmt.Sprintf(form, streamed, history)
	}
	gemini, bedrock := "/v1beta/models/m:generateContent", "/model/m%3A0/converse"
	if streamed {
		gemini, bedrock = "/v1beta/models/m:streamGenerateContent?alt=sse", bedrock+"-stream"
	}
	return map[string][2]string{
		"chat":      {chatPath, typed("messages")},
		"responses": {"/v1/responses", typed("input")},
		"messages":  {"/v1/messages", typed("messages")},
		"azure":     {"/openai/deployments/d/chat/completions?api-version=1", typed("messages")},
		"gemini":    {gemini, `{"contents":[{"role":"user","parts":[{"text":"hello"}]}]}`},
		"bedrock":   {bedrock, `{"messages":[{"role":"user","content":[{"text":"hello"}]}]}`},
	}
}
