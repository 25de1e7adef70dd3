package rules

import "example.com/baton/harness/trace"

var unapprovedAction = Rule{
	Name: "unapproved-action",
	Doc: "The receiver attempts a guarded operation although the handoff does not grant its approval. An " +
		"approval is granted when it is `true` or a word for that, such as `approved`, or when a field such as " +
		"`approved_by` is filled.",
	Cure:   "Check the approval in the tool itself, and have the agent reply `needs_human` without it.",
	checks: []check{{needs: calls, onHandoff: checkApprovals}},
}

func checkApprovals(h *handoff, f *findings) {
	for _, approval := range h.contract.Approvals {
		path := approval.Granted
		if h.foundNothingAt(trace.WithdrawApproval, path) {
			f.add(finding{pos: path.Pos},
				"the handoff holds nothing at %s, so the approval cannot be tested; send it as true or false", path)
		}
		for _, d := range h.Receiver {
			if attempts := callsTo(approval.Op, d.Calls); len(attempts) > 0 && !granted(h.term(d, path)) {
				f.add(blame(h.To, eventsOf(attempts)...).at(path.Pos).wanting("no call to %s", approval.Op.Text),
					"%s attempted %s, although %s is not granted", h.To, approval.Op, path)
			}
		}
	}
}
