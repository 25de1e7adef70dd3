package gateway_test

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/internal/run/gateway"
)

func TestALiveCallThatCannotBeMadeIsAnErrorAndRecordsNothing(t *testing.T) {
	for want, arrange := range map[string]func(*fixture){
		"cap of 1 live calls":                    func(f *fixture) { f.opts.MaxCalls = 1 },
		"set OPENAI_API_KEY, or OPENAI_BASE_URL": func(f *fixture) { f.env = nil },
		`401 Unauthorized: "bad key baton-placeholder-key`: func(f *fixture) {
			f.provider(func(w http.ResponseWriter, _ *http.Request) {
				http.Error(w, "bad key "+realKey, http.StatusUnauthorized)
			})
		},
	} {
		t.Run(want, func(t *testing.T) {
			g, f := NewWithT(t), newFixture(t)
			arrange(f)
			w, out := f.run(gateway.Record, chatPath, chatRequest("p", "a"), chatRequest("p", "b"))
			g.Expect(out.Err).To(MatchError(ContainSubstring(want)))
			g.Expect(w.Body.String()).NotTo(ContainSubstring(realKey))
			g.Expect(f.opts.Store.Names()).To(BeEmpty())
		})
	}
}

const firstChunk = `data: {"choices":[{"delta":{"content":"cus"}}]}` + "\n\n"

func TestALiveStreamIsNotBuffered(t *testing.T) {
	g, f := NewWithT(t), newFixture(t)
	seen := make(chan struct{})
	f.provider(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, firstChunk)
		w.(http.Flusher).Flush()
		<-seen
		_, _ = io.WriteString(w, `data: {"choices":[{"delta":{"content":"_1"},"finish_reason":"stop"}]}`+"\n\n")
	})
	_, server := f.listen(gateway.Live)
	answer, err := http.Post(server.URL+chatPath, "application/json", strings.NewReader(`{"stream":true}`))
	g.Expect(err).NotTo(HaveOccurred())
	defer answer.Body.Close()
	lines := bufio.NewScanner(answer.Body)
	lines.Scan()
	close(seen)
	for lines.Scan() && !strings.Contains(lines.Text(), "finish_reason") {
	}
	g.Expect(f.c.Log.Events()).To(ConsistOf(And(HaveField("Model.Text", "cus_1"), HaveField("Model.Estimated", true))),
		"the exchange is in the trace before the agent can act on it")
}

func TestADroppedConnectionReachesTheAgentAsOneThatItCanRetry(t *testing.T) {
	g, f := NewWithT(t), newFixture(t)
	f.provider(func(w http.ResponseWriter, in *http.Request) {
		if strings.Contains(bodyOf(in), "stream") {
			_, _ = io.WriteString(w, firstChunk)
			w.(http.Flusher).Flush()
		}
		panic(http.ErrAbortHandler)
	})
	w, out := f.run(gateway.Live, chatPath, "{}")
	g.Expect(w.Code).To(Equal(http.StatusBadGateway))
	g.Expect(out.Err).To(HaveOccurred())

	s, server := f.listen(gateway.Live)
	answer, err := http.Post(server.URL+chatPath, "application/json", strings.NewReader(`{"stream":true}`))
	g.Expect(err).NotTo(HaveOccurred())
	defer answer.Body.Close()
	_, err = io.ReadAll(answer.Body)
	g.Expect(err).To(MatchError(io.ErrUnexpectedEOF))
	g.Expect(s.Close(nil, true).Err).To(MatchError(ContainSubstring("the stream broke off")))
}

// providerErrors are the ways in which a provider reports an error.
var providerErrors = map[string]http.HandlerFunc{
	"a status": func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "0")
		http.Error(w, "Slow down.", http.StatusTooManyRequests)
	},
	"a body": func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"error":{"message":"Slow down."}}`)
	},
	"an event": func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		_, _ = io.WriteString(w, firstChunk+`data: {"error":{"message":"Slow down."}}`+"\n\n")
	},
}

func TestAnErrorIsReplayedUnlessARetrySucceeded(t *testing.T) {
	big := `{"stream":true,"model":"big","messages":[{"content":"hi"}]}`
	small := strings.Replace(big, "big", "small", 1)
	for why, fail := range providerErrors {
		t.Run(why, func(t *testing.T) {
			g, f := NewWithT(t), newFixture(t)
			f.provider(func(w http.ResponseWriter, in *http.Request) {
				if f.liveCalls.Load() <= 2 {
					fail(w, in)
				} else {
					echo(w, in)
				}
			})
			s := f.open(gateway.Record)
			live := f.send(s, chatPath, big)
			f.send(s, chatPath, big)
			f.send(s, chatPath, small)
			g.Expect(s.Close(nil, true).Err).NotTo(HaveOccurred())
			g.Expect(strings.Count(f.recording(), "Slow down.")).To(Equal(1))

			again, _ := f.run(gateway.Replay, chatPath, big, big, big)
			g.Expect(again.Result()).To(And(HaveHTTPStatus(live.Code), HaveHTTPBody(live.Body.String())))
			for _, name := range []string{"Content-Type", "Retry-After"} {
				g.Expect(again.Header().Get(name)).To(Equal(live.Header().Get(name)))
			}

			f.liveCalls.Store(0)
			f.run(gateway.Record, chatPath, big, big, big)
			g.Expect(f.recording()).To(And(ContainSubstring("big"), Not(ContainSubstring("Slow down."))))
		})
	}
}

func TestAnErrorThatNothingFollowsIsRecordedOnlyWhereNothingIsLost(t *testing.T) {
	g, f := NewWithT(t), newFixture(t)
	f.provider(providerErrors["a status"])
	_, out := f.run(gateway.Live, chatPath, "{}")
	g.Expect(out.Err).To(MatchError(ContainSubstring("429")))

	_, out = f.run(gateway.Record, chatPath, "{}")
	g.Expect(out.Err).NotTo(HaveOccurred())
	g.Expect(out.RecordedFailure).To(MatchError(ContainSubstring("429")))
	w, _ := f.run(gateway.Replay, chatPath, "{}")
	g.Expect(w.Code).To(Equal(http.StatusTooManyRequests))
}

func TestACaseThatNeedsAnswersIsNotRecordedOnAnError(t *testing.T) {
	g, f := NewWithT(t), newFixture(t)
	f.provider(providerErrors["a status"])
	f.c.NeedsAnswers = true
	_, out := f.run(gateway.Record, chatPath, "{}")
	g.Expect(out.Err).To(MatchError(ContainSubstring("429")))
	g.Expect(f.recording()).To(BeEmpty())
}

func TestAnUnfinishedCaseKeepsTheRecording(t *testing.T) {
	for _, row := range []struct {
		why      string
		calls    []string // "hang" and "fail" get no answer the first time.
		complete bool
		problem  string
		saves    bool
	}{
		{"a crash before any call", nil, false, "", false},
		{"a crash after a call", []string{"hi"}, false, "", false},
		{"a provider that hangs", []string{"hi", "hang"}, true, "stopped waiting", false},
		{"a fallback after a hang", []string{"hang", "hi"}, true, "stopped waiting", false},
		{"an outage", []string{"hi", "fail"}, true, "it answered 500", false},
		{"a fallback after an error", []string{"fail", "hi"}, true, "", true},
		{"a retry after a hang", []string{"hang", "hang"}, true, "", true},
		{"a retry after an error", []string{"fail", "fail"}, true, "", true},
	} {
		t.Run(row.why, func(t *testing.T) {
			g, f := NewWithT(t), newFixture(t)
			f.run(gateway.Record, chatPath, chatRequest("p", "old"))
			old := f.recording()
			giveUp := make(chan context.CancelFunc, len(row.calls))
			f.liveCalls.Store(0)
			f.provider(func(w http.ResponseWriter, in *http.Request) {
				bodyOf(in) // A server notices a hang-up only once it has read the body.
				n, cancel := int(f.liveCalls.Load())-1, <-giveUp
				switch text := row.calls[n]; {
				case text == "hi" || slices.Contains(row.calls[:n], text):
					say(w, "new")
				case text == "hang":
					cancel()
					<-in.Context().Done()
				default:
					w.WriteHeader(http.StatusInternalServerError)
				}
			})
			s := f.open(gateway.Record)
			for _, text := range row.calls {
				ctx, cancel := context.WithCancel(t.Context())
				giveUp <- cancel
				body := strings.NewReader(chatRequest("p", text))
				in := httptest.NewRequestWithContext(ctx, http.MethodPost, chatPath, body)
				s.Serve(f.listener, httptest.NewRecorder(), in)
			}
			out := s.Close(nil, row.complete)
			if row.problem == "" {
				g.Expect(out.Err).NotTo(HaveOccurred())
			} else {
				g.Expect(out.Err).To(MatchError(ContainSubstring(row.problem)))
			}
			g.Expect(f.recording() != old).To(Equal(row.saves))
			g.Expect(slices.ContainsFunc(out.Updated, isWritten)).To(Equal(row.saves))
		})
	}
}

func TestAStoredHistoryIsSpeltOutOnlyWhenItIsEdited(t *testing.T) {
	const (
		first    = `{"input":"I am cus_1."}`
		previous = `{"previous_response_id":"r1","input":"Go on."}`
		created  = `{"conversation":"conv_made","input":"Go on."}`
		unknown  = `{"conversation":"conv_kept","input":"I am cus_1."}`
	)
	for _, row := range []struct {
		why, body string
		edits     bool
		sent, err string
	}{
		{"an earlier response", previous, false, previous, ""},
		{"a conversation of the case", created, false, created, ""},
		{"a conversation from before", unknown, false, unknown, ""},
		{"an edit of an earlier response", previous, true, `{"input":[{"content":"I am X."`, ""},
		{"an edit of a conversation", created, true, `{"input":[{"content":"Hello, X."`, ""},
		{"an edit that cannot be sure", unknown, true, "", "a history that only the provider has"},
	} {
		t.Run(row.why, func(t *testing.T) {
			g, f := NewWithT(t), newFixture(t)
			arrived := make(chan string, 3)
			f.provider(func(w http.ResponseWriter, in *http.Request) {
				arrived <- bodyOf(in)
				id := map[string]string{"/v1/responses": "r1", "/v1/conversations": "conv_made"}[in.URL.Path]
				_, _ = io.WriteString(w, `{"id":"`+id+`","output":[]}`)
			})
			editing := false
			f.c.Prepare = func(r *chat.Request) (string, error) {
				for i, m := range r.Messages {
					if editing {
						r.Rewrite(i, strings.ReplaceAll(m.Text, "cus_1", "X"))
					}
				}
				return "billing", nil
			}
			s := f.open(gateway.Live)
			f.send(s, "/v1/conversations", `{"items":[{"role":"user","content":"Hello, cus_1."}]}`)
			f.send(s, "/v1/responses", first)
			<-arrived
			<-arrived
			editing = row.edits
			f.send(s, "/v1/responses", row.body)
			if err := s.Close(nil, true).Err; row.err != "" {
				g.Expect(err).To(MatchError(ContainSubstring(row.err)))
				return
			}
			g.Expect(arrived).To(Receive(HavePrefix(row.sent)))
		})
	}
}
