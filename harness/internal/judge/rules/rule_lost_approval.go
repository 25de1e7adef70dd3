package rules

import (
	"slices"

	"example.com/baton/harness/internal/config/project"
)

var lostApproval = Rule{
	Name: "lost-approval",
	Doc: "The receiver asks for an approval that was already given. The sender is blamed if it did not cross, " +
		"and the receiver if it did. To tell Baton where the sender learns of it, list its path under `facts` " +
		"too.",
	Cure:   "Carry the approval as a field that code sets, and have the receiver go ahead when it is true.",
	checks: []check{{needs: calls | finalReply, onHandoff: checkApprovalAskedAgain}},
}

func checkApprovalAskedAgain(h *handoff, f *findings) {
	for _, approval := range h.contract.Approvals {
		// A fact at the approval's path says where the sender learns of it.
		fact := project.Fact{Pos: approval.Granted.Pos, Path: approval.Granted}
		facts := factsOf(h)
		if i := slices.IndexFunc(facts, func(own project.Fact) bool { return isFactOf(own, approval) }); i >= 0 {
			fact = facts[i]
		}
		fact.Aliases = append([]string{"approval"}, fact.Aliases...)
		observed := observations(h, fact)
		if granted(approval.Granted.Select(h.Content)) || len(observed) > 0 && !crossed(h, fact, observed) {
			checkAskedAgain(h, f, fact)
		}
	}
}

func isFactOf(fact project.Fact, approval project.Approval) bool {
	return fact.Path.String() == approval.Granted.String()
}
