package chat_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/internal/observe/chat"
)

// requestTo makes a request from "METHOD PATH", which a header may follow as "NAME:VALUE".
func requestTo(line string) *http.Request {
	words := strings.SplitN(line, " ", 3)
	r := httptest.NewRequest(words[0], words[1], nil)
	if len(words) == 3 {
		name, text, _ := strings.Cut(words[2], ":")
		r.Header.Set(name, text)
	}
	return r
}

func getenv(variables map[string]string) chat.Getenv {
	return func(name string) string { return variables[name] }
}

func TestARequestGoesToItsProvider(t *testing.T) {
	endpoints := getenv(map[string]string{
		"OPENAI_BASE_URL":                  "https://openai.test/api/v1/",
		"ANTHROPIC_BASE_URL":               "https://anthropic.test/v1",
		"AZURE_OPENAI_ENDPOINT":            "https://azure.test/openai/v1/",
		"GEMINI_API_BASE":                  "https://gemini.test/v1beta",
		"AWS_ENDPOINT_URL_BEDROCK_RUNTIME": "https://bedrock.test",
	})
	for _, row := range []struct{ request, format, model, upstream string }{
		{"POST /v1/chat/completions", "openai-chat", "m", "openai.test/api/v1/chat/completions"},
		{"POST /v1/responses", "openai-responses", "m", "openai.test/api/v1/responses"},
		{"POST /v1/embeddings", "", "", "openai.test/api/v1/embeddings"},
		{"POST /v1.other.test/x", "", "", "openai.test/api/v1/v1.other.test/x"},
		{"GET /v1/responses", "", "", "openai.test/api/v1/responses"},
		{"POST /messages", "anthropic-messages", "m", "anthropic.test/v1/messages"},
		{"GET /v1/models Anthropic-Version:1", "", "", "anthropic.test/v1/models"},
		{"POST //openai/deployments/d/chat/completions", "openai-chat", "d", "azure.test/openai/deployments/d/chat/"},
		{"POST /openai/v1/responses", "openai-responses", "m", "azure.test/openai/v1/responses"},
		{"POST /v1/models/g-2.5:generateContent", "gemini", "g-2.5", "gemini.test/v1/models/g-2.5:generateContent"},
		{"POST /v1beta/models/g:batchEmbedContents", "", "", "gemini.test/v1beta/models/g:batchEmbedContents"},
		{"GET /v1/models X-Goog-Api-Key:k", "", "", "gemini.test/v1/models"},
		{"POST /model/arn%3Aa%2Fb/converse", "bedrock-converse", "arn:a/b", "bedrock.test/model/arn%3Aa%2Fb/converse"},
		{"POST /model/titan/invoke", "", "", "bedrock.test/model/titan/invoke"},
	} {
		t.Run(row.request, func(t *testing.T) {
			g, r := NewWithT(t), requestTo(row.request)
			route := chat.RouteOf(r)
			upstream, err := route.Provider.Upstream(r, endpoints)
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(upstream.String()).To(HavePrefix("https://" + row.upstream))
			if row.format == "" {
				g.Expect(route.Format).To(BeNil())
				return
			}
			g.Expect(route.Format.Name).To(Equal(row.format))
			g.Expect(route.Parse([]byte(`{"model":"m"}`))).To(HaveField("Model", row.model))
		})
	}
}

func TestAnAgentCannotChooseBedrocksHost(t *testing.T) {
	for region, want := range map[string]string{"eu-west-3": "eu-west-3", "x.other.test#": "us-east-1"} {
		r := requestTo("POST /model/m/converse Authorization:AWS4-HMAC-SHA256 Credential=K/20270101/" + region + "/b")
		upstream, err := chat.RouteOf(r).Provider.Upstream(r, getenv(nil))
		NewWithT(t).Expect(err).NotTo(HaveOccurred())
		NewWithT(t).Expect(upstream.Host).To(Equal("bedrock-runtime." + want + ".amazonaws.com"))
	}
}

func TestWhatCannotBeReadIsNamed(t *testing.T) {
	for _, row := range []struct{ request, body, named string }{
		{"GET /v1/responses Upgrade:WebSocket", "", "the WebSocket transport"},
		{"POST /api/chat", `{"messages":[]}`, "the format of POST /api/chat; have the client use one of"},
		{"POST /v1/completions", `{"prompt":"hi"}`, "the format of POST /v1/completions"},
		{"POST /model/m/invoke", `{"messages":[]}`, "bedrock-converse"},
		{"POST /model/m/invoke-with-response-stream", "{}", "use the Converse API"},
		{"POST /v1/threads/t/messages", "{}", "Assistants API"},
		{"POST /v1beta/interactions", `{"input":"hi"}`, "Interactions API"},
		{"POST /v1beta/models/m:streamGenerateContent", "{}", "add alt=sse"},
		{"POST /model/m/invoke", `{"inputText":"hi"}`, ""},
		{"POST /v1/rerank", `{"query":"hi"}`, ""},
		{"POST /v1/images/generations", `{"prompt":"a cat"}`, ""},
		{"POST /v1beta/models/m:countTokens", `{"contents":[]}`, ""},
	} {
		t.Run(row.request+" "+row.body, func(t *testing.T) {
			r := requestTo(row.request)
			err := chat.RouteOf(r).Check(r, []byte(row.body))
			if row.named == "" {
				NewWithT(t).Expect(err).To(Succeed())
			} else {
				NewWithT(t).Expect(err).To(MatchError(ContainSubstring(row.named)))
			}
		})
	}
}
