package session

import (
	"slices"

	"example.com/baton/harness/internal/judge/rules"
	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/result"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
)

// Evidence is a session as the rules take it.
type Evidence struct {
	Trace     *trace.Trace
	Contracts rules.Contracts
	// Passes lists each agent's start of work in order, with the user as the sender of the first.
	Passes []*Pass

	turns []*turn
	table *idTable
}

// A Pass is one handing of work to an agent, by another agent or by the user.
type Pass struct {
	From, To string
	// Sent is the event with which the sender ended, and Given the one that holds what crossed. Either may be -1.
	Sent, Given int
	// IDs holds, by field, the ids that crossed and those that should have.
	IDs map[string][]string
	// Missed names the fields whose id some agent had, and that the receiver asked for or made up.
	Missed []string
	// Contracts names the contracts of the project that cover it.
	Contracts []string

	first   *turn // the receiver's; nil if the session does not show the receiver
	handoff *trace.Handoff
}

// Calls returns the sender's last model call and the receiver's first. Both are nil unless the session shows both.
func (p *Pass) Calls() (sender, receiver *ModelCall) {
	if p.first == nil || p.first.sender == nil {
		return nil, nil
	}
	return p.first.sender.ModelCall, p.first.ModelCall
}

// PassOf returns the pass that a finding is about, or else the one that gave the blamed agent its work.
func (e *Evidence) PassOf(f result.Finding) *Pass {
	at := len(e.Trace.Events)
	if len(f.Events) > 0 {
		at = f.Events[len(f.Events)-1]
	}
	// A sender's last words may be its answer too, and then a fault in them is not the handoff's.
	isAboutAnswer := slices.Contains(Rules, f.Rule) && f.Rule != "not-delivered"
	found := e.Passes[0]
	for _, pass := range e.Passes {
		switch {
		case pass.Given < 0:
		case pass.Sent == at && !isAboutAnswer:
			return pass
		case pass.To == f.Agent && pass.Given <= at:
			found = pass
		}
	}
	return found
}

// IDsOf returns every id that the session has under a field, or under another name of the same kind.
func (e *Evidence) IDsOf(field string) []string {
	if found := e.table.byKind[naming.Kind(field)]; found != nil {
		return found.values
	}
	return nil
}

// IsID reports whether a text is the value of some id field.
func (e *Evidence) IsID(text string) bool {
	return slices.ContainsFunc(e.table.fields, func(field *idField) bool { return field.has[text] })
}

// UserTurns returns what the user said, turn by turn. It reports false if the session starts in the middle of a
// conversation.
func (e *Evidence) UserTurns() (said []string, isWhole bool) {
	isModels := func(m chat.Message) bool { return m.Role == chat.Assistant || m.Role == chat.Call }
	for _, t := range e.turns {
		if t.said != "" {
			said = append(said, t.said)
		}
	}
	return said, !slices.ContainsFunc(e.turns[0].Input, isModels)
}
