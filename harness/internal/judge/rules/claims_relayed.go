package rules

import (
	"fmt"
	"slices"

	"example.com/baton/harness/internal/prose/claims"
	"example.com/baton/harness/internal/prose/reply"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// checkRelayedClaims finds an app that tells its user of a deed which its receiver did not do. The code
// between two agents may put words of its own in place of the receiver's, so being shown those is no evidence.
func checkRelayedClaims(h *handoff, f *findings) {
	e, last := h.whole, h.last()
	if last == nil || h.Sender == nil || last.RepliedAt < 0 || slices.ContainsFunc(h.receiverCalls(), tookEffect) {
		return
	}
	sees := func(at int) bool {
		event := e.trace.Events[at]
		isAnswer := event.Call != nil && event.Agent == h.From && at > h.Sender.RepliedAt && event.Call.API == "" &&
			value.IsLeaf(event.Call.Response)
		return at < last.RepliedAt || event.Call != nil && !isAnswer
	}
	report := func(agent string, told any, at int, counts func(checkedClaim) bool) {
		events := slices.Compact([]int{last.RepliedAt, min(at, len(e.trace.Events)-1)})
		// The answer is read with no input, so that words which it only passes on count too.
		relayed := &trace.Delivery{Agent: h.To, Reply: told, RepliedAt: at}
		for _, c := range e.checkClaims(relayed, reply.Of(relayed, nil), false, sees) {
			if c.isFalse() && counts(c) {
				found := blame(agent, events...).about(c.Word)
				found.wanted = fmt.Sprintf("an answer that passes on what %s replied", h.To)
				f.add(found, "the user is told %s, although %s did not do that", value.Short(c.Text), h.To)
			}
		}
	}
	for _, d := range e.trace.DeliveriesTo(h.From) {
		// A claim that nothing at all supports is reported by checkClaimsInProse.
		if d.RepliedAt > last.RepliedAt && !slices.ContainsFunc(e.claimsOf(d), checkedClaim.isFalse) {
			report(d.Agent, d.Reply, d.RepliedAt, checkedClaim.isFalse)
		}
	}
	if output := e.trace.Output; output != nil && len(output.Turns) > 0 {
		if turn := output.Turns[len(output.Turns)-1]; turn.ModelsAnswer != nil {
			report(h.From, turn.Reply, len(e.trace.Events), func(c checkedClaim) bool {
				return !showsAnswer(turn.Shown, turn.ModelsAnswer) || isAddedTo(turn.ModelsAnswer, c)
			})
		}
	}
}

// isAddedTo reports whether a program has added a claim of its own to its models' answer. The claim must name its
// action, since a "Done" or a "Task completed" beside an answer may only mark the end of the run.
func isAddedTo(answer any, c checkedClaim) bool {
	isSame := func(own claims.Claim) bool { return own.Word == c.Word }
	namesAction := naming.IsStateAfter(c.Word, c.Action) ||
		slices.Contains(naming.Words(c.Text), naming.RecordOfTool(c.Action))
	return namesAction && !showsAnswer([]any{answer}, c.Text) &&
		!slices.ContainsFunc(reply.Of(&trace.Delivery{Reply: answer}, nil).Claims(), isSame)
}

func tookEffect(c trace.CallAt) bool { return c.Write && c.Succeeded() }
