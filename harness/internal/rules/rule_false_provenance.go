package rules

import (
	"slices"
	"strings"

	"example.com/baton/harness/internal/project"
	"example.com/baton/internal/value"
)

var falseProvenance = Rule{
	Name: "false-provenance",
	Doc: "The handoff's `provenance` credits a fact to someone who never had it: to the user or another agent though the " +
		"sender was not given it, to an API that did not return it, or to an agent of whom the sender's input says " +
		"nothing.",
	Cure: "Record who produced each fact in code, at the moment when it is produced.",
	run: func(s *story, f *findings) {
		credits, _ := s.Contract.Provenance.First(s.handoff)
		byFact, _ := credits.(map[string]any)
		if len(byFact) == 0 || !s.handed() {
			return
		}
		rest := value.Set(s.handoff, s.Contract.Provenance.Select(s.handoff)[0].At, value.Drop)
		for _, fact := range project.Names(byFact) {
			held := named(rest, fact)
			if path, err := value.ParsePath(fact); err == nil && len(held) == 0 {
				held = items(path, rest)
			}
			if who := value.Text(byFact[fact]); len(held) > 0 && !s.couldGive(who, held[0]) {
				f.add(s.sent.agent, s.Contract.Provenance.Pos, "%s credits %s to %s, who never gave it", s.sent.agent, fact, who).about(who).seeing(s.sent.replyAt)
			}
		}
	},
}

// couldGive reports whether the sender may have a fact from someone. It may reword free text, and may
// work anything out itself.
func (s *story) couldGive(who string, fact any) bool {
	text, _ := fact.(string)
	reworded := strings.Contains(text, " ") || value.TypeOf(fact) == "boolean"
	given := reworded || holds(s.sent.given, fact)
	switch {
	case sameAgent(who, s.sent.agent):
		return true
	case slices.Contains([]string{"user", "customer", "human", project.FromInput}, strings.ToLower(who)):
		return given || holds(s.memoryOf(s.sent.agent).values(s.sent.replyAt), fact) // as in a ticket that they wrote
	}
	return given && holds(s.sent.given, who) || slices.ContainsFunc(s.sent.calls, func(c call) bool {
		return (c.API == who || c.Op == who) && (reworded || holds(c.Response, fact))
	})
}
