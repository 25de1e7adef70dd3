// Package transcript reads what agents did from their model calls. It pairs each tool call with its result, decides
// which calls write, failed or hand over, finds the handoffs, and says what crossed.
//
// The gateway, a log and a file of spans each give [Exchange]s. A [Reader] takes them one by one, so that a live run
// can act on what it has read so far, and [Read] takes a whole [Session]. Both end in a [Reading].
package transcript

import (
	"errors"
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

// ErrGap says that a session's model calls speak of one that it does not hold.
var ErrGap = errors.New("the trace is incomplete: the span of a model call is missing")

// Exchange is one request to a model, with its answer.
type Exchange struct {
	Agent    string
	Request  *chat.Request
	Response *chat.Response // nil if there was none

	// The rest is zero where the source does not know it.

	// Caller is the agent within whose tool the request was made.
	Caller string
	// HandedBy is an agent from which this request is known to be a handoff, even if others worked in between.
	HandedBy string
	// IsSideCall says that the exchange is no agent's work, as a guardrail's is not.
	IsSideCall   bool
	Began, Ended time.Time
	// JournalAt is the length of a live run's journal at the request.
	JournalAt int
}

// Output returns the messages of the answer.
func (x *Exchange) Output() []chat.Message {
	if x.Response == nil {
		return nil
	}
	return x.Response.Messages
}

// ToolRun is one run of a tool, which a source has recorded apart from the messages.
type ToolRun struct {
	Agent, Tool string
	// CallID, Arguments and Result may be empty.
	CallID, Arguments, Result string
	Failed                    bool
	// HandsOver says that the tool ran another agent, or passed control to one.
	HandsOver    bool
	Began, Ended time.Time
	// After is how many exchanges come before it.
	After int
}

// Session is the model calls of one trace or one logged conversation.
type Session struct {
	// Exchanges are in order, except that all those within one run of a tool stand together.
	Exchanges []*Exchange
	Runs      []ToolRun
	// OnlyNewInput says that each request holds only what came after the exchange before.
	OnlyNewInput bool
}

// FromConversation returns the session of one agent that had this conversation.
func FromConversation(messages []chat.Message, offered []chat.Tool) *Session {
	s := &Session{OnlyNewInput: true}
	var x *Exchange
	messages = chat.WithHostedCalls(messages)
	for i, m := range messages {
		if m.Role == chat.Other && !naming.IsMedia(m.Text) {
			continue
		}
		isOutput := m.IsModels()
		// Words that follow a call with no result are the model's next answer.
		followsLostResult := m.Role == chat.Assistant && i > 0 && messages[i-1].Role == chat.Call &&
			(i+1 == len(messages) || messages[i+1].Role == chat.User)
		if x == nil || !isOutput && x.Response != nil || followsLostResult {
			x = &Exchange{Agent: Unnamed, Request: &chat.Request{Tools: offered}}
			s.Exchanges = append(s.Exchanges, x)
		}
		if isOutput {
			x.Response = &chat.Response{Messages: append(x.Output(), m)}
		} else {
			x.Request.Messages = append(x.Request.Messages, m)
		}
	}
	return s
}

// Read returns what a session shows. The error is [ErrGap] or [ErrCode].
func Read(s *Session, tools Tools) (*Reading, error) {
	r := &Reader{Tools: tools, onlyNewInput: s.OnlyNewInput}
	runs := s.Runs
	for i, x := range s.Exchanges {
		for ; len(runs) > 0 && runs[0].After <= i; runs = runs[1:] {
			r.addRun(&runs[0])
		}
		t := r.Request(x)
		if err := r.findHistory(t); err != nil {
			return nil, err
		}
		r.Respond(t, x.Response)
	}
	for i := range runs {
		r.addRun(&runs[i])
	}
	if len(s.Runs) == 0 && len(tools.UnseenFunctions(r.Turns)) > 0 {
		return nil, ErrCode
	}
	r.findUserTurns()
	return r.readLogged(), nil
}
