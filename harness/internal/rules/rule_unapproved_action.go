package rules

var unapprovedAction = Rule{
	Name: "unapproved-action",
	Doc: "The receiver attempts a guarded operation although the handoff does not grant its approval. An approval is " +
		"granted when it is `true` or a word for that, such as `approved`, or when a field such as `approved_by` is " +
		"filled.",
	Cure: "Check the approval in the tool itself, and have the agent reply `needs_human` without it.",
	run: func(s *story, f *findings) {
		for _, approval := range s.Contract.Approvals {
			for _, t := range s.received {
				if calls := to(approval.Op, t.calls); len(calls) > 0 && !granted(s.term(t, approval.Granted)) {
					f.add(t.agent, approval.Granted.Pos, "%s attempted %s, although %s is not granted", t.agent, approval.Op, approval.Granted).
						seeing(indexes(calls)...).wanting("no call to %s", approval.Op)
				}
			}
		}
	},
}
