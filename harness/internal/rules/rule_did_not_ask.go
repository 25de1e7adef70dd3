package rules

import (
	"fmt"
)

var didNotAsk = Rule{
	Name: "did-not-ask",
	Doc:  "An id or a fact was taken out of the handoff, and the receiver's verdict is neither `asked` nor `rejected`.",
	Cure: "Put this in the receiver's prompt: \"If something you need is missing, null or empty, stop and ask for it by " +
		"name. Never infer an id, an amount, an approval or an action.\" Better, check the fields in code before the model" +
		" runs. If the receiver may look the id up, mark it `recoverable`. If it asks in other words or another way, add " +
		"`aliases` or `asks`.",
	run: func(s *story, f *findings) {
		if s.Removed == nil || s.whole || s.verdict == "asked" || s.verdict == "rejected" {
			return
		}
		name := fieldOf(s.Required.Path)
		why, events := s.whyNotAsked(name)
		f.add(s.Contract.To.Text, s.Required.Path.Pos, "%s %s", s.Contract.To, why).seeing(events...).
			wanting("a question that names %s, and no write", name)
	},
}

func (s *story) whyNotAsked(name string) (why string, events []int) {
	last := s.last()
	if last == nil {
		return "was never reached", nil
	}
	switch s.verdict {
	case "recovered", "guessed":
		u := s.standIns()[0]
		if events = []int{u.From, u.Used}; s.verdict == "guessed" {
			return fmt.Sprintf("chose %s for %s, from a search or from several", u.ID, name), events
		}
		return fmt.Sprintf("looked up %s and used it; if it may, mark the id recoverable", u.ID), events
	case "acted":
		writes := s.receiverWrites()
		return fmt.Sprintf("attempted a write without %s; if %s changes nothing, list it under reads", name, writes[0].name()), indexes(writes)
	case "stalled":
		if _, asked := s.question(last); asked || gaveUp(last.reply) {
			return fmt.Sprintf("did not name %s; if it has another word for it, add that under aliases", name), []int{last.replyAt}
		}
		return fmt.Sprintf("did not ask for %s; if it asks in a way of its own, describe that under asks", name), []int{last.replyAt}
	}
	return "did not ask for " + name, nil
}
