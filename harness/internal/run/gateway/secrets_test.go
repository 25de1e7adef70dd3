package gateway_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/internal/run/gateway"
	"example.com/baton/internal/secrets"
)

func TestTheGatewayAddsTheRealKey(t *testing.T) {
	const (
		placeholder = "baton-placeholder-key"
		bearer      = "Authorization: Bearer "
		gemini      = "/v1beta/models/m:generateContent"
	)
	for _, row := range []struct{ why, path, sent, want string }{
		{"for the placeholder", chatPath, bearer + placeholder, bearer + realKey},
		{"for a made-up key", chatPath, bearer + "unused", bearer + realKey},
		{"in the provider's header", "/v1/messages", bearer + placeholder, "X-Api-Key: anthropic-0123"},
		{"and drops the agent's", "/v1/messages", bearer + placeholder, "Authorization: "},
		{"of another provider", chatPath, bearer + "baton-placeholder-GROQ_API_KEY", bearer + "groq-0123"},
		{"and no other secret", chatPath, bearer + "baton-placeholder-SHOP_KEY", bearer + realKey},
		{"nor one that signs", chatPath, bearer + "baton-placeholder-AWS_SECRET_ACCESS_KEY", bearer + realKey},
		{"unless the agent was given one", chatPath, bearer + "PIN-7731", bearer + "PIN-7731"},
		{"for Azure", "/openai/v1/responses", "Api-Key: unused", "Api-Key: azure-0123"},
		{"for Gemini", gemini, "X-Goog-Api-Key: baton-placeholder-GOOGLE_API_KEY", "X-Goog-Api-Key: gemini-0123"},
		{"for Gemini, from the query", gemini + "?key=unused", "Accept: */*", "X-Goog-Api-Key: gemini-0123"},
	} {
		t.Run(row.why, func(t *testing.T) {
			f, arrived := newFixture(t), make(chan *http.Request, 1)
			f.provider(func(_ http.ResponseWriter, in *http.Request) { arrived <- in })
			for _, name := range []string{"ANTHROPIC_API_KEY", "GROQ_API_KEY", "SHOP_KEY", "AWS_SECRET_ACCESS_KEY",
				"AZURE_OPENAI_API_KEY", "GEMINI_API_KEY"} {
				owner, _, _ := strings.Cut(name, "_")
				f.env[name] = strings.ToLower(owner) + "-0123"
			}
			in := httptest.NewRequest(http.MethodPost, row.path, strings.NewReader("{}"))
			name, text, _ := strings.Cut(row.sent, ": ")
			in.Header.Set(name, text)
			f.open(gateway.Live).Serve(f.listener, httptest.NewRecorder(), in)

			out := <-arrived
			name, text, _ = strings.Cut(row.want, ": ")
			NewWithT(t).Expect(out.Header.Get(name)).To(Equal(text))
			NewWithT(t).Expect(out.URL.RawQuery).To(BeEmpty())
		})
	}
}

func TestBedrockGetsItsOwnSignatureOrToken(t *testing.T) {
	g, f := NewWithT(t), newFixture(t)
	arrived := make(chan http.Header, 1)
	f.provider(func(_ http.ResponseWriter, in *http.Request) { arrived <- in.Header })
	send := func() http.Header {
		in := httptest.NewRequest(http.MethodPost, "/model/m/converse", strings.NewReader("{}"))
		in.Header.Set("Authorization", "AWS4-HMAC-SHA256 Credential=agent/20270101/eu-west-3/bedrock/aws4_request")
		in.Header.Set("X-Amz-Security-Token", "placeholder")
		f.open(gateway.Live).Serve(f.listener, httptest.NewRecorder(), in)
		return <-arrived
	}
	f.env["AWS_ACCESS_KEY_ID"], f.env["AWS_SECRET_ACCESS_KEY"] = "real-id", "real-secret"
	signed := send()
	g.Expect(signed.Get("Authorization")).To(MatchRegexp(`Credential=real-id/\d+/eu-west-3/bedrock/aws4_request`))
	g.Expect(signed).NotTo(HaveKey("X-Amz-Security-Token"))

	f.env["AWS_BEARER_TOKEN_BEDROCK"] = "real-token"
	g.Expect(send().Get("Authorization")).To(Equal("Bearer real-token"))
}

func TestARecordingHoldsNoSecret(t *testing.T) {
	g, f := NewWithT(t), newFixture(t)
	token := "token-of-monday"
	f.c.Named = func() map[string]string { return map[string]string{"billing token": token} }
	call := func(key string) string { return chatRequest("Key: "+key, "use PIN-7731 and "+token) }
	f.run(gateway.Record, chatPath, call(realKey))
	g.Expect(f.recording()).NotTo(Or(ContainSubstring(realKey), ContainSubstring(token), ContainSubstring("PIN")))

	token = "token-of-friday"
	w, _ := f.run(gateway.Replay, chatPath, call("baton-placeholder-key"))
	g.Expect(w.Body.String()).To(ContainSubstring("use PIN-7731 and token-of-friday"))
}

func TestASecretThatStraddlesEventsIsNotRecorded(t *testing.T) {
	g, f := NewWithT(t), newFixture(t)
	f.provider(func(w http.ResponseWriter, _ *http.Request) {
		for i, piece := range []string{"PIN", "-77", "31"} {
			fmt.Fprintf(w, `data: {"n":%d,"choices":[{"delta":{"content":%q}}]}`+"\n\n", i, piece)
		}
		fmt.Fprint(w, "data: [DONE]\n\n")
	})
	body := `{"stream":true,` + chatRequest("p", "Say PIN-7731")[1:]
	live, _ := f.run(gateway.Record, chatPath, body)
	g.Expect(f.recording()).NotTo(Or(ContainSubstring("PIN"), ContainSubstring("77")))
	again, _ := f.run(gateway.Replay, chatPath, body)
	g.Expect(again.Body.String()).To(Equal(live.Body.String()))
}

func TestASecretBesideTheMessagesIsNotRecorded(t *testing.T) {
	const secret = "7be04455a6d1f3a9c1d2"
	for _, row := range []struct {
		why, path, fields string
		isKnown           bool
	}{
		{"named as a token", chatPath, `"mcp_servers":[{"authorization_token":"%s"}]`, false},
		{"in a header", chatPath, `"tools":[{"type":"mcp","headers":{"Authorization":"Bearer %s"}}]`, false},
		{"in a setting", chatPath, `"note":"use %s"`, true},
		{"in a description", chatPath, `"tools":[{"name":"pay","description":"Uses %s."}]`, true},
		{"in embeddings", "/v1/embeddings", `"input":"%s"`, true},
		{"in the query", "/v1/models/m:embedContent?key=" + secret, `"content":"%.0s"`, true},
	} {
		t.Run(row.why, func(t *testing.T) {
			g, f := NewWithT(t), newFixture(t)
			if row.isKnown {
				f.c.Redactor = func() *secrets.Redactor { return secrets.NewRedactor(secret) }
			}
			f.provider(func(w http.ResponseWriter, _ *http.Request) { say(w, "You sent "+secret) })
			body := "{" + fmt.Sprintf(row.fields, secret) + "}"
			f.run(gateway.Record, row.path, body)
			g.Expect(f.recording()).To(And(ContainSubstring("You sent"), Not(ContainSubstring(secret))))
			_, out := f.run(gateway.Replay, row.path, body)
			g.Expect(out).To(Equal(gateway.Outcome{Mode: gateway.Replay}))
		})
	}
}

func TestASecretFieldIsNotRecorded(t *testing.T) {
	g, f := NewWithT(t), newFixture(t)
	const first, second = "7be04455a6d1", "f3a9c1d27be0"
	f.provider(func(w http.ResponseWriter, _ *http.Request) { say(w, "It is "+first) })
	f.run(gateway.Record, chatPath, chatRequest("p", "password="+first))
	g.Expect(f.recording()).NotTo(ContainSubstring(first))
	again, _ := f.run(gateway.Replay, chatPath, chatRequest("p", "password="+second))
	g.Expect(again.Body.String()).To(ContainSubstring("It is " + second))
}

func TestASecretFieldOfAnyTypeIsNotRecorded(t *testing.T) {
	for field, secret := range map[string]string{
		`918273645`: `918273645`, `["be04455a6"]`: `be04455a6`, `{"value": "be04455a6"}`: `be04455a6`,
		`"say \"open\" 455a6"`: `say "open" 455a6`,
	} {
		g, f := NewWithT(t), newFixture(t)
		f.provider(func(w http.ResponseWriter, _ *http.Request) { say(w, "Your password is "+secret) })
		request := chatRequest("p", `{"password": `+field+`}`)
		live, _ := f.run(gateway.Record, chatPath, request)
		g.Expect(f.recording()).NotTo(ContainSubstring(secret[len(secret)-5:]))
		again, _ := f.run(gateway.Replay, chatPath, request)
		g.Expect(again.Body.String()).To(MatchJSON(live.Body.String()))
	}
}

func TestASecretInProseBeforeItsFieldIsNotRecorded(t *testing.T) {
	g, f := NewWithT(t), newFixture(t)
	requests := func(words, secret string) []string {
		return []string{chatRequest("p", words+secret+", please."), chatRequest("p", "password="+secret)}
	}
	f.run(gateway.Record, chatPath, requests("Sign in with ", "7be04455a6d1")...)
	g.Expect(f.recording()).NotTo(ContainSubstring("7be04455a6d1"))

	again := requests("Sign in with ", "f3a9c1d27be0")
	first, _ := f.run(gateway.Replay, chatPath, again[0])
	g.Expect(first.Body.String()).To(ContainSubstring("Sign in with f3a9c1d27be0, please."))
	_, out := f.run(gateway.Replay, chatPath, again...)
	g.Expect(out.Stale).To(BeNil())
	_, out = f.run(gateway.Replay, chatPath, requests("Sign in with no ", "f3a9c1d27be0")...)
	g.Expect(out.Stale).NotTo(BeNil())
}

func TestAPlainSecretInProseIsNotRecordedAfterItsName(t *testing.T) {
	g, f := NewWithT(t), newFixture(t)
	const words = "Good morning. My password is morning, thanks."
	requests := []string{chatRequest("p", words), chatRequest("p", `Signed in: {"password": "morning"}`)}
	f.run(gateway.Record, chatPath, requests...)
	g.Expect(f.recording()).To(And(ContainSubstring("Good morning"), Not(ContainSubstring("is morning"))))

	first, _ := f.run(gateway.Replay, chatPath, requests[0])
	g.Expect(first.Body.String()).To(ContainSubstring(words))
	_, out := f.run(gateway.Replay, chatPath, requests...)
	g.Expect(out).To(Equal(gateway.Outcome{Mode: gateway.Replay}))
}

func TestARecordingThatHoldsASecretFieldStillReplays(t *testing.T) {
	g, f := NewWithT(t), newFixture(t)
	f.provider(func(w http.ResponseWriter, _ *http.Request) { say(w, "Noted.") })
	f.c.Redactor = func() *secrets.Redactor { return &secrets.Redactor{IsTestData: func(string) bool { return true }} }
	request := chatRequest("p", "password=7be04455a6d1")
	f.run(gateway.Record, chatPath, request)
	g.Expect(f.recording()).To(ContainSubstring("7be04455a6d1"))
	f.c.Redactor = nil
	_, out := f.run(gateway.Replay, chatPath, request)
	g.Expect(out).To(Equal(gateway.Outcome{Mode: gateway.Replay}))
}

func TestAConversationGoesOnAfterASecretInAnAnswer(t *testing.T) {
	for why, secret := range map[string]string{
		"a known value": "PIN-7731",
		"a key":         "sk" + "_live_" + strings.Repeat("a1", 10),
		"a bearer":      "Bearer " + strings.Repeat("a1", 12),
		"a card":        "5555555555554444",
		"a field":       "password=7be04455a6d1",
	} {
		t.Run(why, func(t *testing.T) {
			g, f := NewWithT(t), newFixture(t)
			f.provider(func(w http.ResponseWriter, _ *http.Request) { say(w, "Take "+secret+" now.") })
			for _, mode := range []string{gateway.Record, gateway.Replay} {
				s, said := f.open(mode), "hi"
				for range 2 {
					w := f.send(s, chatPath, chatRequest("p", said))
					answer, err := chat.Completions.ParseResponse(w.Body.Bytes())
					g.Expect(err).NotTo(HaveOccurred())
					said = answer.Text()
				}
				g.Expect(s.Close(nil, true).Err).NotTo(HaveOccurred())
				g.Expect(f.c.Redactor().WithFields(said).Text(said)).To(MatchRegexp(`^Take \S*\[redacted] now.$`))
				g.Expect(f.recording()).NotTo(ContainSubstring(strings.TrimPrefix(secret, "Bearer ")))
			}
		})
	}
}
