package rules

var tooManyHops = Rule{
	Name:   "too-many-hops",
	Doc:    "A task takes more hops than its workflow's `max_hops` without a person stepping in.",
	Cure:   "Give the loop a rule for when it is good enough. If the work needs more hops, raise `max_hops`.",
	checks: []check{{needs: step | content, onHandoff: checkMaxHops}},
}

func checkMaxHops(h *handoff, f *findings) {
	if w := h.workflow(); h.Step.Count > w.MaxHops {
		f.add(blame(h.From).at(w.Pos),
			"%s hands over once more, after the %d hops that max_hops allows", h.From, w.MaxHops)
	}
}
