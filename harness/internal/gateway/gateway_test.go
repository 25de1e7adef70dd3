package gateway_test

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"example.com/baton/harness/internal/chat"
	"example.com/baton/harness/internal/gateway"
	"example.com/baton/harness/internal/golden"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

const realKey = "sk-real-0123456789"

// rig is a project's store, and an endpoint whose model repeats the last message.
type rig struct {
	testing.TB
	opts  gateway.Options
	c     gateway.Case
	l     *gateway.Listener
	env   map[string]string
	calls atomic.Int32
}

func newRig(t testing.TB) *rig {
	r := &rig{TB: t, l: &gateway.Listener{Agent: "billing"}, c: gateway.Case{Log: new(trace.Log), Recording: func(run int) string { return "s/models/chain" + strings.Repeat("+", run) }}}
	r.c.Redactor = sync.OnceValue(func() *value.Redactor { return value.NewRedactor("PIN-7731") })
	r.opts = gateway.Options{Store: golden.Open(t.TempDir()), Getenv: func(name string) string { return r.env[name] }}
	r.endpoint(func(w http.ResponseWriter, in *http.Request) {
		r.calls.Add(1)
		body, _ := io.ReadAll(in.Body)
		request, _ := chat.ForPath(in.URL.Path).ParseRequest(body)
		said := chat.Message{Role: chat.Assistant, Text: request.Messages[len(request.Messages)-1].Text}
		answer := request.Format.Compose(&chat.Response{ID: "r1", Messages: []chat.Message{said}, InputTokens: 11})
		if request.Streamed {
			answer, _ = request.Stream(answer)
		}
		_, _ = w.Write(answer)
	})
	return r
}

func (r *rig) endpoint(h http.HandlerFunc) {
	server := httptest.NewServer(h)
	r.Cleanup(server.Close)
	r.env = map[string]string{"OPENAI_BASE_URL": server.URL + "/v1", "ANTHROPIC_BASE_URL": server.URL, "OPENAI_API_KEY": realKey}
}

// run makes the calls in one case, and returns the last answer.
func (r *rig) run(record bool, path string, bodies ...string) (*httptest.ResponseRecorder, gateway.Outcome) {
	r.opts.Record = record
	g := gateway.New(r.opts)
	defer g.Close()
	s := g.Open(r.c)
	var w *httptest.ResponseRecorder
	for _, body := range bodies {
		w = httptest.NewRecorder()
		s.Serve(r.l, w, httptest.NewRequest(http.MethodPost, "/v1"+path, strings.NewReader(body)))
	}
	return w, s.Close(nil, true)
}

func (r *rig) listen() (*gateway.Session, *httptest.Server) {
	g := gateway.New(r.opts)
	s := g.Open(r.c)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, in *http.Request) { s.Serve(r.l, w, in) }))
	r.Cleanup(g.Close)
	r.Cleanup(server.Close)
	return s, server
}

func request(prompt, user string) string {
	return fmt.Sprintf(`{"model":"m","messages":[{"role":"system","content":%s},{"role":"user","content":%s}]}`, value.JSON(prompt), value.JSON(user))
}

func TestWhatIsRecordedIsReplayedWholeOrStreamed(t *testing.T) {
	for f, history := range map[*chat.Format]string{chat.Completions: "messages", chat.Responses: "input", chat.Messages: "messages"} {
		for _, streamed := range []bool{false, true} {
			r, body := newRig(t), `{"stream":%t,"stream_options":{"include_usage":true},%q:[{"role":"user","content":"hello"}]}`
			if _, out := r.run(true, f.Path, fmt.Sprintf(body, streamed, history)); out.Err != nil || out.Mode != gateway.Record {
				t.Fatalf("%s: recording gave %+v", f.Name, out)
			}
			w, out := r.run(false, f.Path, fmt.Sprintf(body, !streamed, history))
			if !strings.Contains(w.Body.String(), "hello") || strings.Contains(w.Body.String(), "data: ") == streamed ||
				out.Mode != gateway.Replay || len(out.Misses)+len(out.Unused) > 0 || r.calls.Load() != 1 {
				t.Errorf("%s: replay gave %s, %+v", f.Name, w.Body, out)
			}
			if m := r.c.Log.Events()[1].Model; m.InputTokens != 11 || m.Estimated || m.Text != "hello" {
				t.Errorf("%s: the event is %+v", f.Name, m)
			}
		}
	}
}

func TestReplayMatchesVolatileValuesAndNothingElse(t *testing.T) {
	const one, two, seeded = "11111111-1111-4111-8111-111111111111", "22222222-2222-4222-8222-222222222222", "33333333-3333-4333-8333-333333333333"
	for _, row := range []struct{ why, then, now, answer, miss string }{
		{"a UUID is carried over", "run " + one, "run " + two, "run " + two, ""},
		{"so is a time", "at 2027-01-01T10:00:00.5Z.", "at 2027-02-03T11:00:00Z.", "at 2027-02-03T11:00:00Z.", ""},
		{"and a mock's port", "http://127.0.0.1:4001/a", "http://127.0.0.1:52002/a", "127.0.0.1:52002", ""},
		{"and what a mask matches", "Today is Monday.", "Today is Friday.", "Today is Friday", ""},
		{"key order is nothing", `{"a":1,"b":2}`, `{"b": 2, "a": 1}`, `\"a\":1`, ""},
		{"nor are line ends", "a\nb", "a\r\nb", `a\nb`, ""},
		{"which UUIDs are equal counts", one + " " + one, one + " " + two, "", "a user message changed"},
		{"the scenario's UUID counts", one, seeded, "", "a user message changed"},
		{"a date alone counts", "due 2027-01-01", "due 2027-01-02", "", "a user message changed"},
		{"an id counts", "cus_1", "cus_2", "", "a user message changed"},
		{"a lost message counts", "cus_1", "", "", "a user message is gone"},
	} {
		r := newRig(t)
		r.opts.Masks = []*regexp.Regexp{regexp.MustCompile(`Today is \w+`)}
		r.c.Stable = func(text string) bool { return text == seeded }
		r.run(true, "/chat/completions", request("Be brief.", row.then))
		w, out := r.run(false, "/chat/completions", request("Be brief.", row.now))
		if (out.Misses != nil) != (row.miss != "") || (out.Misses != nil) != (w.Code == http.StatusBadRequest) || !strings.Contains(w.Body.String(), row.answer+row.miss) {
			t.Errorf("%s: got %d %s", row.why, w.Code, w.Body)
		}
	}
}

func TestAMissShowsWhereALongPromptChanged(t *testing.T) {
	r, padding := newRig(t), strings.Repeat("Be kind. ", 200)
	r.run(true, "/chat/completions", request(padding+"Always ask. "+padding, "hi"))
	_, out := r.run(false, "/chat/completions", request(padding+"Never ask. "+padding, "hi"))
	f := out.Misses[0]
	if diff := value.Describe(f.Diff[0]); !strings.Contains(f.Problem, "the system prompt changed") || f.File != "golden/s/models/chain.json" ||
		!strings.Contains(diff, "Always ask") || !strings.Contains(diff, "Never ask") {
		t.Errorf("got %+v", f)
	}
}

func TestARecordingIsStaleWhenCallsAreAddedOrLost(t *testing.T) {
	r, body := newRig(t), request("p", "hi")
	r.run(true, "/chat/completions", body, body)
	for calls, want := range []string{"unused", "unused", "", "missed"} {
		_, out := r.run(false, "/chat/completions", slices.Repeat([]string{body}, calls)...)
		if len(out.Unused) > 0 != (want == "unused") || (out.Misses != nil) != (want == "missed") {
			t.Errorf("%d calls gave %+v", calls, out)
		}
	}
}

func TestARecordingHoldsNoSecretAndNoTextTwice(t *testing.T) {
	r, token := newRig(t), "token-of-monday"
	r.c.Named = func() map[string]string { return map[string]string{"billing token": token} }
	calls := func(key string) []string {
		first := request("First line.\nKey: "+key, "hi")
		return []string{first, strings.TrimSuffix(first, "]}") + `,{"role":"user","content":"use PIN-7731 and ` + token + `"}]}`}
	}
	r.run(true, "/chat/completions", calls(realKey)...)
	data, _ := r.opts.Store.ReadBytes("s/models/chain")
	if text := string(data); strings.Contains(text, realKey) || strings.Contains(text, token) ||
		strings.Contains(text, "PIN") || strings.Count(text, `"First line.",`) != 1 {
		t.Errorf("the recording is %s", text)
	}
	token = "token-of-friday"
	if w, _ := r.run(false, "/chat/completions", calls("baton-placeholder-key")...); !strings.Contains(w.Body.String(), "use PIN-7731 and token-of-friday") {
		t.Errorf("replay gave %s", w.Body)
	}
}

func TestADamagedRecordingIsAnError(t *testing.T) {
	for data, want := range map[string]string{
		`{"version":2,"takes":[]}`: "has version 2",
		`<<<<<<< HEAD`:             "cannot be read",
		`{"version":1,"calls":[{"continues":1,"answer":{}}]}`: "continues no earlier call",
	} {
		r := newRig(t)
		if err := r.opts.Store.WriteBytes("s/models/chain", []byte(data)); err != nil {
			t.Fatal(err)
		}
		if _, out := r.run(false, "/chat/completions", request("p", "hi")); out.Err == nil || !strings.Contains(out.Err.Error(), want) {
			t.Errorf("%s gave %v", data, out.Err)
		}
	}
}

func TestALiveCallThatCannotBeMadeIsAnErrorAndRecordsNothing(t *testing.T) {
	for want, arrange := range map[string]func(*rig){
		"cap of 1 live calls": func(r *rig) { r.opts.MaxCalls = 1 },
		"set OPENAI_BASE_URL": func(r *rig) { r.env = nil },
		`401 Unauthorized: "bad key baton-placeholder-key`: func(r *rig) {
			r.endpoint(func(w http.ResponseWriter, _ *http.Request) {
				http.Error(w, "bad key "+realKey, http.StatusUnauthorized)
			})
		},
	} {
		r := newRig(t)
		arrange(r)
		_, out := r.run(true, "/chat/completions", request("p", "a"), request("p", "b"))
		if names, _ := r.opts.Store.Names(); out.Err == nil || !strings.Contains(out.Err.Error(), want) || names != nil {
			t.Errorf("wanted %q, got %v and the files %v", want, out.Err, names)
		}
	}
}

func TestALiveStreamIsNotBuffered(t *testing.T) {
	r, seen := newRig(t), make(chan struct{})
	r.opts.Live = true
	r.endpoint(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `data: {"choices":[{"delta":{"content":"cus"}}]}`+"\n\n")
		w.(http.Flusher).Flush()
		<-seen
		_, _ = io.WriteString(w, `data: {"choices":[{"delta":{"content":"_1"},"finish_reason":"stop"}]}`+"\n\ndata: [DONE]\n\n")
	})
	_, server := r.listen()
	answer, err := http.Post(server.URL+"/v1/chat/completions", "application/json", strings.NewReader(`{"stream":true}`))
	if err != nil {
		t.Fatal(err)
	}
	defer answer.Body.Close()
	lines := bufio.NewScanner(answer.Body)
	lines.Scan()
	close(seen)
	for lines.Scan() && lines.Text() != "data: [DONE]" {
	}
	if events := r.c.Log.Events(); len(events) != 1 || events[0].Model.Text != "cus_1" || !events[0].Model.Estimated {
		t.Errorf("by the stream's end, the events are %s", value.JSON(events))
	}
}

func TestTheProxyReachesTheMocksAlone(t *testing.T) {
	for name, start := range map[string]func(http.Handler) *httptest.Server{"plain": httptest.NewServer, "tunnelled": httptest.NewTLSServer} {
		var reached atomic.Int32
		count := http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Add(1) })
		mock, other, r := start(count), start(count), newRig(t)
		t.Cleanup(mock.Close)
		t.Cleanup(other.Close)
		r.l.Mocks = []string{mock.Listener.Addr().String()}
		s, proxy := r.listen()
		address, _ := url.Parse(proxy.URL)
		mock.Client().Transport.(*http.Transport).Proxy = http.ProxyURL(address)
		for _, target := range []*httptest.Server{mock, other, other} {
			if answer, err := mock.Client().Get(target.URL + "/?key=secret"); err == nil {
				answer.Body.Close()
			}
		}
		found := s.Close(nil, true).Outside
		if reached.Load() != 1 || len(found) != 1 || found[0].Target != other.Listener.Addr().String() {
			t.Errorf("%s: %d requests arrived, and the findings are %+v", name, reached.Load(), found)
		}
	}
}

// BenchmarkReplay times a whole case of one call, with an 8 KB prompt: it reads the recording too.
func BenchmarkReplay(b *testing.B) {
	r := newRig(b)
	body := request(strings.Repeat("Ask for a well-formed id when none is given.\n", 180), "run 11111111-1111-4111-8111-111111111111")
	r.run(true, "/chat/completions", body)
	for b.Loop() {
		if _, out := r.run(false, "/chat/completions", body); out.Misses != nil {
			b.Fatal(out.Misses)
		}
	}
}

func BenchmarkCaseWithNoModelCall(b *testing.B) {
	r := newRig(b)
	g := gateway.New(r.opts)
	for b.Loop() {
		g.Open(r.c).Close(nil, true)
	}
}

func FuzzRecording(f *testing.F) {
	r := newRig(f)
	r.run(true, "/chat/completions", request("a\nb", `{"a":1}`))
	data, _ := r.opts.Store.ReadBytes("s/models/chain")
	f.Add(data)
	f.Fuzz(func(t *testing.T, data []byte) {
		if err := r.opts.Store.WriteBytes("s/models/chain", data); err != nil {
			t.Fatal(err)
		}
		if w, out := r.run(false, "/chat/completions", request("a\nb", `{"a":1}`)); (w.Code == http.StatusOK) == ((out.Misses != nil) || out.Err != nil) {
			t.Errorf("answered %d with the outcome %+v", w.Code, out)
		}
	})
}
