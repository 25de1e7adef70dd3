package rules

import (
	"slices"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/judge/snapshot"
	"example.com/baton/harness/internal/prose/reply"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
)

// goldenCalls returns the calls that the handoff's golden covers.
func (h *handoff) goldenCalls() []trace.CallAt {
	if h.terms.ReceiverOnly {
		return h.receiverCalls()
	}
	return h.whole.trace.Calls
}

// goldenTurns returns the events of the user's turns. A probe may add or repeat some, so it has none to compare.
func (h *handoff) goldenTurns() (turns []int) {
	for at, event := range h.whole.trace.Events {
		if event.Turn > 0 && h.Probe.Kind == trace.NoProbe {
			turns = append(turns, at)
		}
	}
	return turns
}

func (h *handoff) comparer() snapshot.Comparer {
	contracts := slices.Clone(h.terms.Contracts)
	if h.terms.Varies != nil {
		contracts = append(contracts, h.terms.Varies)
	}
	return snapshot.Comparer{Contract: project.Merge(contracts...), Analysis: h.whole.ids, Calls: h.goldenCalls()}
}

// snapshot returns the handoff and what came of it as a golden holds them, with no secret.
func (h *handoff) snapshot() *snapshot.Snapshot {
	hide := h.whole.redactor()
	s := &snapshot.Snapshot{
		Handoff: h.goldenHandoff(hide),
		Writes:  snapshot.WritesOf(h.goldenCalls(), h.goldenTurns(), h.comparer().Contract, hide),
		Clock:   new(h.whole.clock()),
	}
	if h.has&finalReply == 0 {
		return s
	}
	s.Reply = &snapshot.Reply{Outcome: outcomeOf(h)}
	if answer := h.last().Reply; !reply.IsPlain(answer) {
		s.Reply.Fields = hide.Value(answer)
	}
	if output := h.whole.trace.Output; output != nil {
		noteOutput(s.Reply, output)
	}
	return s
}

// outcomeOf sums up how the receiver ended. Its words never count, since a model words each answer anew.
func outcomeOf(h *handoff) naming.Outcome {
	r := h.lastReply()
	_, isQuestion := r.Question()
	switch {
	case isQuestion || h.expect.Asks.Text != "":
		return naming.Asked
	case r.Outcome() != "":
		return r.Outcome()
	case wroteInVain(h):
		return naming.Failed
	}
	return naming.Done
}

// noteOutput says whether the models' answers reached the user: the last, and which earlier ones did not.
func noteOutput(r *snapshot.Reply, output *trace.Output) {
	for i, turn := range output.Turns {
		if turn.SkippedModels {
			r.TurnsWithoutModel = append(r.TurnsWithoutModel, i+1)
		}
		if turn.ModelsAnswer == nil {
			continue
		}
		reached := reachedUser(output, i)
		r.ReachedOutput = &reached
		if !reached {
			r.UnshownTurns = append(r.UnshownTurns, i+1)
		}
	}
	if r.ReachedOutput != nil && !*r.ReachedOutput { // That says it of the last answer already.
		r.UnshownTurns = r.UnshownTurns[:len(r.UnshownTurns)-1]
	}
}
