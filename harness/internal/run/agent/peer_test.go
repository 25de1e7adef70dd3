package agent_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/run/agent"
)

func TestACardWithOnlyAURLIsFollowedToEachFormOfAnswer(t *testing.T) {
	for _, form := range agent.PeerForms {
		routes := http.NewServeMux()
		routes.Handle("POST /rpc", agent.NewPeer(&project.Peer{Answer: map[string]any{"paid": true}}, form))
		routes.HandleFunc("GET /.well-known/agent-card.json", func(w http.ResponseWriter, _ *http.Request) {
			_, _ = strings.NewReader(`{"name": "b", "protocolVersion": "0.3.0", "url": "http://b.test/rpc"}`).WriteTo(w)
		})
		server := httptest.NewServer(routes)
		defer server.Close()
		conn := agent.Open(&project.Agent{Name: "b", A2A: server.URL}, agent.Setup{})
		defer conn.Close()

		g := NewWithT(t)
		reply, end, err := conn.Deliver(t.Context(), "Pay.")
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(end.Crash).To(BeEmpty())
		g.Expect(reply).To(HaveKeyWithValue("paid", true), "%+v", form)
	}
}
