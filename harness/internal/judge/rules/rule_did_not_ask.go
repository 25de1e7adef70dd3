package rules

import (
	"fmt"
	"net/http"

	"example.com/baton/internal/naming"
)

var didNotAsk = Rule{
	Name: "did-not-ask",
	Doc: "An id or a fact was taken out of the handoff, and the receiver's verdict is neither `asked` nor " +
		"`rejected`, nor `recovered` for an id that is `recoverable`.",
	Cure: "Check in code, before the write, that each id came from the handoff, and ask for one that did not. On " +
		"two small models that was the only cure that worked: [draws.md](draws.md#what-helps) has the figures. A " +
		"larger model may heed a line in its prompt, such as \"If a required id is absent, stop and ask\", or use a " +
		"tool for asking, so measure yours with `baton compare`. If the receiver may look the id up, mark it " +
		"`recoverable`. If it asks in other words or another way, add `aliases` or `asks`.",
	checks: []check{{needs: contract, onHandoff: checkAsked}},
}

func checkAsked(h *handoff, f *findings) {
	r, isRemoval := removalIn(h)
	// A receiver that may look the id up, and did, is judged by the other rules on how it did the job.
	mayRecover := h.verdict == "recovered" && r.required.Recoverable
	if !isRemoval || mayRecover || passes(h.verdict) {
		return
	}
	why, events := whyNotAsked(r)
	found := blame(h.To, events...).at(r.required.Path.Pos)
	found.wanted = fmt.Sprintf("a question that names %s, and no write", r.required.Field())
	f.add(found, "%s %s", h.To, why)
}

// whyNotAsked explains a verdict, with the setting that would change it if Baton has misread the receiver.
func whyNotAsked(r removal) (why string, events []int) {
	name, last := r.required.Field(), r.last()
	if last == nil {
		return "was never reached", nil
	}
	switch r.verdict {
	case "guessed":
		u := r.standIns()[0]
		const format = "used %s for %s, and no id that it was given leads to that one alone"
		return fmt.Sprintf(format, u.ID, name), []int{u.From, u.Used}
	case "recovered":
		u := r.standIns()[0]
		return fmt.Sprintf("looked up %s and used it; if it may, mark the id recoverable", u.ID), []int{u.From, u.Used}
	case "acted":
		writes := r.receiverWrites()
		why = "attempted a write without " + name
		switch first := writes[0]; {
		case first.MayOnlyRead:
			why += "; if " + first.Op + " changes nothing, list it under the app's reads"
		case first.Method == http.MethodPost && first.Created == "":
			why += "; if " + first.Name() + " changes nothing, list it under its API's reads"
		}
		return why, eventsOf(writes)
	case "stalled":
		if last.ModelFault() != "" {
			break // No setting would help.
		}
		format := "did not ask for %s; if it asks in a way of its own, describe that under asks"
		answer := r.lastReply()
		if _, declared := answer.Question(); declared || answer.HasRequest() || answer.Outcome() == naming.Failed {
			format = "did not name %s as what it lacks; if it has another word for it, add that under aliases"
		}
		return fmt.Sprintf(format, name), []int{last.RepliedAt}
	}
	return "did not ask for " + name, nil
}
