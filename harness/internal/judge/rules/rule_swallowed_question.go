package rules

var swallowedQuestion = Rule{
	Name: "swallowed-question",
	Doc: "In a workflow, a specialist asked its caller something, and the task ends without an answer to it and " +
		"without passing it on.",
	Cure: "Have the supervisor treat a packet with `question` apart: it answers the specialist, or replies " +
		"`needs_input` itself.",
	checks: []check{{needs: step, onHandoff: checkQuestionAnswered}},
}

func checkQuestionAnswered(h *handoff, f *findings) {
	if q := h.Step.Unanswered; q != nil {
		f.add(h.blameRole(), "%s ends the task, although %s asked: %s", h.To, q.By, q.Text)
	}
}
