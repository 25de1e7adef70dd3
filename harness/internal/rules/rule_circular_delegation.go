package rules

var circularDelegation = Rule{
	Name: "circular-delegation",
	Doc:  "In a workflow, a role is about to get the same packet again, on a task that has not changed.",
	Cure: "Have the caller read what came back before it delegates again, and give each role a way to end or to ask a " +
		"person.",
	hop: func(h *Hop, f *findings) {
		if h.Reply == nil && h.Repeats > 0 {
			f.add(h.From, h.To.Pos, "%s hands %s the same work as in hop %d, and nothing has changed since", h.From, h.To.Name, h.Repeats)
		}
	},
}
