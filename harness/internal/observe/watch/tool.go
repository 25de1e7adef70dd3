package watch

import (
	"slices"
	"strings"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/internal/value"
)

func isObservation(m chat.Message) bool {
	return m.Role == chat.User && strings.HasPrefix(m.Text, chat.Observation)
}

// A toolCall is one call that a model asked for.
type toolCall struct {
	chat.Message
	offer  chat.Tool // the tool as the request described it; zero if it did not
	inText bool      // the call was made in the plain-text protocol

	endedBy     *exchange     // the first request after the tool had run
	result      *chat.Message // nil if no model was shown it
	ranAgent    bool          // another agent ran in the tool's place
	agentWentOn bool          // its own agent's request came next, so it passed nothing on
	calledAPI   bool
}

// callsOf returns the calls in an exchange's response.
func callsOf(x *exchange) (calls []*toolCall) {
	for _, m := range x.response.Calls() {
		c := &toolCall{Message: m}
		if i := slices.IndexFunc(x.request.Tools, func(t chat.Tool) bool { return t.Name == m.Tool }); i >= 0 {
			c.offer = x.request.Tools[i]
		}
		calls = append(calls, c)
	}
	if m, found := chat.CallInText(x.response.Text()); found && calls == nil {
		calls = append(calls, &toolCall{Message: m, inText: true})
	}
	return calls
}

// is reports whether m, in a later request, is this call.
func (c *toolCall) is(m chat.Message) bool {
	if m.Role != chat.Call || m.Tool != c.Tool {
		return false
	}
	return m.ID == c.ID && m.ID != "" || value.Equal(m.Content(), c.Content())
}

// resultIn returns the call's result in a later request's messages, or nil.
func (c *toolCall) resultIn(messages []chat.Message) *chat.Message {
	for i, m := range slices.Backward(messages) {
		if c.inText && m.Role == chat.Assistant && strings.Contains(m.Text, c.Text) {
			if result := c.observationIn(messages[i:min(i+2, len(messages))]); result != nil {
				return result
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

// observationIn returns the result that the plain-text protocol adds to the call's message, or to the next.
func (c *toolCall) observationIn(messages []chat.Message) *chat.Message {
	for _, m := range messages {
		if result, found := chat.ResultInText(m.Text); found {
			result.Tool = c.Tool
			return &result
		}
	}
	return nil
}

// holds reports whether m, in a later request, is a part of the exchange's response.
func (x *exchange) holds(m chat.Message) bool {
	if x.response == nil {
		return false
	}
	if m.Role == chat.Assistant {
		text := strings.TrimSpace(x.response.Text())
		spoken, _, _ := strings.Cut(m.Text, chat.Observation)
		return text != "" && strings.Contains(text, strings.TrimSpace(spoken))
	}
	return slices.ContainsFunc(x.calls, func(c *toolCall) bool { return c.is(m) })
}

// A messageKey is equal for the same message in two requests. Call ids cannot serve: some servers repeat
// them, and some frameworks replace them.
type messageKey struct {
	role       chat.Role
	tool, text string
}

func keyOf(m chat.Message) messageKey { return messageKey{m.Role, m.Tool, m.Text} }
