package rules

import (
	"fmt"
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
	count := 1
	for _, earlier := range h.Sender.End.Earlier {
		if looksLikeHandoff(h.contract, earlier) {
			count++
		}
	}
	if count > 1 {
		f.add(finding{
			agent: h.From, pos: h.contract.Pos, events: []int{h.Sender.RepliedAt},
			message: fmt.Sprintf("%s emitted %d handoffs", h.From, count),
			wanted:  "one handoff",
		})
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
