package rules

import (
	"slices"

	"example.com/baton/harness/internal/config/project"
)

var repeatedQuestion = Rule{
	Name: "repeated-question",
	Doc: "The receiver asks for one of the `facts` that the user or a tool has already given. The sender is " +
		"blamed if the fact did not cross, and the receiver if it did.",
	Cure: "Give the fact a field of its own in the handoff, and tell the receiver to read the handoff before it " +
		"asks the user anything.",
	checks: []check{{needs: calls | finalReply, onHandoff: checkFactsAskedAgain}},
}

func checkFactsAskedAgain(h *handoff, f *findings) {
	for _, fact := range factsOf(h) {
		// A question for an approval breaks lost-approval.
		isApproval := func(approval project.Approval) bool { return isFactOf(fact, approval) }
		if !slices.ContainsFunc(h.contract.Approvals, isApproval) {
			checkAskedAgain(h, f, fact)
		}
	}
}
