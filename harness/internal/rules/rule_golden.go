package rules

import (
	"cmp"
	"slices"

	"example.com/baton/internal/value"
)

var golden = Rule{
	Name: "golden",
	Doc:  "The handoff or the writes differ from the golden, or there is none.",
	Cure: "Read the fields that differ. If the change is meant, run `baton test --update` and have the new golden reviewed." +
		" If a field differs on every run, list it under `prose`, `volatile` or `unordered`, and a write under " +
		"`optional`.",
	run: func(s *story, f *findings) {
		g, finale := s.Golden, s.finale()
		if g == nil || !s.handed() && finale == nil {
			return
		}
		if g.Missing {
			f.add("", s.Pos, "the scenario has no golden; record it with --update")
			return
		}
		handoff, writes := s.record()
		if s.handed() {
			if diff := value.Diff(s.outline(g.Handoff), s.outline(handoff)); len(diff) > 0 {
				f.add(s.sent.agent, g.HandoffPos, "%s's handoff differs from the golden; if that is meant, run with --update", s.sent.agent).Diff = diff
			}
		}
		for _, agent := range s.writers(g) {
			others := func(w Write) bool { return w.Agent != agent }
			want, got := slices.DeleteFunc(slices.Clone(g.Writes), others), slices.DeleteFunc(slices.Clone(writes), others)
			if diff := s.compareWrites(g, want, got); len(diff) > 0 {
				f.add(agent, g.WritesPos, "%s's writes differ from the golden; if that is meant, run with --update", cmp.Or(agent, "the app")).Diff = diff
			}
		}
	},
}

// writers returns the agents whose writes the case can compare with the golden's.
func (s *story) writers(g *Golden) (agents []string) {
	switch {
	case s.sent != nil && s.finale() != nil: // All ran, and in an app there may be more than two.
		for _, w := range g.Writes {
			agents = append(agents, w.Agent)
		}
		for _, t := range s.turns {
			agents = append(agents, t.agent)
		}
	case s.Contract.From.Text == s.Contract.To.Text && !s.watched: // The golden cannot tell its two parts apart.
	case s.sent != nil:
		agents = []string{s.sent.agent}
	default:
		agents = []string{s.last().agent}
	}
	slices.Sort(agents)
	return slices.Compact(agents)
}
