// Package session judges what agents did in production, where Baton saw only their model calls.
//
// A source, such as a file of spans or a log, gives a [Session]. [Session.Collect] turns that into the trace that a
// test would have left, with its handoffs stated, and derives from the trace the terms that a contract would have
// given. The same rules then judge it. Nothing here knows which source a session came from.
package session

import (
	"time"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/internal/naming"
)

const (
	// Unnamed is the name of an agent to which its source gives none.
	Unnamed = "assistant"
	// User stands for whoever gave the first agent its work.
	User = "user"
)

// Session is the model calls of one trace or one logged conversation.
type Session struct {
	// Calls are in order, except that all the calls within one run of a tool stand together.
	Calls []*ModelCall
	// Runs are the runs of tools that the source recorded apart from the messages, in order.
	Runs []ToolRun
	// OnlyNewInput says that each call's input holds only what came after the call before.
	OnlyNewInput bool
}

// ModelCall is one request to a model, with its answer.
type ModelCall struct {
	Agent string
	// Caller is the agent within whose tool the call was made, or "".
	Caller        string
	Input, Output []chat.Message

	// The rest may be unknown, and is then zero.
	Tools                     []string // those that the model was offered
	Began, Ended              time.Time
	Model                     string
	InputTokens, OutputTokens int
}

// Request returns what is known of the call's request.
func (c *ModelCall) Request() *chat.Request {
	r := &chat.Request{Model: c.Model, Messages: c.Input}
	for _, name := range c.Tools {
		r.Tools = append(r.Tools, chat.Tool{Name: name})
	}
	return r
}

// ToolRun is one run of a tool.
type ToolRun struct {
	Agent, Tool string
	// CallID, Arguments and Result may be empty.
	CallID, Arguments, Result string
	Failed                    bool
	// HandsOver says that the tool ran another agent, or passed control to one.
	HandsOver    bool
	Began, Ended time.Time
	// After is how many model calls come before it.
	After int
}

// FromConversation returns the session of one agent that had this conversation.
func FromConversation(messages []chat.Message) *Session {
	s := &Session{OnlyNewInput: true}
	var call *ModelCall
	for _, m := range messages {
		isOutput := m.Role == chat.Assistant || m.Role == chat.Call
		if call == nil || !isOutput && m.Role != chat.Other && call.Output != nil {
			call = &ModelCall{Agent: Unnamed}
			s.Calls = append(s.Calls, call)
		}
		switch {
		case isOutput:
			call.Output = append(call.Output, m)
		case m.Role != chat.Other:
			call.Input = append(call.Input, m)
		}
	}
	return s
}

// CallsOf returns the tool calls that a model made, also in the plain-text protocol.
func CallsOf(call *ModelCall) []chat.Message {
	answer := &chat.Response{Messages: call.Output}
	if calls := answer.Calls(); len(calls) > 0 {
		return calls
	}
	if inText, found := chat.CallInText(answer.Text()); found {
		return []chat.Message{inText}
	}
	return nil
}

// NamesHandoff reports whether a tool is named for passing work to another agent.
func NamesHandoff(tool string) bool {
	return naming.IsTransferTool(tool) || naming.IsDelegationTool(tool)
}
