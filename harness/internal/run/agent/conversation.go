package agent

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"slices"

	"github.com/google/uuid"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/prose/reply"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// Conversation is an input that an agent gets turn by turn, each once it has answered the one before.
// Pass a pointer to one to [Conn.Deliver], which then returns the last answer. The time limit holds for
// each turn, and a crash ends the conversation.
type Conversation struct {
	Turns []any
	// Next is called with the answer to each turn but the last, before the turn with the index next is
	// given. If it returns false, that answer is the last.
	Next func(next int, answer any, end trace.Reply) bool
	// Traffic counts the agent's calls to Baton's listeners. It may be nil.
	Traffic func() (begun, underWay int64)
	// IsMidway reports whether the agent is known to be running a tool. It may be nil.
	IsMidway func() bool
}

// A session is what one turn of a conversation needs to know of the earlier ones.
type session struct {
	id       string
	history  []any // {role, content} messages
	previous any   // the whole of the last response
	cookies  http.CookieJar
	// isOpen says that the opening request has been made, and opening is the whole of its response.
	isOpen  bool
	opening any
	// These name the A2A context, and the task that waits for the user's answer.
	contextID, taskID string
}

func newSession() *session {
	cookies, _ := cookiejar.New(nil) // It never fails.
	return &session{id: uuid.NewString(), history: []any{}, cookies: cookies}
}

// note adds a turn and its answer to the session.
func (s *session) note(turn any, out outcome) {
	message := func(role string, content any) any {
		return map[string]any{"role": role, "content": value.Text(content)}
	}
	s.history = append(s.history, message("user", turn), message("assistant", reply.Wording(out.value)))
	s.previous = out.value
	if out.response != nil {
		s.previous = out.response
	}
}

// converse holds a conversation. A command that reads its input stays alive throughout. Any other agent
// gets a delivery for each turn.
func (c *conn) converse(ctx context.Context, talk *Conversation) (any, trace.Reply, error) {
	if p, isProcess := c.adapter.(*process); isProcess && !takesInputAsArgument(p.spec) {
		out, err := converseByLines(ctx, p, talk)
		return out.value, out.Reply, err
	}
	s := newSession()
	for i := 0; ; i++ {
		d := delivery{input: talk.Turns[i], session: s}
		out, err := c.deliver(ctx, d)
		if errors.Is(err, errGone) && i == 0 {
			out, err = c.deliver(ctx, d)
		} else if errors.Is(err, errGone) { // A new server would know nothing of the earlier turns.
			out, err = crash("stopped listening after turn %d", i), nil
		}
		if err != nil || out.Crash != "" || i+1 == len(talk.Turns) || !talk.Next(i+1, out.value, out.Reply) {
			return out.value, out.Reply, err
		}
		s.note(d.input, out)
	}
}

func takesInputAsArgument(spec *project.Agent) bool {
	return slices.ContainsFunc(spec.Run, func(word string) bool {
		pieces, _ := project.ParseTemplate(word) // It was checked when the project was loaded.
		return slices.ContainsFunc(pieces, project.Piece.TakesInput)
	})
}

// onTurn says of a crash on which turn it came. index counts from 0.
func onTurn(crash string, index int, talk *Conversation) string {
	return fmt.Sprintf("%s on turn %d of %d", crash, index+1, len(talk.Turns))
}
