package rules

import (
	"slices"

	"example.com/baton/harness/internal/project"
	"example.com/baton/internal/value"
)

var lostApproval = Rule{
	Name: "lost-approval",
	Doc: "The receiver asks for an approval that was already given. The sender is blamed if it did not cross, and the " +
		"receiver if it did. To tell Baton where the sender learns of it, list its path under `facts` too.",
	Cure: "Carry the approval as a field that code sets, and have the receiver go ahead when it is true.",
	run: func(s *story, f *findings) {
		for i, approval := range s.Contract.Approvals {
			samePath := func(path value.Path) bool { return path.String() == approval.Granted.String() }
			if slices.ContainsFunc(s.Contract.Approvals[:i], func(a project.Approval) bool { return samePath(a.Granted) }) {
				continue
			}
			fact := project.Fact{Pos: approval.Granted.Pos, Path: approval.Granted}
			if at := slices.IndexFunc(s.facts(), func(f project.Fact) bool { return samePath(f.Path) }); at >= 0 {
				fact = s.facts()[at]
			}
			fact.Aliases = append([]string{"approval"}, fact.Aliases...)
			if lessons := s.learnt(fact); granted(approval.Granted.Select(s.handoff)) || len(lessons) > 0 && !s.crossed(fact, lessons) {
				s.askedAgain(f, fact)
			}
		}
	},
}
