package watch

import (
	"slices"

	"example.com/baton/harness/internal/observe/transcript"
	"example.com/baton/harness/trace"
)

// Trace returns the run so far as the trace that separate agents would have left, and the contract's handoff
// within it.
func (w *Watcher) Trace() (*trace.Trace, *trace.Handoff) {
	w.mu.Lock()
	defer w.mu.Unlock()
	reading := w.reader.ReadLive(transcript.Journal{
		Events: w.Log.Events(), Entry: w.Contract.From.Text, MayRefuse: w.MayKeep, Until: w.end,
	})
	t := reading.Trace
	t.Route = reading.Route(func(x *transcript.Exchange) string { return x.Agent })
	t.Handoffs = nil
	var own *trace.Handoff
	for _, pass := range reading.Passes {
		switch {
		case pass.First == nil || pass.Sent < 0:
		case pass.First == w.handoff:
			own = w.contractHandoff(reading, pass)
			t.Handoffs = append(t.Handoffs, own)
		case !pass.FollowsAnswer:
			t.Handoffs = append(t.Handoffs, pass.Handoff)
		}
	}
	t.Handoffs = append(t.Handoffs, reading.Returns...)
	if own == nil {
		own = w.missingHandoff(t)
		t.Handoffs = append(t.Handoffs, own)
	}
	return t, own
}

// contractHandoff completes the handoff that the contract is about. Its receiver's work is all from then on.
func (w *Watcher) contractHandoff(reading *transcript.Reading, pass *transcript.Pass) *trace.Handoff {
	h := pass.Handoff
	received := madeBy(h.To, reading.Turns[slices.Index(reading.Turns, w.handoff):])
	h.Content = w.contentOf(w.handed, h.Delegation)
	h.Receiver = workFrom(reading.Trace, h.Receiver[0].GivenAt, func(agent string) bool { return agent == h.To })
	h.Tools = signaturesOf(w.handoff.Request)
	h.HadTools = w.reader.Tools.NeedsItsTools(received)
	h.PassedOn = slices.ContainsFunc(received[len(received)-1].Calls, (*transcript.Call).Transfers)
	h.Probe = w.probe()
	if h.Probe.Removed != nil {
		h.Probe.Whole = h.Content
		h.Content = w.contentOf(w.handoff.Request.Messages, h.Delegation)
		h.Supplied = true
	}
	return h
}

// missingHandoff stands for the contract's handoff in a run in which it never took place.
func (w *Watcher) missingHandoff(t *trace.Trace) *trace.Handoff {
	if w.MayKeep {
		return trace.Kept(workFrom(t, 0, func(agent string) bool { return agent != w.App.Name && agent != "" }))
	}
	h := &trace.Handoff{
		From: w.Contract.From.Text, To: w.Contract.To.Text, IsTranscript: true, Probe: w.probe(),
		Written: []any{}, Unchecked: true,
	}
	for _, d := range t.DeliveriesTo(h.From) {
		h.Sender = d
	}
	return h
}

func (w *Watcher) probe() (probe trace.Probe) {
	if w.Remove.Values != nil {
		probe = trace.Probe{Kind: trace.RemoveID, Path: w.Remove.Path, FoundNothing: len(w.Remove.From) == 0}
	}
	if len(w.Remove.From) > 0 {
		probe.Removed = new(w.Remove)
	}
	return probe
}

// workFrom returns some agents' deliveries from an event on, in the order of their replies. It leaves out
// those at the end in which nothing was done or said, as for a turn that only ends the chat.
func workFrom(t *trace.Trace, start int, counts func(agent string) bool) []*trace.Delivery {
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
