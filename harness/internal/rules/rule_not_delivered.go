package rules

import (
	"slices"

	"example.com/baton/harness/internal/project"
	"example.com/baton/internal/value"
)

var notDelivered = Rule{
	Name: "not-delivered",
	Doc:  "In a watched app, the sender or an agent before it had a required id, and the receiver's first model request does not hold it.",
	Cure: "Look at what the framework passes on: an input filter, a history setting or a task description may drop tool " +
		"results. Put the id in the delegation's own arguments.",
	run: func(s *story, f *findings) {
		if !s.watched || !s.handed() {
			return
		}
		for _, id := range s.Contract.IDs {
			for _, lost := range s.undelivered(id) {
				at := s.memoryOf(s.sent.agent).source(lost, s.sent.replyAt)
				if at < 0 { // It was lost on the way to the sender.
					at = s.memoryOf("").source(lost, s.sent.replyAt)
				}
				holder := s.Events[at].Agent
				f.add(holder, id.Path.Pos, "%s had the %s %s, but it did not reach %s", holder, id.Path, lost, s.Contract.To).about(lost).seeing(at, s.sent.replyAt)
			}
		}
	},
}

// expectedIDs returns the values that the scenario gives for a watched app's id.
func (s *story) expectedIDs(id project.ID) (ids []string) {
	for _, field := range s.Expect.Handoff {
		if field.Path.String() == id.Path.String() {
			scalars(field.Want, func(_ value.Loc, text string, _ bool) { ids = append(ids, text) })
		}
	}
	return ids
}

// neverCrossed reports whether a watched app's receiver lacks an id that the scenario gives.
func (s *story) neverCrossed(id project.ID) bool { return len(s.valuesOf(id)) < len(s.expectedIDs(id)) }

func (s *story) undelivered(id project.ID) []string {
	return slices.DeleteFunc(s.expectedIDs(id), func(want string) bool {
		return slices.Contains(s.valuesOf(id), want) || s.memoryOf("").source(want, s.sent.replyAt) < 0
	})
}
