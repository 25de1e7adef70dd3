package rules

import (
	"cmp"
	"slices"
	"strings"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

var badRoute = Rule{
	Name: "bad-route",
	Doc: "A handoff's `to_agent` is not the contract's receiver, in any spelling. In a workflow, a reply names a role that" +
		" is not among its `next`, or names none where there is a choice.",
	Cure: "Give the sender a closed list of colleagues, such as an enum in its tool's schema. Name agents in `baton.yaml` " +
		"as they name each other.",
	blind: true,
	run: func(s *story, f *findings) {
		target := value.Loc{"to_agent"}.In(s.handoff)
		if !s.handed() || value.Blank(target) {
			return
		}
		if names := texts(target); len(names) == 0 || slices.ContainsFunc(names, func(name string) bool { return !sameAgent(name, s.Contract.To.Text) }) {
			f.add(s.sent.agent, s.Contract.To.Pos, "%s hands over to %s", s.sent.agent, value.Short(target)).
				about(value.Text(target)).seeing(s.sent.replyAt).wanting("a handoff to %s", s.Contract.To)
		}
	},
	hop: func(h *Hop, f *findings) {
		if !h.Finished || h.Next != nil || value.Blank(h.Reply.Value) {
			return
		}
		var allowed []string
		for _, next := range h.To.Next {
			allowed = append(allowed, next.To.Text)
		}
		f.add(h.To.Name, h.To.Pos, "%s hands over to %s", h.To.Name, cmp.Or(strings.Join(h.Named, " and "), "nobody")).
			wanting("a to_agent that is one of %s", strings.Join(allowed, ", "))
	},
}

// sameAgent takes "Billing Agent" for billing.
func sameAgent(a, b string) bool {
	core := func(name string) string {
		return strings.Join(slices.DeleteFunc(naming.Words(name), func(word string) bool { return word == "agent" }), "")
	}
	return core(a) == core(b)
}
