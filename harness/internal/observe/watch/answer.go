package watch

import (
	"slices"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/internal/value"
)

// answerIn returns what an agent said last in some of its exchanges, passing over one that only hands
// control on. It is nil if the agent ended on a tool's work.
func (p purposes) answerIn(exchanges []*exchange) any {
	for _, x := range slices.Backward(exchanges) {
		if x.response == nil {
			continue
		}
		if i := slices.IndexFunc(x.calls, p.isAnswer); i >= 0 {
			return x.calls[i].Content()
		}
		if text := x.text(); text != nil {
			return text
		}
		for _, c := range x.calls {
			if p.isEvidence(c) && !p.isQuestion(c.Tool) {
				return nil
			}
			if arguments := c.Content(); !value.Blank(arguments) {
				return arguments
			}
		}
	}
	return nil
}

// finalText returns the text with which an exchange ended its agent's work, or nil if it called a tool.
func (x *exchange) finalText() any {
	if x == nil || x.response == nil || len(x.calls) > 0 {
		return nil
	}
	return x.text()
}

// text returns what the model said, less a Markdown fence and less the reasoning of the plain-text
// protocol. JSON is decoded, and silence is nil.
func (x *exchange) text() any {
	text := chat.Spoken(x.response.Text())
	if text == "" {
		return nil
	}
	return chat.Message{Text: text}.Content()
}
