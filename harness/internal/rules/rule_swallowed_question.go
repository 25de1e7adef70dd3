package rules

var swallowedQuestion = Rule{
	Name: "swallowed-question",
	Doc: "In a workflow, a specialist asked its caller something, and the task ends without an answer to it and without " +
		"passing it on.",
	Cure: "Have the supervisor treat a packet with `question` apart: it answers the specialist, or replies `needs_input` " +
		"itself.",
	hop: func(h *Hop, f *findings) {
		if q := h.Unanswered; q != nil {
			f.add(h.To.Name, h.To.Pos, "%s ends the task, although %s asked: %s", h.To.Name, q.By, q.Text)
		}
	},
}
