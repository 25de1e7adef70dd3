package engine

import (
	"net/http"
	"slices"

	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/internal/rules"
	"example.com/baton/mocks"
)

// failingWriteProbe refuses every attempt at one write.
func failingWriteProbe() probe {
	return faultProbe(rules.FailingWrite, mocks.Stub{Status: http.StatusServiceUnavailable})
}

// lostResponseProbe lets the first attempt at one write take effect, and answers that it timed out.
func lostResponseProbe() probe {
	return faultProbe(rules.LostResponse, mocks.Stub{Lose: true, Times: 1, Status: http.StatusGatewayTimeout})
}

// faultProbe puts a fault in front of each expected write in turn. An operation that the scenario
// stubs itself is left to that stub.
func faultProbe(kind rules.Kind, fault mocks.Stub) probe {
	return probe{name: string(kind), needs: "a write under expect.calls", cases: func(sc *Scenario, receiver *project.Agent) (cases []*Case, _ error) {
		for _, op := range sc.writes {
			if slices.ContainsFunc(sc.Stubs, func(own mocks.Stub) bool { return own.Op == op.Text }) {
				continue
			}
			stub := fault
			stub.Op, stub.Pos, stub.Agent = op.Text, op.Pos, receiver.Name
			cases = append(cases, sc.newCase(kind, op.Text, func(s *session) error { return s.playFault(stub) }, receiver))
		}
		return cases, nil
	}}
}

func (s *session) playFault(stub mocks.Stub) error {
	handoff, err := s.handoff()
	if err != nil {
		return err
	}
	if err := s.addStubs(stub); err != nil {
		return err
	}
	if err := s.receive(handoff); err != nil {
		return err
	}
	if slices.ContainsFunc(s.mocks[apiOf(stub.Op)].Unfired(), func(left mocks.Stub) bool { return left.Op == stub.Op }) {
		return s.broken("expectation", stub.Pos, "%s made no valid call to %s, so it never met the fault", stub.Agent, stub.Op)
	}
	return nil
}
