package rules

import (
	"slices"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// factsOf returns the facts of a handoff's contract and of its scenario.
func factsOf(h *handoff) []project.Fact { return slices.Concat(h.contract.Facts, h.expect.Facts) }

func factName(fact project.Fact) string {
	switch {
	case !fact.Path.IsZero():
		return fact.Path.String()
	case !fact.Field.IsZero():
		return fact.Field.String()
	}
	return "/" + fact.Text.String() + "/"
}

// An observation is one time that the sender was shown a fact.
type observation struct {
	value any
	at    int // the call that showed it, or -1 for the sender's input
}

// observations returns each time that the sender was shown a fact before it handed over.
func observations(h *handoff, fact project.Fact) (found []observation) {
	if h.Supplied || h.Sender == nil || fact.From.Text == "" {
		return nil
	}
	var shown []observation
	if fact.From.Text == project.FromInput {
		for _, input := range h.sendersInput() {
			shown = append(shown, observation{input, -1})
		}
	}
	for _, c := range callsTo(fact.From, h.sendersCalls()) {
		// That a local tool failed is only read from its result, which may hold the fact all the same.
		if (c.Succeeded() || c.API == "") && c.At < h.Sender.RepliedAt {
			shown = append(shown, observation{c.Response, c.At})
		}
	}
	for _, o := range shown {
		if text, isText := o.value.(string); isText && !fact.Field.IsZero() {
			o.value = value.Printed(text)
		}
		if !fact.Field.IsZero() {
			o.value, _ = fact.Field.Get(o.value)
		}
		if !value.Blank(o.value) && (fact.Text == nil || matchesText(fact, o.value)) {
			found = append(found, o)
		}
	}
	return found
}

func matchesText(fact project.Fact, v any) bool {
	return slices.ContainsFunc(value.Texts(v), fact.Text.MatchString) ||
		value.IsLeaf(v) && v != nil && fact.Text.MatchString(value.Text(v))
}

// crossed reports whether the handoff holds a fact: as the sender was shown it, if that is known.
func crossed(h *handoff, fact project.Fact, observed []observation) bool {
	place := h.Content
	if !fact.Path.IsZero() {
		place, _ = fact.Path.Get(h.Content)
	}
	switch {
	case value.Blank(place):
		return false
	case fact.Text != nil:
		return place == true || matchesText(fact, place)
	case len(observed) == 0:
		return !fact.Path.IsZero() || len(value.Named(place, fact.Field.Last())) > 0
	}
	return slices.ContainsFunc(observed, func(o observation) bool {
		// Some other field may be true as well, so a flag must stand under its own name.
		if _, isFlag := o.value.(bool); isFlag && fact.Path.IsZero() {
			return value.Contains(value.Named(place, fact.Field.Last()), o.value)
		}
		return value.Contains(place, o.value) || place == true && affirms("", o.value)
	})
}

// checkAskedAgain blames a question for a fact that was given before: on the receiver if the fact
// crossed, and on the sender if it did not.
func checkAskedAgain(h *handoff, f *findings, fact project.Fact) {
	isAsking := func(d *trace.Delivery) bool { return asksNeedlessly(h, d, factTopic(fact)) }
	i := slices.IndexFunc(h.answers(), isAsking)
	if h.Probe.Removed != nil || i < 0 {
		return
	}
	question, observed := h.answers()[i].RepliedAt, observations(h, fact)
	switch {
	case crossed(h, fact, observed):
		f.add(blame(h.To, question).at(fact.Pos), "%s asks for %s, which the handoff holds", h.To, factName(fact))
	case len(observed) > 0:
		f.add(blame(h.From, observed[0].at, question).at(fact.Pos),
			"%s has to ask for %s, which %s had been told and did not pass on", h.To, factName(fact), h.From)
	}
}

// affirms reports whether a field says yes: it is true, a word for that, or names who agreed.
func affirms(field string, v any) bool {
	if naming.NamesApprover(field) {
		return !value.Blank(v) && v != false
	}
	return naming.IsYes(value.Text(v))
}

// granted reports whether there is an approval, and all its places say yes.
func granted(matches []value.Match) bool {
	saysNo := func(m value.Match) bool { return !affirms(m.At.Field(), m.Value) }
	return len(matches) > 0 && !slices.ContainsFunc(matches, saysNo)
}
