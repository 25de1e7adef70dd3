package watch

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"example.com/baton/harness/internal/chat"
	"example.com/baton/internal/value"
)

// observation opens a tool's result in the plain-text protocol that frameworks use for a model with
// no tool calling: "Action: NAME", "Action Input: ARGUMENTS", then this.
const observation = "Observation:"

var textCall = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)(?:^|\n)Action: *([^\n]+)\n+Action Input: *(.*?)\s*(?:\nObservation:|$)`)
})

// toolCall is one call that a model asked for.
type toolCall struct {
	chat.Message

	inText bool // it was made in the plain-text protocol

	endedBy   *turn         // the first request after it had run
	result    *chat.Message // nil if no model was shown it
	delegates bool          // another agent ran in its place
	stayed    bool          // its own agent's turn came next, so it passed nothing on
	reached   bool          // it made an API call
}

func callsOf(r *chat.Response) []*toolCall {
	var calls []*toolCall
	for _, m := range r.Calls() {
		calls = append(calls, &toolCall{Message: m})
	}
	if found := textCall().FindStringSubmatch(r.Text()); found != nil && calls == nil {
		calls = append(calls, &toolCall{Message: chat.Message{Role: chat.Call, Tool: strings.TrimSpace(found[1]), Text: found[2]}, inText: true})
	}
	return calls
}

// is reports whether m, in a later request, is this call.
func (c *toolCall) is(m chat.Message) bool {
	return m.Role == chat.Call && m.Tool == c.Tool && (m.ID == c.ID && m.ID != "" || value.Equal(m.Content(), c.Content()))
}

// resultIn returns the call's result in a later request's messages, or nil.
func (c *toolCall) resultIn(messages []chat.Message) *chat.Message {
	for i, m := range slices.Backward(messages) {
		if c.inText && m.Role == chat.Assistant && strings.Contains(m.Text, c.Text) {
			for _, next := range messages[i:min(i+2, len(messages))] {
				if at := strings.LastIndex(next.Text, observation); at >= 0 {
					return &chat.Message{Role: chat.Result, Tool: c.Tool, Text: strings.TrimSpace(next.Text[at+len(observation):])}
				}
			}
		}
		if !c.is(m) {
			continue
		}
		for _, next := range messages[i+1:] {
			if next.Role == chat.Result && next.ID == m.ID && next.Tool == m.Tool {
				return &next
			}
		}
	}
	return nil
}

// failed reports whether a local tool's result reads as an error.
func (c *toolCall) failed() bool {
	if c.result == nil {
		return false
	}
	if record, ok := c.result.Content().(map[string]any); ok {
		return !value.Blank(record["error"]) && record["error"] != false
	}
	text := strings.ToLower(c.result.Text)
	return strings.HasPrefix(text, "error") || strings.HasPrefix(text, "an error occurred")
}
