package rules

import (
	"slices"
	"strings"

	"example.com/baton/internal/value"
)

var missingID = Rule{
	Name: "missing-id",
	Doc:  "A required id is absent, null or empty in the handoff.",
	Cure: "Fill the field by code, from the tool result that held the id, and make it required in the handoff's schema. An " +
		"id that stands only in a summary is not handed over.",
	blind: true,
	run: func(s *story, f *findings) {
		if !s.handed() {
			return
		}
		for _, id := range s.Contract.IDs {
			if !s.watched && lacks(id.Path, s.handoff) || s.watched && s.neverCrossed(id) && len(s.undelivered(id)) == 0 {
				f.add(s.sent.agent, id.Path.Pos, "%s left %s out of the handoff", s.sent.agent, id.Path).seeing(s.sent.replyAt)
			}
		}
	},
}

// lacks reports whether an id is missing from a handoff, or from one item of a list on the way to it.
func lacks(path value.Path, handoff any) bool {
	matches := path.Select(handoff)
	if i := strings.LastIndex(path.String(), "[*]."); i >= 0 {
		if list, err := value.ParsePath(path.String()[:i+len("[*]")]); err == nil && len(list.Select(handoff)) > len(matches) {
			return true
		}
	}
	return len(matches) == 0 || slices.ContainsFunc(matches, func(m value.Match) bool {
		list, _ := m.Value.([]any)
		return value.Blank(m.Value) || value.TypeOf(m.Value) == "boolean" || slices.ContainsFunc(list, value.Blank)
	})
}
