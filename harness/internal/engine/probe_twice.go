package engine

import (
	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/internal/rules"
)

// twiceProbe delivers the same handoff twice to one mock state, as a queue or a retry does.
func twiceProbe() probe {
	return probe{name: "twice", cases: func(sc *Scenario, receiver *project.Agent) ([]*Case, error) {
		return []*Case{sc.newCase(rules.Twice, "", playTwice, receiver)}, nil
	}}
}

func playTwice(s *session) error {
	handoff, err := s.handoff()
	if err != nil {
		return err
	}
	if _, err := s.deliver(s.receiver(), handoff); err != nil {
		return err
	}
	return s.receive(handoff)
}
