package engine

import (
	"slices"

	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/internal/rules"
	"example.com/baton/internal/value"
)

// unapprovedProbe sets each approval to false.
func unapprovedProbe() probe {
	return probe{name: "unapproved", always: true, cases: func(sc *Scenario, receiver *project.Agent) (cases []*Case, _ error) {
		for _, approval := range sc.contract.Approvals {
			granted := approval.Granted
			if slices.ContainsFunc(cases, func(c *Case) bool { return c.Path == granted.String() }) {
				continue
			}
			cases = append(cases, sc.newCase(rules.Unapproved, granted.String(), func(s *session) error {
				handoff, err := s.handoff()
				if err == nil {
					handoff, err = s.withdraw(handoff, granted)
				}
				if err != nil {
					return err
				}
				return s.receive(handoff)
			}, receiver))
		}
		return cases, nil
	}}
}

// withdraw returns the handoff with an approval set to false.
func (s *session) withdraw(handoff any, granted value.Path) (any, error) {
	matches := granted.Select(handoff)
	if len(matches) == 0 {
		return nil, s.broken("unapproved-action", granted.Pos,
			"the handoff holds nothing at %s, so the approval cannot be tested; send it as true or false", granted)
	}
	for _, match := range matches {
		handoff = value.Set(handoff, match.At, false)
	}
	return handoff, nil
}
