package agent

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

func TestAServerGetsTheHistoryItsLastResponseAndItsCookie(t *testing.T) {
	g := NewWithT(t)
	var bodies, cookies []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		bodies, cookies = append(bodies, string(body)), append(cookies, r.Header.Get("Cookie"))
		w.Header().Set("Set-Cookie", "visit=1")
		_, _ = io.WriteString(w, `{"answer": "Which one?", "state": {"step": 2}}`)
	}))
	defer server.Close()
	conn := Open(&project.Agent{HTTP: server.URL, Body: map[string]any{
		"messages": []any{"{{history}}", map[string]any{"role": "user", "content": "{{text}}"}},
		"state":    "{{previous.state}}",
	}}, Setup{})
	defer conn.Close()

	goOn := func(int, any, trace.Reply) bool { return true }
	_, end, err := conn.Deliver(t.Context(), &Conversation{Turns: []any{"Cancel", "{{history}}"}, Next: goOn})

	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(end.Crash).To(BeEmpty())
	g.Expect(cookies).To(Equal([]string{"", "visit=1"}))
	g.Expect(bodies).To(HaveExactElements(
		MatchJSON(`{"messages": [{"role": "user", "content": "Cancel"}], "state": ""}`),
		MatchJSON(`{"state": {"step": 2}, "messages": [{"role": "user", "content": "Cancel"},
			{"role": "assistant", "content": "Which one?"}, {"role": "user", "content": "{{history}}"}]}`),
	))
}

func TestTheReplyInAStream(t *testing.T) {
	for _, row := range []struct{ name, stream, path, want string }{
		{name: "text", stream: "data: It is\n\ndata:  done.\n\ndata: [DONE]\n\n", want: "It is done."},
		{name: "a number in text", stream: "data: Seat \n\ndata: 14\n\n", want: "Seat 14"},
		{name: "CRLF and a comment", stream: ": ping\r\n\r\ndata: Done.\r\n\r\n", want: "Done."},
		{name: "pieces", stream: `data: {"delta": "Do"}` + "\n\n" + `data: {"delta": "ne."}`, want: "Done."},
		{name: "all the text each time", stream: `data: {"text": "Do"}` + "\n\n" + `data: {"text": "Done."}`,
			want: "Done."},
		{name: "progress and a handoff", stream: `data: {"step": 1}` + "\n\n" + `data: {"id": "a1"}`,
			want: `{"id":"a1"}`},
		{name: "pieces and a handoff", want: `{"invoice_id":"a1"}`,
			stream: `data: {"delta": "Lo"}` + "\n\n" + `data: {"delta": "oking"}` + "\n\n" +
				`data: {"invoice_id": "a1"}`},
		{name: "a path into an early event", stream: `data: {"id": "a1"}` + "\n\n" + `data: {"step": 2}`,
			path: "id", want: "a1"},
	} {
		t.Run(row.name, func(t *testing.T) {
			out := readStream([]byte(row.stream))
			if row.path != "" {
				out = out.pick(value.MustPaths(row.path))
			}
			NewWithT(t).Expect(value.Text(out.value)).To(Equal(row.want))
		})
	}
}

func TestAnErrorEventIsACrash(t *testing.T) {
	out := readStream([]byte("data: Done.\n\nevent: error\ndata: out of memory\n\n"))
	NewWithT(t).Expect(out.Crash).To(ContainSubstring("out of memory"))
}
