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
	Doc: "A handoff's `to_agent` is not the contract's receiver, in any spelling. In a workflow, a reply names a " +
		"role that is not among its `next`, or names none where there is a choice.",
	Cure: "Give the sender a closed list of colleagues, such as an enum in its tool's schema. Name agents in " +
		"`baton.yaml` as they name each other.",
	checks: []check{
		{needs: contract | content, onHandoff: checkAddressee},
		{needs: step, onHandoff: checkNextRole},
	},
}

func checkAddressee(h *handoff, f *findings) {
	target := value.Loc{"to_agent"}.In(h.Content)
	names := value.Texts(target)
	isOther := func(name string) bool { return !naming.IsSameAgent(name, h.To) }
	if value.Blank(target) || len(names) > 0 && !slices.ContainsFunc(names, isOther) {
		return
	}
	f.add(h.blameSender().at(h.contract.To.Pos).about(value.Text(target)).wanting("a handoff to %s", h.To),
		"%s hands over to %s", h.From, value.Short(target))
}

func checkNextRole(h *handoff, f *findings) {
	if !h.Step.Finished || h.Step.Next != nil || h.last() == nil || value.Blank(h.last().Reply) {
		return
	}
	var allowed []string
	for _, next := range h.role().Next {
		allowed = append(allowed, next.To.Text)
	}
	f.add(h.blameRole().wanting("a to_agent that is one of %s", strings.Join(allowed, ", ")),
		"%s hands over to %s", h.To, cmp.Or(strings.Join(h.Step.Named, " and "), "nobody"))
}
