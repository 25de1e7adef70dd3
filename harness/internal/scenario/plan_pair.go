package scenario

import (
	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/internal/snapshot"
)

// planPair plans a scenario of one handoff between two agents that can each run alone.
func planPair(l *Loader, sc *Scenario) ([]*Case, error) {
	sender, receiver := l.Project.Agents[sc.Under.From.Text], l.Project.Agents[sc.Under.To.Text]
	cases := []*Case{sc.newCase(Receiver, "", RunsReceiver, receiver)}
	switch {
	case sc.Turns() != nil && sc.Handoff != nil:
		return nil, sc.Handoff.Pos.Errorf("a scenario has an input or a handoff, not both").
			WithFix("keep input to run the sender, or handoff to test the receiver alone")
	case sc.Turns() != nil && sc.ExpectsNoHandoff():
		alone := sc.newCase(Sender, "", RunsSender, sender)
		alone.Records = true
		return []*Case{alone}, nil
	case sc.Turns() != nil:
		chain := sc.newCase(Chain, "", RunsBoth, sender, receiver)
		chain.Records = true
		cases = []*Case{sc.newCase(Sender, "", RunsSender, sender), cases[0], chain}
	case sc.Handoff == nil:
		return nil, sc.Pos.Errorf("the scenario gives its agents nothing").
			WithFix("add input for the sender, or handoff to test the receiver alone")
	}
	return append(cases, probeCases(l, sc)...), nil
}

// PairOf returns a planned scenario's contract if its sender and its receiver can each run alone, or else nil.
func (l *Loader) PairOf(sc *Scenario) *project.Contract {
	if l.Project.Watched(sc.Under) != nil || sc.ExpectsNoHandoff() {
		return nil
	}
	return sc.Under
}

// SenderTrial returns a case that runs a planned scenario's sender, with no golden.
func (l *Loader) SenderTrial(sc *Scenario) *Case {
	c := sc.newCase(Sender, "", RunsSender, l.Project.Agents[sc.Under.From.Text])
	c.NoGolden = true
	return c
}

// ReceiverTrial returns a planned scenario's receiver case, with g in place of its golden or its handoff.
func (l *Loader) ReceiverTrial(sc *Scenario, g *snapshot.Snapshot) *Case {
	c := sc.newCase(Receiver, "", RunsReceiver, l.Project.Agents[sc.Under.To.Text])
	c.Golden = g
	return c
}
