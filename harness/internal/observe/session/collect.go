package session

import (
	"slices"
	"strings"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
)

// Collect returns the session's trace, and the terms to which it is held. p may be nil. The error is [ErrGap].
func (s *Session) Collect(p *project.Project, tools Tools) (*Evidence, error) {
	planned, err := plan(s)
	if err != nil {
		return nil, err
	}
	c := &collector{tools: withProjectsTools(tools, p), endedAt: map[*turn]int{}, answered: map[string]bool{}}
	for _, call := range planned.early {
		c.addCall(call, trace.Event{Agent: planned.turns[0].Agent, Staged: true})
	}
	for _, t := range planned.turns {
		c.addInput(t)
		c.addOutput(t)
	}
	e := &Evidence{Trace: trace.New(c.events), Passes: c.passes, turns: planned.turns}
	e.Trace.SharedProgram = true
	e.Trace.Began, e.Trace.Ended = s.Calls[0].Began, s.Calls[len(s.Calls)-1].Ended
	e.stateHandoffs()
	e.setTerms(p)
	return e, nil
}

// A collector turns a session's turns into events.
type collector struct {
	tools     Tools
	events    []trace.Event
	passes    []*Pass
	userTurns int
	endedAt   map[*turn]int   // the event of each turn's reply
	answered  map[string]bool // the agents whose last event is a reply
}

func (c *collector) add(e trace.Event) (at int) {
	c.events = append(c.events, e)
	if e.Kind == trace.Given || e.Kind == trace.Replied {
		c.answered[e.Agent] = e.Kind == trace.Replied
	}
	return len(c.events) - 1
}

// addInput adds what is new to a turn's agent, and the handoff that brought it.
func (c *collector) addInput(t *turn) {
	given := trace.Event{Kind: trace.Given, Agent: t.Agent}
	if t.said != "" {
		c.userTurns++
		given.Turn = c.userTurns
	}
	if !t.opens {
		if len(t.news) > 0 || c.answered[t.Agent] {
			given.Value = inputOf(t.news)
			c.add(given)
		}
		return
	}
	pass := &Pass{From: User, To: t.Agent, Sent: -1, first: t}
	if t.sender != nil {
		pass.From, pass.Sent = t.sender.Agent, c.end(t.sender, t.sender.written())
	}
	if wasAnswered, hasWorked := c.answered[t.Agent]; hasWorked && !wasAnswered {
		c.add(trace.Event{Kind: trace.Replied, Agent: t.Agent}) // Its earlier work ended in a call.
	}
	given.Value = chat.Transcript(t.Input)
	pass.Given = c.add(given)
	c.passes = append(c.passes, pass)
	for _, call := range t.history {
		c.addCall(call, trace.Event{Agent: t.Agent, Staged: true, Earlier: true})
	}
}

// inputOf returns messages as an event's value. A turn of the user's is just its text.
func inputOf(messages []chat.Message) any {
	if len(messages) == 1 && messages[0].Role == chat.User {
		return messages[0].Text
	}
	return chat.Transcript(messages)
}

// addOutput adds a turn's calls, and its reply if it has one.
func (c *collector) addOutput(t *turn) {
	if t.Model != "" {
		model := &trace.Model{Name: t.Model, InputTokens: t.InputTokens, OutputTokens: t.OutputTokens}
		for _, call := range t.calls {
			model.Tools = append(model.Tools, call.Tool)
		}
		c.add(trace.Event{Kind: trace.ModelCalled, Agent: t.Agent, Model: model})
	}
	var reply any
	if t.calls == nil && t.Output != nil {
		reply = chat.Message{Text: t.text()}.Content()
	}
	first := len(c.events)
	for _, call := range t.calls {
		switch {
		case t.speaks(call):
			reply = call.Content()
		case !call.handsOver:
			at := c.addCall(call, trace.Event{Agent: t.Agent})
			c.events[at].Call.Together = at - first
		}
	}
	for _, call := range t.unasked {
		c.addCall(call, trace.Event{Agent: t.Agent})
	}
	if reply != nil {
		c.end(t, reply)
	}
}

func (c *collector) addCall(call *toolCall, e trace.Event) (at int) {
	e.Kind, e.Call = trace.Called, call.evidence(c.tools)
	at = c.add(e)
	if call.passesOutside() && e.Call.Fault == "" && !e.Staged {
		c.passes = append(c.passes, &Pass{From: e.Agent, To: addresseeOf(call.Tool), Sent: at, Given: -1})
	}
	return at
}

// addresseeOf returns whom a tool hands over to: "human_agents" for transfer_to_human_agents.
func addresseeOf(tool string) string {
	words := naming.Words(tool)
	return strings.Join(words[slices.Index(words[:len(words)-1], "to")+1:], "_")
}

// end adds a turn's reply, unless it has one, and returns that event.
func (c *collector) end(t *turn, reply any) (at int) {
	if _, hasEnded := c.endedAt[t]; !hasEnded {
		c.endedAt[t] = c.add(trace.Event{Kind: trace.Replied, Agent: t.Agent, Value: reply})
	}
	return c.endedAt[t]
}

// written returns what a turn's model wrote in order to pass the work on.
func (t *turn) written() any {
	written := t.delegation()
	if text := t.text(); text != "" {
		written["text"] = text
	}
	return written
}

// delegation returns, by tool, the arguments of the calls with which a turn passed the work on.
func (t *turn) delegation() map[string]any {
	byTool := map[string]any{}
	for _, c := range t.calls {
		switch earlier := byTool[c.Tool]; {
		case !c.handsOver:
		case earlier != nil:
			byTool[c.Tool] = []any{earlier, c.Content()}
		default:
			byTool[c.Tool] = c.Content()
		}
	}
	return byTool
}
