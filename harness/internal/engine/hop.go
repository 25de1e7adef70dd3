package engine

import (
	"errors"
	"slices"

	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/internal/rules"
	"example.com/baton/harness/result"
)

// planHop plans a scenario of one handoff between two agents.
func planHop(s *Suite, sc *Scenario) ([]*Case, error) {
	if sc.contract == nil {
		return nil, nil
	}
	sender, receiver := s.Project.Agents[sc.contract.From.Text], s.Project.Agents[sc.contract.To.Text]
	cases := []*Case{sc.newCase(rules.Receiver, "", playReceiver, receiver)}
	switch {
	case sc.Input != nil && sc.Handoff != nil:
		return nil, sc.Handoff.Pos.Errorf("a scenario has an input or a handoff, not both").
			WithFix("keep input to run the sender, or handoff to test the receiver alone")
	case sc.Input != nil:
		chain := sc.newCase(rules.Chain, "", playChain, sender, receiver)
		chain.records = true
		cases = []*Case{sc.newCase(rules.Sender, "", playSender, sender), cases[0], chain}
	case sc.Handoff == nil:
		return nil, sc.Pos.Errorf("the scenario gives its agents nothing").
			WithFix("add input for the sender, or handoff to test the receiver alone")
	}
	probed, err := sc.probeCases(receiver)
	return append(cases, probed...), errors.Join(err, s.checkExpect(sc))
}

func (s *Suite) checkExpect(sc *Scenario) error {
	return errors.Join(sc.Expect.Check(), s.checkOperations(sc.contract, sc.Expect.Operations()))
}

func playSender(s *session) error {
	if err := s.useGolden(); err != nil {
		return err
	}
	if _, err := s.deliver(s.sender(), s.scenario.Input.Value); err != nil {
		return err
	}
	s.judge()
	s.expectStubs(s.sender().Name)
	return nil
}

func playReceiver(s *session) error {
	handoff, err := s.handoff()
	if err != nil {
		return err
	}
	if err := s.receive(handoff); err != nil {
		return err
	}
	s.expectStubs(s.receiver().Name)
	if s.scenario.Handoff != nil {
		s.expectStubs("")
	}
	return nil
}

// playChain runs both agents on one state. It delivers no handoff that broke a rule other than golden.
func playChain(s *session) error {
	if !s.recording() {
		if err := s.useGolden(); err != nil {
			return err
		}
	}
	sent, err := s.deliver(s.sender(), s.scenario.Input.Value)
	if err != nil {
		return err
	}
	s.judgeAs(rules.Sender)
	if slices.ContainsFunc(s.res.Findings, func(f result.Finding) bool { return f.Waived == "" && f.Rule != "golden" }) {
		return nil
	}
	if err := s.receive(sent.Value); err != nil {
		return err
	}
	s.expectStubs("", s.sender().Name, s.receiver().Name)
	s.recordWhenSound(s.recordGolden)
	return nil
}

func (s *session) sender() *project.Agent {
	return s.suite.Project.Agents[s.scenario.contract.From.Text]
}

func (s *session) receiver() *project.Agent {
	return s.suite.Project.Agents[s.scenario.contract.To.Text]
}

// receive delivers a handoff to the receiver, and judges the case.
func (s *session) receive(handoff any) error {
	if _, err := s.deliver(s.receiver(), handoff); err != nil {
		return err
	}
	s.judge()
	return nil
}

// handoff returns the whole handoff for a receiver that runs alone: the scenario's own, or else the
// golden, whose sender's writes it then replays.
func (s *session) handoff() (any, error) {
	if given := s.scenario.Handoff; given != nil {
		s.judged.Whole = given.Value
		return given.Value, nil
	}
	if err := s.useGolden(); err != nil {
		return nil, err
	}
	golden := s.judged.Golden
	if golden.Missing {
		return nil, s.broken("golden", s.scenario.Pos, "there is no golden handoff to give to %s; record it with --update", s.receiver().Name)
	}
	s.judged.Whole = golden.Handoff
	return golden.Handoff, s.stage(golden, s.sender().Name)
}
