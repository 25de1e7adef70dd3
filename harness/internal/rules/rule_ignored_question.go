package rules

import (
	"slices"

	"example.com/baton/internal/value"
)

var ignoredQuestion = Rule{
	Name: "ignored-question",
	Doc: "The receiver attempts an operation under `open_questions` while the handoff lists a question that nothing has " +
		"settled.",
	Cure: "Have the receiver settle each open question, or pass it on, before it acts. If a lookup answers it, name that " +
		"under `settled_by`; if only some questions matter, match them with `about`.",
	run: func(s *story, f *findings) {
		for _, rule := range s.Contract.OpenQuestions {
			for _, t := range s.received {
				open := slices.DeleteFunc(items(rule.Path, t.given), func(q any) bool { return rule.About != nil && !rule.About.MatchString(value.Text(q)) })
				for _, c := range to(rule.Op, t.calls) {
					settled := slices.ContainsFunc(to(rule.SettledBy, t.calls), func(lookup call) bool { return lookup.at < c.at && lookup.succeeded() })
					if len(open) > 0 && !settled {
						f.add(t.agent, rule.Op.Pos, "%s attempted %s while this was open: %s", t.agent, rule.Op, value.Short(open[0])).seeing(c.at)
					}
				}
			}
		}
	},
}
