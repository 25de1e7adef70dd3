package chat_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/internal/observe/chat"
)

func TestAskForAnotherModel(t *testing.T) {
	for _, row := range []struct{ path, body, wantPath, wantBody string }{
		{"/v1/chat/completions", `{"model":"big","messages":[]}`,
			"/v1/chat/completions", `{"model":"a/b","messages":[]}`},
		{"/v1beta/models/big:generateContent", `{"contents":[]}`,
			"/v1beta/models/a%2Fb:generateContent", `{"contents":[]}`},
		{"/model/big-v1%3A0/converse", `{"messages":[]}`, "/model/a%2Fb/converse", `{"messages":[]}`},
		{"/openai/deployments/big/chat/completions", `{"messages":[]}`,
			"/openai/deployments/a%2Fb/chat/completions", `{"messages":[]}`},
	} {
		g := NewWithT(t)
		in := httptest.NewRequest(http.MethodPost, row.path, nil)
		route := chat.RouteOf(in)
		request, err := route.Parse([]byte(row.body))
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(route.AskFor("a/b", in, request).URL.EscapedPath()).To(Equal(row.wantPath))
		g.Expect(request.Body()).To(MatchJSON(row.wantBody))
	}
}
