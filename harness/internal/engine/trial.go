package engine

import (
	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/internal/rules"
)

// Hop returns the scenario's contract if its sender and receiver can each run alone, or else nil.
func (s *Suite) Hop(sc *Scenario) *project.Contract {
	if s.Project.Watched(sc.contract) != nil {
		return nil
	}
	return sc.contract
}

// SenderTrial returns a case that runs a planned scenario's sender, with no golden.
func (s *Suite) SenderTrial(sc *Scenario) *Case {
	return sc.newCase(rules.Sender, "", func(s *session) error {
		_, err := s.deliver(s.sender(), sc.Input.Value)
		s.judge()
		return err
	}, s.Project.Agents[sc.contract.From.Text])
}

// ReceiverTrial returns a planned scenario's receiver case, with g in place of its golden or its handoff.
func (s *Suite) ReceiverTrial(sc *Scenario, g *rules.Golden) *Case {
	return sc.newCase(rules.Receiver, "", func(s *session) error {
		s.judged.Golden, s.judged.Whole = g, g.Handoff
		if err := s.stage(g, s.sender().Name); err != nil {
			return err
		}
		return s.receive(g.Handoff)
	}, s.Project.Agents[sc.contract.To.Text])
}
