package session

import (
	"slices"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/trace"
)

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
	isPrompt := func(m chat.Message) bool { return m.Role == chat.System }
	said := slices.DeleteFunc(slices.Clone(pass.first.Input), isPrompt)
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
		h.Transcript.Delegation = from.delegation()
	}
	return h
}
