package rules

import (
	"fmt"
	"slices"

	"example.com/baton/harness/internal/config/project"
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
				return !showsAnswer(turn.Shown, turn.ModelsAnswer) || namesJob(h, c) && isAddedTo(turn.ModelsAnswer, c)
			})
		}
	}
}

// namesJob reports whether a claim names an action that the receiver tried, or is expected to take. Other words beside
// an answer, such as "Done" and "Session closed", may only tell of the program itself.
func namesJob(h *handoff, c checkedClaim) bool {
	isExpected := func(want project.ExpectedCall) bool { return want.Op.Text == c.Action }
	return (c.Fault != claims.NotDone || slices.ContainsFunc(h.expect.Calls, isExpected)) &&
		(naming.IsStateAfter(c.Word, c.Action) || c.IsAbout(naming.RecordOfTool(c.Action)))
}

// isAddedTo reports whether a program has added a claim of its own to its models' answer.
func isAddedTo(answer any, c checkedClaim) bool {
	isSame := func(own claims.Claim) bool { return own.Word == c.Word }
	return !showsAnswer([]any{answer}, c.Text) &&
		!slices.ContainsFunc(reply.Of(&trace.Delivery{Reply: answer}, nil).Claims(), isSame)
}

func tookEffect(c trace.CallAt) bool { return c.Write && c.Succeeded() }
