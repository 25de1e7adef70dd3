package rules

import "fmt"

var needlessQuestion = Rule{
	Name: "needless-question",
	Doc: "The receiver asks for a required id that the handoff holds. That is checked in removal cases too, so " +
		"one canned question for every id cannot pass them all.",
	Cure: "Show the receiver where the handoff keeps each id, and tell it to ask only for what is absent, null or " +
		"empty.",
	checks: []check{{needs: calls | contract, onHandoff: checkAsksForHeldIDs}},
}

func checkAsksForHeldIDs(h *handoff, f *findings) {
	last := h.last()
	if last == nil || last.End.Crash != "" || h.has&finalReply == 0 && h.Probe.Removed == nil {
		return
	}
	r, isRemoval := removalIn(h)
	for _, id := range h.contract.IDs {
		held := id.ValuesIn(h.Content)
		// Two ids may go by one name, and a question for the removed one then seems to ask for both.
		isRemovedName := isRemoval && idTopic(id).NamedIn(r.required.Field())
		if len(held) > 0 && !isRemovedName && asksNeedlessly(h, idTopic(id), held...) {
			f.add(finding{
				agent: h.To, pos: id.Path.Pos, events: []int{last.RepliedAt},
				message: fmt.Sprintf("%s asks for %s, which the handoff holds", h.To, id.Path),
			})
		}
	}
}
