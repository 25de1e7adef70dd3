package gateway

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/baton/harness/internal/chat"
	"example.com/baton/internal/value"
)

// question is a model request less all that cannot change the answer, as a list of labelled texts.
// Two requests are the same when their questions are, volatile values aside.
type question struct {
	head     head
	messages []chat.Message // with canonical JSON as text, and calls numbered from 1
}

// head is the part of a question that stays the same through a conversation. Its texts are JSON.
type head struct{ agent, format, model, settings, tools string }

// ask returns the question that c puts, with every secret and named value hidden.
func ask(c *call, hide func(string) string) question {
	r := c.request
	tools := slices.SortedStableFunc(slices.Values(r.Tools), func(a, b chat.Tool) int { return cmp.Compare(a.Name, b.Name) })
	q := question{head: head{agent: c.agent, format: r.Format.Name, model: r.Model}}
	if len(r.Settings) > 0 {
		q.head.settings = hide(string(value.JSON(r.Settings)))
	}
	if len(tools) > 0 {
		q.head.tools = hide(string(value.JSON(tools)))
	}
	numbers := map[string]string{}
	for _, m := range r.Messages {
		if m.ID != "" && numbers[m.ID] == "" {
			numbers[m.ID] = strconv.Itoa(len(numbers) + 1)
		}
		text := hide(canonicalText(m))
		q.messages = append(q.messages, chat.Message{Role: m.Role, Tool: m.Tool, ID: numbers[m.ID], Text: text})
	}
	return q
}

// canonicalText returns a message's text so that key order, spacing in JSON and line ends make no difference.
func canonicalText(m chat.Message) string {
	return strings.ReplaceAll(value.Text(m.Content()), "\r\n", "\n")
}

// part is one labelled text of a question.
type part struct{ label, text string }

func (q question) parts() []part {
	parts := make([]part, 0, len(q.messages)+5)
	parts = append(parts, part{"the agent", q.head.agent}, part{"the format", q.head.format}, part{"the model", q.head.model},
		part{"the settings", q.head.settings}, part{"the tools", q.head.tools})
	for _, m := range q.messages {
		parts = append(parts, part{label(m), m.Text})
	}
	return parts
}

func label(m chat.Message) string {
	switch m.Role {
	case chat.System:
		return "the system prompt"
	case chat.Call:
		return fmt.Sprintf("call %s, to %s", m.ID, m.Tool)
	case chat.Result:
		return fmt.Sprintf("the result of call %s, to %s", m.ID, m.Tool)
	case chat.Assistant:
		return "an assistant message"
	case chat.User:
		return "a user message"
	default:
		return "an attachment"
	}
}
