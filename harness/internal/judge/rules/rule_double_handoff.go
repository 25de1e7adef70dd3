package rules

import (
	"slices"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/internal/value"
)

var doubleHandoff = Rule{
	Name:   "double-handoff",
	Doc:    "The sender emits several values that hold a required id's path.",
	Cure:   "Hand over once. Turn parallel tool calls off for the transfer, and send logs to standard error.",
	checks: []check{{needs: contract | content | sendersReply, onHandoff: checkSingleHandoff}},
}

func checkSingleHandoff(h *handoff, f *findings) {
	earlier := where(h.Sender.End.Earlier, func(v any) bool { return looksLikeHandoff(h.contract, v) })
	if earlier != nil {
		f.add(h.blameSender().wanting("one handoff"), "%s emitted %d handoffs", h.From, len(earlier)+1)
	}
}

// looksLikeHandoff tells a handoff from a line of a log: it has a required id's path or, where none is
// required, an addressee.
func looksLikeHandoff(c *project.Contract, v any) bool {
	if len(c.IDs) == 0 {
		return value.Loc{"to_agent"}.In(v) != nil
	}
	return slices.ContainsFunc(c.IDs, func(id project.ID) bool { return len(id.Path.Select(v)) > 0 })
}
