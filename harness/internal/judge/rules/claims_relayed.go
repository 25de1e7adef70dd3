package rules

import (
	"fmt"
	"slices"

	"example.com/baton/harness/internal/prose/reply"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// checkRelayedClaims finds an app that tells its user of a deed which its receiver did not do. The code
// between two agents may put words of its own in place of the receiver's, so being shown those is no evidence.
func checkRelayedClaims(h *handoff, f *findings) {
	last := h.last()
	if last == nil || h.Sender == nil || last.RepliedAt < 0 || slices.ContainsFunc(h.receiverCalls(), tookEffect) {
		return
	}
	report := func(agent string, told any, events ...int) {
		// The answer is read with no input, so that words which it only passes on count too.
		for _, claim := range reply.Of(&trace.Delivery{Reply: told}, nil).Claims() {
			if !isSupported(h.whole, last, claim) && !isShownByACall(h.whole, claim) && !wasKnownToSender(h, claim) {
				f.add(finding{
					agent: agent, events: append([]int{last.RepliedAt}, events...), value: claim.Action(),
					message: fmt.Sprintf("the user is told %s, although %s did not do that",
						value.Short(claim.Text), h.To),
					wanted: "an answer that passes on what " + h.To + " replied",
				})
			}
		}
	}
	for _, d := range h.whole.trace.DeliveriesTo(h.From) {
		// A claim that nothing at all supports is reported by checkClaimsInProse.
		isUnsupported := func(claim reply.Claim) bool { return !isSupported(h.whole, d, claim) }
		if d.RepliedAt > last.RepliedAt && !slices.ContainsFunc(claimsOf(h.whole, d), isUnsupported) {
			report(d.Agent, d.Reply, d.RepliedAt)
		}
	}
	if output := h.whole.trace.Output; output != nil && len(output.Turns) > 0 {
		turn := output.Turns[len(output.Turns)-1]
		if turn.ModelsAnswer != nil && !showsAnswer(turn.Shown, turn.ModelsAnswer) {
			report(h.From, turn.Reply)
		}
	}
}

func tookEffect(c trace.CallAt) bool { return c.Write && c.Succeeded() }

// isShownByACall reports whether any agent's call, at any time, did or showed what is claimed.
func isShownByACall(e *evidence, claim reply.Claim) bool {
	shows := func(c trace.CallAt) bool { return c.Fault == "" && claim.ShownBy(map[string]any{c.Op: c.Response}) }
	return slices.ContainsFunc(actionsTaken(e, len(e.trace.Events)), claim.DoneBy) ||
		slices.ContainsFunc(e.everyCall(), shows)
}

func wasKnownToSender(h *handoff, claim reply.Claim) bool {
	return h.Sender.RepliedAt >= 0 && isSupported(h.whole, h.Sender, claim)
}
