package rules

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

var inventedValue = Rule{
	Name: "invented-value",
	Doc: "An amount of money in the prose of a write, a handoff or a reply cannot be worked out from what the agent " +
		"was given or read, its prompt, its tools' descriptions and `knows`. Any equal number is a source, and 4900 " +
		"in a field of cents is one for $49.00. So is a sum, a difference, a product or a percentage of such " +
		"numbers, and the sum of a list or of its items that share a field's value. Fields are checked only where " +
		"`sourced` names them: such a value, be it an amount, an approval or a completed action, must have " +
		"been copied.",
	Cure: "Have code copy the value from the tool's result. Tell the model to ask for an amount or an approval " +
		"that it lacks, and to report as done only what a tool has confirmed. List a fixed price or fee under " +
		"the agent's `knows`.",
	checks: []check{
		{needs: calls, onTrace: checkAmountsInProse},
		{needs: namedCalls, onHandoff: checkSourcedFields},
	},
}

func checkAmountsInProse(e *evidence, f *findings) {
	for _, amount := range e.ids.InventedAmounts() {
		found := blame(amount.Agent, amount.At).about(amount.Text)
		found.wanted = fmt.Sprintf(
			"an amount that has a source; if it is a constant, add this to the agent: knows: [%q]", amount.Text)
		f.add(found, "%s writes %s, but nothing that it was shown gives that amount",
			cmp.Or(amount.Agent, "the app"), amount.Text)
	}
}

func checkSourcedFields(h *handoff, f *findings) {
	for _, sourced := range h.contract.Sourced {
		check := func(agent string, at int, matches []value.Match) {
			for _, m := range matches {
				if why := whyUnsourced(h.whole, sourced, agent, at, m); why != "" {
					f.add(blame(agent, at).at(sourced.Pos).about(value.Text(m.Value)),
						"%s gives %s as %s, but %s", agent, m.At, value.Short(m.Value), why)
				}
			}
		}
		if h.has&content != 0 && h.has&sendersReply != 0 {
			check(h.From, h.Sender.RepliedAt, sourced.Handoff.Select(h.Content))
		}
		for _, d := range h.Receiver {
			check(h.To, d.RepliedAt, sourced.Reply.Select(d.Reply))
		}
		for _, c := range callsTo(sourced.Op, h.goldenCalls()) {
			if c.Fault != trace.Invalid {
				check(c.Agent, c.At, requestField(c, sourced.Field))
			}
		}
	}
}

// whyUnsourced says what a value lacks, or returns "". False, zero and blanks claim nothing.
func whyUnsourced(e *evidence, sourced project.Sourced, agent string, at int, m value.Match) string {
	if value.Blank(m.Value) || m.Value == false || value.Text(m.Value) == "0" {
		return ""
	}
	if sourced.Done.Text != "" {
		if succeededBefore(callsTo(sourced.Done, e.everyCall()), at) {
			return ""
		}
		return "no call to " + sourced.Done.Text + " had succeeded"
	}
	// Any field may be true, so a flag must come from one of its own name.
	isFlag, field := m.Value == true, sourced.Like
	if isFlag {
		field = cmp.Or(field, m.At.Field())
	}
	shown := e.ids.Memories.Shown(agent, at)
	if field != "" {
		shown = value.Named(shown, field)
	}
	switch {
	case isFlag && slices.ContainsFunc(shown, func(v any) bool { return affirms(field, v) }):
		return ""
	case !isFlag && value.Contains(shown, m.Value):
		return ""
	case field != "":
		return "no " + field + " that it was shown says so"
	}
	return "nothing that it was shown says so"
}
