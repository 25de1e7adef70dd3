package rules

import "example.com/baton/internal/value"

var ignoredQuestion = Rule{
	Name: "ignored-question",
	Doc: "The receiver attempts an operation under `open_questions` while the handoff lists a question that " +
		"nothing has settled.",
	Cure: "Have the receiver settle each open question, or pass it on, before it acts. If a lookup answers it, " +
		"name that under `settled_by`; if only some questions matter, match them with `about`.",
	checks: []check{{needs: calls, onHandoff: checkOpenQuestions}},
}

func checkOpenQuestions(h *handoff, f *findings) {
	for _, guard := range h.contract.OpenQuestions {
		for _, d := range h.Receiver {
			open := where(guard.Path.Items(d.Input), func(question any) bool {
				return guard.About == nil || guard.About.MatchString(value.Text(question))
			})
			for _, c := range callsTo(guard.Op, d.Calls) {
				if len(open) > 0 && !succeededBefore(callsTo(guard.SettledBy, d.Calls), c.At) {
					f.add(blame(h.To, c.At).at(guard.Op.Pos),
						"%s attempted %s while this was open: %s", h.To, guard.Op, value.Short(open[0]))
				}
			}
		}
	}
}
