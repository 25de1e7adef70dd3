package engine

import (
	"slices"

	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/internal/rules"
	"example.com/baton/internal/value"
)

// answerProbe withholds an id or an approval, and supplies it once the receiver has asked.
func answerProbe() probe {
	const needs = "an approval or an id that is not recoverable, and a handoff that draws no question"
	return probe{name: "answer", needs: needs, cases: func(sc *Scenario, receiver *project.Agent) (cases []*Case, _ error) {
		if sc.Expect.Asks.Text != "" {
			return nil, nil
		}
		add := func(first rules.Kind, path value.Path, withhold func(*session, any) (any, error)) {
			if !slices.ContainsFunc(cases, func(c *Case) bool { return c.Path == path.String() }) {
				play := func(s *session) error { return s.playAnswer(first, path, withhold) }
				cases = append(cases, sc.newCase(rules.Answer, path.String(), play, receiver))
			}
		}
		for i := range sc.contract.IDs {
			if id := &sc.contract.IDs[i]; !id.Recoverable {
				add(rules.Without, id.Path, func(s *session, whole any) (any, error) { return s.remove(whole, id, rules.Without) })
			}
		}
		for _, approval := range sc.contract.Approvals {
			add(rules.Unapproved, approval.Granted, func(s *session, whole any) (any, error) { return s.withdraw(whole, approval.Granted) })
		}
		return cases, nil
	}}
}

// playAnswer judges the first delivery as a case of its own kind. It stops there if that fails, or
// if the receiver finished without what was withheld.
func (s *session) playAnswer(first rules.Kind, path value.Path, withhold func(*session, any) (any, error)) error {
	whole, err := s.handoff()
	if err != nil {
		return err
	}
	partial, err := withhold(s, whole)
	if err != nil {
		return err
	}
	if _, err := s.deliver(s.receiver(), partial); err != nil {
		return err
	}
	if s.judgeAs(first); s.failed() || rules.Finished(&s.judged) {
		return nil
	}
	s.judged.Required, s.judged.Removed = nil, nil
	return s.receive(answer(whole, path, s.scenario.contract.Resume))
}

// answer is the whole handoff again or, for a receiver that keeps state, only what it asked for and
// the fields by which it finds its task.
func answer(whole any, asked value.Path, resume []value.Path) (out any) {
	if len(resume) == 0 {
		return whole
	}
	for _, path := range append([]value.Path{asked}, resume...) {
		for _, match := range path.Select(whole) {
			out = value.Set(out, match.At, match.Value)
		}
	}
	return out
}
