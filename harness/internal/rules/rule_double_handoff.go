package rules

import (
	"slices"

	"example.com/baton/harness/internal/project"
	"example.com/baton/internal/value"
)

var doubleHandoff = Rule{
	Name: "double-handoff",
	Doc:  "The sender emits several values that hold a required id's path.",
	Cure: "Hand over once. Turn parallel tool calls off for the transfer, and send logs to standard error.",
	run: func(s *story, f *findings) {
		if !s.handed() {
			return
		}
		count := 1
		for _, earlier := range s.sent.end.Earlier {
			holdsID := slices.ContainsFunc(s.Contract.IDs, func(id project.ID) bool { return len(id.Path.Select(earlier)) > 0 })
			if holdsID || len(s.Contract.IDs) == 0 && (value.Loc{"to_agent"}).In(earlier) != nil {
				count++
			}
		}
		if count > 1 {
			f.add(s.sent.agent, s.Contract.Pos, "%s emitted %d handoffs", s.sent.agent, count).seeing(s.sent.replyAt).wanting("one handoff")
		}
	},
}
