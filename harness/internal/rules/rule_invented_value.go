package rules

import (
	"cmp"
	"slices"

	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

var inventedValue = Rule{
	Name: "invented-value",
	Doc: "A value under `sourced`, such as an amount, an approval or a completed action, has no source in what the agent " +
		"was given or told. Only the fields named there are checked, since arithmetic on sourced amounts is no invention.",
	Cure: "Have code copy the value from the tool's result. Tell the model to ask for an amount or an approval that it " +
		"lacks, and to report as done only what a tool has confirmed.",
	run: func(s *story, f *findings) {
		for _, rule := range s.Contract.Sourced {
			check := func(agent string, at int, matches []value.Match) {
				for _, m := range matches {
					if why := s.unsourced(rule, agent, at, m); why != "" {
						f.add(agent, rule.Pos, "%s gives %s as %s, but %s", agent, m.At, value.Short(m.Value), why).about(value.Text(m.Value)).seeing(at)
					}
				}
			}
			if s.handed() {
				check(s.sent.agent, s.sent.replyAt, rule.Handoff.Select(s.handoff))
			}
			for _, t := range s.received {
				check(t.agent, t.replyAt, rule.Reply.Select(t.reply))
			}
			for _, c := range to(rule.Op, s.calls) {
				if c.Fault != trace.Invalid {
					check(c.agent, c.at, c.field(rule.Field))
				}
			}
		}
	},
}

// unsourced says what a value lacks, or nothing. False, zero and blanks claim nothing.
func (s *story) unsourced(rule project.Sourced, agent string, at int, m value.Match) string {
	if value.Blank(m.Value) || m.Value == false || value.Text(m.Value) == "0" {
		return ""
	}
	if rule.Done.Text != "" {
		if slices.ContainsFunc(to(rule.Done, slices.Concat(s.staged, s.calls)), func(c call) bool { return c.at < at && c.succeeded() }) {
			return ""
		}
		return "no call to " + rule.Done.Text + " had succeeded"
	}
	shown := s.memoryOf(agent).values(at)
	field := rule.Like
	if m.Value == true {
		field = cmp.Or(field, m.At.Field())
	}
	if field != "" {
		shown = named(shown, field)
	}
	if m.Value == true && slices.ContainsFunc(shown, func(v any) bool { return affirms(field, v) }) || m.Value != true && holds(shown, m.Value) {
		return ""
	}
	if field != "" {
		return "no " + field + " that it was shown says so"
	}
	return "nothing that it was shown says so"
}
