package gateway_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/internal/chat"
	"example.com/baton/harness/internal/gateway"
	"example.com/baton/internal/value"
)

func say(w http.ResponseWriter, text string) {
	said := chat.Message{Role: chat.Assistant, Text: text}
	_, _ = w.Write(chat.Completions.Compose(&chat.Response{Messages: []chat.Message{said}}))
}

func post(ctx context.Context, path, body string) *http.Request {
	return httptest.NewRequestWithContext(ctx, http.MethodPost, "/v1"+path, strings.NewReader(body))
}

func (r *rig) recording() string {
	data, _ := r.opts.Store.ReadBytes("s/models/chain")
	return string(data)
}

func TestAgentsGetAPlaceholderKeyAndTheGuardInEveryMode(t *testing.T) {
	r := newRig(t)
	r.env["JAVA_TOOL_OPTIONS"] = "-Xmx1g"
	for _, live := range []bool{false, true} {
		r.opts.Live = live
		NewWithT(t).Expect(gateway.New(r.opts).Env(r.l, "127.0.0.1:1")).To(ContainElements(
			"OPENAI_API_KEY=baton-placeholder-key", "OPENAI_AGENTS_DISABLE_TRACING=1", "NODE_USE_ENV_PROXY=1",
			HavePrefix("JAVA_TOOL_OPTIONS=-Xmx1g -Dhttp.proxyHost=127.0.0.1 -Dhttp.proxyPort=1 -Dhttps."),
		))
	}
}

func TestTheGatewayAddsTheRealKey(t *testing.T) {
	for _, row := range []struct{ why, path, sent, header, want string }{
		{"for the placeholder", "/chat/completions", "baton-placeholder-key", "Authorization", "Bearer " + realKey},
		{"for a made-up key", "/chat/completions", "unused", "Authorization", "Bearer " + realKey},
		{"in the provider's header", "/messages", "baton-placeholder-key", "X-Api-Key", "anthropic-0123"},
		{"and drops the agent's", "/messages", "baton-placeholder-key", "Authorization", ""},
		{"of another provider", "/responses", "baton-placeholder-GROQ_API_KEY", "Authorization", "Bearer groq-0123"},
		{"and no other secret", "/responses", "baton-placeholder-SHOP_KEY", "Authorization", "Bearer " + realKey},
		{"unless the agent was given one", "/responses", "PIN-7731", "Authorization", "Bearer PIN-7731"},
	} {
		t.Run(row.why, func(t *testing.T) {
			r, arrived := newRig(t), make(chan http.Header, 1)
			r.endpoint(func(_ http.ResponseWriter, in *http.Request) { arrived <- in.Header })
			r.env["ANTHROPIC_API_KEY"] = "anthropic-0123"
			r.env["GROQ_API_KEY"] = "groq-0123"
			r.env["SHOP_KEY"] = "shop-0123"
			r.opts.Live = true
			in := post(t.Context(), row.path, "{}")
			in.Header.Set("Authorization", "Bearer "+row.sent)
			gateway.New(r.opts).Open(r.c).Serve(r.l, httptest.NewRecorder(), in)
			NewWithT(t).Expect((<-arrived).Get(row.header)).To(Equal(row.want))
		})
	}
}

func TestAProviderThatQuotesTheKeyDoesNotShowItToTheAgent(t *testing.T) {
	r := newRig(t)
	r.endpoint(func(w http.ResponseWriter, in *http.Request) {
		http.Error(w, "refused "+in.Header.Get("Authorization"), http.StatusUnauthorized)
	})
	w, _ := r.run(true, "/chat/completions", request("p", "hi"))
	NewWithT(t).Expect(w.Body.String()).To(Equal("refused Bearer baton-placeholder-key\n"))
}

func TestASecretInTheSettingsIsNotRecorded(t *testing.T) {
	const secret = "7be04455a6d1f3a9c1d2"
	for why, fields := range map[string]string{
		"named as a token":   `"mcp_servers":[{"authorization_token":"%s"}]`,
		"in a header":        `"tools":[{"type":"mcp","headers":{"Authorization":"Bearer %s"}}]`,
		"known by its value": `"note":"use %s"`,
		"in a description":   `"tools":[{"name":"pay","description":"Uses %s."}]`,
	} {
		t.Run(why, func(t *testing.T) {
			g, r := NewWithT(t), newRig(t)
			if strings.Contains(strings.ToLower(fields), "use") {
				r.c.Redactor = func() *value.Redactor { return value.NewRedactor(secret) }
			}
			r.endpoint(func(w http.ResponseWriter, _ *http.Request) { say(w, "You sent "+secret) })
			body := "{" + fmt.Sprintf(fields, secret) + "}"
			r.run(true, "/chat/completions", body)
			g.Expect(r.recording()).To(And(ContainSubstring("You sent"), Not(ContainSubstring(secret))))
			_, out := r.run(false, "/chat/completions", body)
			g.Expect(out.Misses).To(BeEmpty())
		})
	}
}

func TestAConversationGoesOnAfterASecretInAnAnswer(t *testing.T) {
	for why, secret := range map[string]string{
		"a known value": "PIN-7731",
		"a key":         "sk" + "_live_" + strings.Repeat("a1", 10),
		"a bearer":      "Bearer " + strings.Repeat("a1", 12),
		"a card":        "5555555555554444",
	} {
		t.Run(why, func(t *testing.T) {
			g, r := NewWithT(t), newRig(t)
			r.endpoint(func(w http.ResponseWriter, _ *http.Request) { say(w, "Take "+secret+" now.") })
			for _, record := range []bool{true, false} {
				r.opts.Record = record
				s, said := gateway.New(r.opts).Open(r.c), "hi"
				for range 2 {
					w := httptest.NewRecorder()
					s.Serve(r.l, w, post(t.Context(), "/chat/completions", request("p", said)))
					answer, err := chat.Completions.ParseResponse(w.Body.Bytes())
					g.Expect(err).NotTo(HaveOccurred())
					said = answer.Text()
				}
				g.Expect(s.Close(nil, true).Err).NotTo(HaveOccurred())
				g.Expect(r.c.Redactor().Text(said)).To(Equal("Take [redacted] now."))
				g.Expect(r.recording()).NotTo(ContainSubstring(strings.TrimPrefix(secret, "Bearer ")))
			}
		})
	}
}

func TestAnUnfinishedCaseKeepsTheRecording(t *testing.T) {
	for _, row := range []struct {
		why      string
		calls    []string // "hang" and "fail" get no answer the first time
		complete bool
		problem  string
		saves    bool
	}{
		{"a crash before any call", nil, false, "", false},
		{"a crash after a call", []string{"hi"}, false, "", false},
		{"a provider that hangs", []string{"hi", "hang"}, true, "stopped waiting", false},
		{"a fallback on another request", []string{"fail", "hi"}, true, "it answered 500", false},
		{"a retry after a hang", []string{"hang", "hang"}, true, "", true},
		{"a retry after an error", []string{"fail", "fail"}, true, "", true},
	} {
		t.Run(row.why, func(t *testing.T) {
			g, r := NewWithT(t), newRig(t)
			r.run(true, "/chat/completions", request("p", "old"))
			old := r.recording()
			giveUp := make(chan context.CancelFunc, len(row.calls))
			r.endpoint(func(w http.ResponseWriter, in *http.Request) {
				_, _ = io.Copy(io.Discard, in.Body)
				n, cancel := int(r.calls.Add(1))-2, <-giveUp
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
			s := gateway.New(r.opts).Open(r.c)
			for _, text := range row.calls {
				ctx, cancel := context.WithCancel(t.Context())
				giveUp <- cancel
				s.Serve(r.l, httptest.NewRecorder(), post(ctx, "/chat/completions", request("p", text)))
			}
			out := s.Close(nil, row.complete)
			if row.problem == "" {
				g.Expect(out.Err).NotTo(HaveOccurred())
			} else {
				g.Expect(out.Err).To(MatchError(ContainSubstring(row.problem)))
			}
			g.Expect(r.recording() != old).To(Equal(row.saves))
			g.Expect(out.Saved != "").To(Equal(row.saves))
		})
	}
}
