package rules

var outsideRole = Rule{
	Name:   "outside-role",
	Doc:    "In a workflow, an agent reads or writes a field or a tier of memory that its role does not grant.",
	Cure:   "Leave that field to the role that owns it, or add it to this role's `reads`, `writes` or `memory`.",
	checks: []check{{needs: step, onHandoff: checkGrants}},
}

func checkGrants(h *handoff, f *findings) {
	for _, r := range h.Step.Refused {
		if r.After == "" {
			f.add(h.blameRole().about(r.Field),
				"%s tried to %s %s, which its role does not allow", h.To, r.Act, r.Field)
		}
	}
}
