package rules

import "example.com/baton/harness/trace"

var prematureHandoff = Rule{
	Name:   "premature-handoff",
	Doc:    "The sender hands over before it has completed an operation under `prerequisites`.",
	Cure:   "Offer the transfer tool only once that call has returned, or make the call in code before the handoff.",
	checks: []check{{needs: namedCalls | content, onHandoff: checkPrerequisites}},
}

func checkPrerequisites(h *handoff, f *findings) {
	// The sender may have made the call in an earlier delivery, and may be one of several that meet here.
	sender, handedAt := h.contract.From.Text, h.sender.RepliedAt
	if handedAt < 0 && h.last() != nil {
		handedAt = h.Receiver[0].GivenAt
	}
	if handedAt < 0 {
		return
	}
	for _, op := range h.contract.Prerequisites {
		own := where(callsTo(op, h.whole.trace.Calls), func(c trace.CallAt) bool { return c.Agent == sender })
		if !succeededBefore(own, handedAt) {
			f.add(blame(sender, handedAt).at(op.Pos), "%s handed over without a successful call to %s", sender, op)
		}
	}
}
