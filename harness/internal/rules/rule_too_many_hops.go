package rules

var tooManyHops = Rule{
	Name: "too-many-hops",
	Doc:  "A task takes more hops than its workflow's `max_hops` without a person stepping in.",
	Cure: "Give the loop a rule for when it is good enough. If the work needs more hops, raise `max_hops`.",
	hop: func(h *Hop, f *findings) {
		if h.Reply == nil && h.Number > h.Workflow.MaxHops {
			f.add(h.From, h.Workflow.Pos, "%s hands over once more, after the %d hops that max_hops allows", h.From, h.Workflow.MaxHops)
		}
	},
}
