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

func TestARequestOpensEachConversation(t *testing.T) {
	talk := &Conversation{Turns: []any{"one", "two"}, Next: func(int, any, trace.Reply) bool { return true }}
	for _, row := range []struct {
		why, path   string
		body, input any
		want        []string
		crash       string
	}{
		{why: "before the turns", path: "/threads", input: talk,
			want: []string{"/threads {}", "/threads/t1 one", "/threads/t1 two"}},
		{why: "before a single input", path: "/threads", input: "one",
			want: []string{"/threads {}", "/threads/t1 one"}},
		{why: "as the first turn", path: "/new", body: map[string]any{"first": "{{text}}"}, input: talk,
			want: []string{`/new {"first":"one"}`, "/threads/t1 two"}},
		{why: "and a refusal ends it", path: "/full", input: talk, want: []string{"/full {}"},
			crash: "answered 409 Conflict to the opening request"},
	} {
		t.Run(row.why, func(t *testing.T) {
			var requests []string
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				body, _ := io.ReadAll(r.Body)
				requests = append(requests, r.URL.Path+" "+string(body))
				switch r.URL.Path {
				case "/full":
					w.WriteHeader(http.StatusConflict)
				case "/threads":
					_, _ = io.WriteString(w, `{"id": "t1"}`)
				case "/new":
					_, _ = io.WriteString(w, `{"id": "t1", "answer": "Hello."}`)
				default:
					_, _ = io.WriteString(w, `{"answer": "Done."}`)
				}
			}))
			defer server.Close()
			conn := Open(&project.Agent{
				HTTP: server.URL + "/threads/{{opening.id}}", Reply: value.MustPaths("answer"),
				Opening: &project.Opening{HTTP: server.URL + row.path, Body: row.body},
			}, Setup{})
			defer conn.Close()

			answer, end, err := conn.Deliver(t.Context(), row.input)

			g := NewWithT(t)
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(requests).To(Equal(row.want))
			if row.crash != "" {
				g.Expect(end.Crash).To(ContainSubstring(row.crash))
				return
			}
			g.Expect(answer).To(Equal("Done."), end.Crash)
		})
	}
}
