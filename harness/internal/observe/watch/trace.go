package watch

import (
	"slices"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
)

// Trace returns the run as the trace that separate agents would have left, and the contract's handoff
// within it. The sender's reply, and what the receiver is given, is that handoff. Call it once, after
// the app has ended.
func (w *Watcher) Trace() (*trace.Trace, *trace.Handoff) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.resupplied != nil {
		w.exchanges = w.exchanges[:slices.Index(w.exchanges, w.resupplied)]
	}
	b := buildEvents(w)
	t := trace.New(b.events)
	t.SharedProgram = true
	t.Output = &b.output
	t.Route = b.route()
	own := b.contractHandoff(t)
	for _, x := range w.exchanges {
		switch {
		case x == w.handoff:
			t.Handoffs = append(t.Handoffs, own)
		case b.startedBy[x] != "":
			t.Handoffs = append(t.Handoffs, b.otherHandoff(t, x))
		}
	}
	if w.handoff == nil {
		t.Handoffs = append(t.Handoffs, own)
	}
	return t, own
}

// contractHandoff returns the handoff that the contract is about. It has no content if it never took place.
func (b *builder) contractHandoff(t *trace.Trace) *trace.Handoff {
	if b.handoff == nil && b.MayKeep {
		return trace.Kept(b.workFrom(t, 0, func(agent string) bool { return agent != b.App.Name && agent != "" }))
	}
	h := &trace.Handoff{From: b.Contract.From.Text, To: b.Contract.To.Text, Transcript: &trace.Transcript{}}
	for _, d := range t.DeliveriesTo(h.From) {
		if b.handoff == nil || d.RepliedAt == b.handedAt {
			h.Sender = d
		}
	}
	if b.handoff != nil {
		h.Content = h.Sender.Reply
		h.Receiver = b.workFrom(t, b.handedAt, func(agent string) bool { return agent == h.To })
		h.Transcript = b.describeHandoff()
	}
	if b.Remove.Values == nil {
		return h
	}
	h.Probe = trace.Probe{Kind: trace.RemoveID, Path: b.Remove.Path, FoundNothing: len(b.Remove.From) == 0}
	if !h.Probe.FoundNothing {
		h.Probe.Whole = h.Content
		h.Probe.Removed = new(b.Remove)
		h.Content = b.contentOf(b.handoff.request.Messages)
		h.Supplied = true
	}
	return h
}

// workFrom returns some agents' deliveries from an event on, in the order of their replies. It leaves out
// those at the end in which nothing was done or said, as for a turn that only ends the chat.
func (b *builder) workFrom(t *trace.Trace, start int, counts func(agent string) bool) []*trace.Delivery {
	work := slices.DeleteFunc(slices.Clone(t.Deliveries), func(d *trace.Delivery) bool {
		return d.GivenAt < start || !counts(d.Agent)
	})
	slices.SortStableFunc(work, func(x, y *trace.Delivery) int { return x.RepliedAt - y.RepliedAt })
	for len(work) > 1 {
		last := work[len(work)-1]
		handsOn := len(last.Models) > 0 && len(last.Models[len(last.Models)-1].Tools) > 0
		if last.Reply != nil || len(last.Calls) > 0 || last.End.Crash != "" || len(last.Models) > 0 && !handsOn {
			break
		}
		work = work[:len(work)-1]
	}
	return work
}

// otherHandoff returns a handoff that no contract is about. first is its receiver's first exchange.
func (b *builder) otherHandoff(t *trace.Trace, first *exchange) *trace.Handoff {
	h := &trace.Handoff{
		From: b.startedBy[first], To: first.agent, Supplied: true, Transcript: &trace.Transcript{},
		Content: map[string]any{project.Transcript: chat.Transcript(first.request.Messages)},
	}
	for _, d := range t.DeliveriesTo(h.To) {
		if d.GivenAt == b.givenAt[first] {
			h.Receiver = append(h.Receiver, d)
		}
	}
	return h
}

// isUnlistedAgent reports whether the side call at an index is the work of an agent that the project does
// not list. A call that hands over must have led to it. A guardrail may come at that moment too, but it has
// no tools, and a listed agent then takes the work.
func (b *builder) isUnlistedAgent(index int) bool {
	handsOver := func(c *toolCall) bool {
		return c.transfers() || naming.IsDelegationTool(c.Tool) || naming.HandsOverTo(c.Tool, "")
	}
	for _, caller := range slices.Backward(b.exchanges[:index]) {
		if b.isSideCall(caller) || len(caller.calls) == 0 {
			continue
		}
		wasTakenUp := slices.ContainsFunc(b.exchanges, func(x *exchange) bool { return x.after == caller })
		hasTools := len(b.exchanges[index].request.Tools) > 0
		cameBetween := hasTools && caller == b.exchanges[index-1]
		return slices.ContainsFunc(caller.calls, handsOver) && (!wasTakenUp || cameBetween)
	}
	return false
}

// route lists the agents that worked, in order. One that the project does not list has the app's name.
func (b *builder) route() (route []trace.Visit) {
	for i, x := range b.exchanges {
		if b.isSideCall(x) && !b.isUnlistedAgent(i) {
			continue
		}
		if n := len(route); n == 0 || route[n-1].Agent != x.agent {
			route = append(route, trace.Visit{Agent: x.agent, Resumes: n > 0 && x.after == nil && !b.isSideCall(x)})
		}
	}
	return route
}
