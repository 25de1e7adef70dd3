package watch

import (
	"slices"

	"example.com/baton/harness/internal/chat"
	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/trace"
)

// Trace returns the run as the trace that separate agents would have left, and the contract's handoff
// within it. The sender's reply, and what the receiver is given, is that handoff. Call it once, after
// the app has ended.
func (w *Watcher) Trace() (*trace.Trace, *trace.Handoff) {
	w.mu.Lock()
	defer w.mu.Unlock()
	b := w.build()
	t := trace.New(b.events)
	t.SharedProgram = true
	t.Output = &trace.Output{Value: b.output, LastAnswer: w.lastAnswer()}
	own := w.contractHandoff(t)
	for _, turn := range w.turns {
		switch {
		case turn == w.handoff:
			t.Handoffs = append(t.Handoffs, own)
		case turn.from != "":
			t.Handoffs = append(t.Handoffs, otherHandoff(t, turn, b.givenAt[turn]))
		}
	}
	if w.handoff == nil {
		t.Handoffs = append(t.Handoffs, own)
	}
	return t, own
}

// contractHandoff returns the handoff that the contract is about. It has no content if it never took place.
func (w *Watcher) contractHandoff(t *trace.Trace) *trace.Handoff {
	h := &trace.Handoff{From: w.Contract.From.Text, To: w.Contract.To.Text, Transcript: &trace.Transcript{}}
	h.Sender = t.DeliveriesTo(h.From)[0]
	h.Content = h.Sender.Reply
	if w.handoff != nil {
		h.Receiver = t.DeliveriesTo(h.To)
		h.Transcript = &trace.Transcript{Written: w.wrote(w.handoff), HadTools: w.hadTools(), PassedOn: w.passedOn()}
	}
	if w.Remove.Values == nil {
		return h
	}
	h.Probe = trace.Probe{Kind: trace.RemoveID, Path: w.Remove.Path, FoundNothing: len(w.Remove.From) == 0}
	if !h.Probe.FoundNothing {
		h.Probe.Whole = h.Content
		h.Probe.Removed = new(w.Remove)
		h.Content = w.handoffOf(w.handoff.request.Messages)
		h.Supplied = true
	}
	return h
}

// otherHandoff returns a handoff that no contract is about. givenAt is the event that shows what was new
// to its receiver.
func otherHandoff(t *trace.Trace, first *turn, givenAt int) *trace.Handoff {
	h := &trace.Handoff{
		From: first.from, To: first.agent, Supplied: true, Transcript: &trace.Transcript{},
		Content: map[string]any{project.Transcript: transcript(first.request.Messages)},
	}
	for _, d := range t.DeliveriesTo(h.To) {
		if d.GivenAt == givenAt {
			h.Receiver = append(h.Receiver, d)
		}
	}
	return h
}

// passedOn reports whether the receiver's last turn gave the conversation to another agent.
func (w *Watcher) passedOn() bool {
	return slices.ContainsFunc(w.latest[w.Contract.To.Text].calls, (*toolCall).transfers)
}

// lastAnswer returns the text with which the last of the agents ended, or nil if it ended in a tool call.
func (w *Watcher) lastAnswer() any {
	if w.last == nil || w.last.response == nil || len(w.last.calls) > 0 {
		return nil
	}
	return chat.Message{Text: spoken(w.last.response.Text())}.Content()
}
