package session

import (
	"slices"
	"strings"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/internal/observe/toolresult"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// passesOn reports whether the call gave work to an agent of this session.
func (c *toolCall) passesOn() bool {
	return c.handsOver || c.namesNext || c.run != nil && c.run.HandsOver
}

// passesOutside reports whether the call gave work to an agent or a person that the session does not show.
func (c *toolCall) passesOutside() bool {
	return !c.passesOn() && NamesHandoff(c.Tool) && !c.movesAmount()
}

// movesAmount tells transfer_to_savings from transfer_to_billing, by a number among its arguments.
func (c *toolCall) movesAmount() bool {
	arguments, _ := c.Content().(map[string]any)
	for name, v := range arguments {
		if value.IsNumber(v) && !naming.IsIDField(name) {
			return naming.FirstWord(c.Tool) == "transfer" && !slices.Contains(naming.Words(c.Tool), "agent")
		}
	}
	return false
}

// response returns what the tool gave back: as a model was shown it, or else as its run was recorded.
func (c *toolCall) response() any {
	switch {
	case c.result != nil:
		return toolresult.Unwrap(c.result.Text)
	case c.run != nil && c.run.Result != "":
		return toolresult.Unwrap(c.run.Result)
	}
	return nil
}

// evidence returns the call as the rules see it.
func (c *toolCall) evidence(tools Tools) *trace.Call {
	call := &trace.Call{Op: c.Tool, Body: c.Content(), Response: c.response()}
	if text, isText := call.Body.(string); isText && strings.HasPrefix(text, "{") {
		call.Body = value.Printed(text)
	}
	call.Write = tools.writes(c.Tool, call.Body) && !c.passesOn() && !c.passesOutside()
	switch {
	case c.run != nil && c.run.Failed, c.result != nil && c.result.Failed:
		call.Fault, call.Problem = toolresult.Describe(call.Response)
	case call.Write:
		call.Fault, call.Problem = toolresult.WriteFailure(call.Response)
	default:
		call.Fault, call.Problem = toolresult.Failure(call.Response)
	}
	call.Effect = call.Write && call.Fault == ""
	return call
}

// Tools says which tools change something, where their names mislead.
type Tools struct{ Reads, Writes []string }

// writes reports whether a call changes something. In doubt it does, since a missed write could hide a repeat.
func (t Tools) writes(tool string, arguments any) bool {
	isPlainRead := naming.IsRead(tool) && !slices.ContainsFunc(value.Texts(arguments), naming.IsChangingStatement)
	isRead := slices.Contains(t.Reads, tool) || isPlainRead || naming.IsComputation(tool)
	return slices.Contains(t.Writes, tool) || !isRead
}

// speaks reports whether a call's arguments are its agent's answer, or its question to a person.
func (t *turn) speaks(c *toolCall) bool {
	cameToNothing := c.result == nil && c.run == nil && t.next == nil && !c.handsOver
	return naming.IsAnswerTool(c.Tool) || naming.IsQuestionTool(c.Tool) && !c.passesOn() ||
		cameToNothing && naming.MayBeAnswerTool(c.Tool)
}

// text returns what the model said, apart from its tool calls.
func (t *turn) text() string { return chat.Spoken((&chat.Response{Messages: t.Output}).Text()) }
