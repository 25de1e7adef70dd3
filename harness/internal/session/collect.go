package session

import (
	"slices"
	"strings"

	"example.com/baton/harness/internal/chat"
	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/internal/rules"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
)

// Evidence is a session as the rules take it.
type Evidence struct {
	Trace     *trace.Trace
	Contracts rules.Contracts
	// Passes lists each agent's start of work in order, with the user as the sender of the first.
	Passes []*Pass
}

// A Pass is one handing of work to an agent, by another agent or by the user.
type Pass struct {
	From, To string
	// Sent is the event with which the sender ended, and Given the one that holds what crossed. Either may be -1.
	Sent, Given int
	// IDs holds, by field, the ids that crossed and those that should have.
	IDs map[string][]string
	// Contracts names the contracts of the project that cover it.
	Contracts []string

	first   *turn // the receiver's; nil if the session does not show the receiver
	handoff *trace.Handoff
}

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
	e := &Evidence{Trace: trace.New(c.events), Passes: c.passes}
	e.Trace.SharedProgram = true
	e.Trace.Began, e.Trace.Ended = s.Calls[0].Began, s.Calls[len(s.Calls)-1].Ended
	e.stateHandoffs()
	e.setTerms(p)
	return e, nil
}

// A collector turns a session's turns into events.
type collector struct {
	tools    Tools
	events   []trace.Event
	passes   []*Pass
	endedAt  map[*turn]int   // the event of each turn's reply
	answered map[string]bool // the agents whose last event is a reply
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
	written := map[string]any{}
	if text := t.text(); text != "" {
		written["text"] = text
	}
	for _, c := range t.calls {
		if !c.handsOver {
			continue
		}
		if earlier, isSecond := written[c.Tool]; isSecond {
			written[c.Tool] = []any{earlier, c.Content()}
		} else {
			written[c.Tool] = c.Content()
		}
	}
	return written
}

// stateHandoffs gives the trace a handoff for each pass.
func (e *Evidence) stateHandoffs() {
	byEvent := map[int]*trace.Delivery{}
	opened := map[int]*trace.Handoff{}
	for _, d := range e.Trace.Deliveries {
		byEvent[d.RepliedAt] = d
	}
	for _, pass := range e.Passes {
		pass.handoff = handoffOf(pass, byEvent[pass.Sent])
		opened[pass.Given] = pass.handoff
		e.Trace.Handoffs = append(e.Trace.Handoffs, pass.handoff)
	}
	current := map[string]*trace.Handoff{}
	for _, d := range e.Trace.Deliveries {
		if h := opened[d.GivenAt]; h != nil {
			// A model knows nothing but its input, so what it saw in earlier work is no source now.
			d.Forgets = current[d.Agent] != nil
			current[d.Agent] = h
		}
		current[d.Agent].Receiver = append(current[d.Agent].Receiver, d)
	}
}

// handoffOf returns a pass as a handoff with no receiver yet. sender is the delivery that led to it.
func handoffOf(pass *Pass, sender *trace.Delivery) *trace.Handoff {
	h := &trace.Handoff{From: pass.From, To: pass.To, Supplied: true, Transcript: &trace.Transcript{}}
	if pass.first == nil {
		return h
	}
	// An example in the receiver's own prompt is nothing that it was handed.
	said := slices.DeleteFunc(slices.Clone(pass.first.Input), func(m chat.Message) bool { return m.Role == chat.System })
	h.Content = map[string]any{project.Transcript: chat.Transcript(said)}
	switch from := pass.first.sender; {
	case from == nil:
		h.From = ""
	case from.calls == nil:
		// The sender's last words were an answer too. As a copy is the sender here, they are still judged as one.
		h.Sender, h.Supplied = new(*sender), false
	default:
		h.Sender, h.Supplied = sender, false
		h.Transcript.Written = []any{sender.Reply}
	}
	return h
}
