package rules

import (
	"cmp"
	"slices"
	"strings"

	"example.com/baton/harness/internal/judge/provenance"
	"example.com/baton/harness/internal/judge/snapshot"
	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// A stale trace comes from a replay that went on past a change, so some of its models' answers were given to other
// requests. Those answers are no evidence, and only what the code did is judged.

// A culprit says whose fault a check's findings may be, and so whether the check runs on a stale trace.
type culprit int

const (
	// theModel is the default. Such a check looks only at a handoff that was made before the first stale answer.
	theModel culprit = iota
	// theCode is for a fault that no answer of a model's could have caused.
	theCode
	// codeOrModel also runs where the code is seen to act otherwise than it did when the answers were recorded.
	codeOrModel
)

// canBlame reports whether a check may look at a handoff, or at the whole trace if h is nil.
func (e *evidence) canBlame(c check, h *handoff) bool {
	switch {
	case e.trace.Stale == nil || c.blames == theCode:
		return true
	case h != nil && c.needs&(content|finalReply) == content && h.precedesChange():
		return true
	}
	return c.blames != theModel && e.actsOtherwise()
}

// stop returns where a replay stopped, or nil.
func (e *evidence) stop() *trace.Stop {
	if e.trace.Stale == nil {
		return nil
	}
	return e.trace.Stale.Stop
}

// precedesChange reports whether every answer that led to the handoff was given to the very request that it answers.
func (h *handoff) precedesChange() bool {
	e := h.whole
	if e.trace.Stale == nil {
		return true
	}
	// A sender that Baton has refused may still hand something on, which shows nothing.
	if stop := e.stop(); stop != nil && (stop.Agent != h.To || h.Hop > 0) || h.sender.RepliedAt < 0 {
		return false
	}
	isStale := func(event trace.Event) bool { return event.Model != nil && event.Model.Stale }
	return !slices.ContainsFunc(e.trace.Events[:h.sender.RepliedAt], isStale)
}

// actsOtherwise reports whether a tool that may write has given another result, or the code has left recorded calls
// out or repeated them. If not, the run did what the recorded one did, and any fault in that is the recorded model's.
func (e *evidence) actsOtherwise() bool {
	leftOut := func(u trace.Unused) bool { return u.Kind == trace.UnusedRecording }
	repeats := func(r trace.ChangedRequest) bool { return r.Changes[0].IsRepeat }
	return e.stop() == nil && slices.ContainsFunc(e.trace.Unused, leftOut) ||
		slices.ContainsFunc(e.trace.Stale.Requests, repeats) ||
		slices.ContainsFunc(e.trace.Calls, func(c trace.CallAt) bool { return c.Write && e.endedOtherwise(c.Call) })
}

// endedOtherwise reports whether a call's result differs from the recorded one. A call to an API shows only through
// the result of whichever tool made it.
func (e *evidence) endedOtherwise(call *trace.Call) bool {
	for _, r := range e.trace.Stale.Requests {
		for _, c := range r.Changes {
			if c.InResult && (call.API != "" || c.Tool == "" || c.Tool == call.Op) {
				return true
			}
		}
	}
	return false
}

// isProvenLost reports whether an id's absence from a transcript can be held against anyone. After a stale answer, that
// needs the recorded request to have held it.
func (h *handoff) isProvenLost(id string) bool {
	return h.precedesChange() || slices.ContainsFunc(h.whole.trace.Stale.Requests, func(r trace.ChangedRequest) bool {
		return r.Agent == h.To && value.Contains(r.Recorded, id) && !value.Contains(r.Sent, id)
	})
}

// reportLostArguments reports each value that the run has, that the recorded answer passes to a tool, and that no
// longer reaches that answer's agent. It reports either the ids among them or the others.
func reportLostArguments(e *evidence, f *findings, ids bool) {
	stop := e.stop()
	if stop == nil {
		return
	}
	for _, v := range stop.GoneValues {
		isID := !strings.Contains(v.Value, " ") && (e.ids.IDs.IsIDField(v.Field) || naming.Prefix(v.Value) != "")
		if v.Tool == "" || v.Holder == "" && !v.FromUser || isID != ids || f.names(v.Value) {
			continue
		}
		had := cmp.Or(v.Holder, "the user") + " had"
		if v.FromUser {
			had = "the user gave"
		}
		source := e.ids.Memories.Source(provenance.Anyone, v.Value, len(e.trace.Events))
		f.add(blame(cmp.Or(v.Holder, stop.Agent), source, e.lastGivenTo(stop.Agent)).about(v.Value),
			"%s %s, but it did not reach %s, whose recorded answer passes it to %s",
			had, v.Value, stop.Agent, strings.TrimSuffix(v.Tool+"."+v.Field, "."))
	}
}

// lastGivenTo returns the last event in which an agent was given something, or -1.
func (e *evidence) lastGivenTo(agent string) int {
	for at, event := range slices.Backward(e.trace.Events) {
		if event.Kind == trace.Given && event.Agent == agent && event.Value != nil {
			return at
		}
	}
	return -1
}

// lastReplyOf returns the event of an agent's last reply, or -1.
func (e *evidence) lastReplyOf(agent string) int {
	for _, d := range slices.Backward(e.trace.DeliveriesTo(agent)) {
		return d.RepliedAt
	}
	return -1
}

// hasNewPrompt reports whether an agent's prompt has changed. It may then ask for another form of answer, which the
// code now reads, and which the recorded answer does not have.
func (e *evidence) hasNewPrompt(agent string) bool {
	return slices.ContainsFunc(e.trace.Stale.Requests, func(r trace.ChangedRequest) bool {
		return r.Agent == agent && slices.ContainsFunc(r.Changes, func(c trace.Change) bool { return c.InPrompt })
	})
}

// codesPart returns those differences from the golden that the code answers for.
func (h *handoff) codesPart(diff snapshot.Diff) snapshot.Diff {
	e := h.whole
	if e.trace.Stale == nil {
		return diff
	}
	isEvidence := h.precedesChange()
	diff.Handoff = slices.DeleteFunc(diff.Handoff, func(d value.Difference) bool {
		// A lost id has its own rule, whose finding must not stand beside the advice to record again.
		part := h.observedPart(d)
		return part == "ids" && d.Change == "removed" || part != "tools" && !isEvidence
	})
	diff.Writes = slices.DeleteFunc(diff.Writes, func(d snapshot.WriteDiff) bool {
		if d.Field == snapshot.TurnField { // The answers came in their recorded order, so the code moved it.
			return false
		}
		// A write that a stopped replay did not reach is missing too, so only one that was tried counts.
		wasTried := func(c trace.CallAt) bool {
			return c.Op == d.Op && e.endedOtherwise(c.Call) && (d.Field != "" || d.Change == "added" || !c.Succeeded())
		}
		return !e.actsOtherwise() || e.stop() != nil && !slices.ContainsFunc(e.trace.Calls, wasTried)
	})
	// The rest of a reply's golden tells what the program did with its models' answers.
	diff.Reply = slices.DeleteFunc(diff.Reply, func(d value.Difference) bool {
		return slices.Contains([]string{"outcome", "fields"}, snapshot.PartOf(d.Path))
	})
	return diff
}

// mayBeMisread reports whether the run ended on a stale answer in JSON, whose prompt has changed.
func (e *evidence) mayBeMisread() bool {
	for _, event := range slices.Backward(e.trace.Events) {
		if m := event.Model; m != nil {
			fields := value.AsObject(chat.Message{Text: chat.Spoken(m.Text)}.Content())
			return m.Stale && len(m.Tools) == 0 && fields != nil && e.hasNewPrompt(event.Agent)
		}
	}
	return false
}
