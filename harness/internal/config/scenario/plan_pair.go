package scenario

import (
	"slices"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/judge/snapshot"
	"example.com/baton/internal/value"
)

// planPair plans a scenario of one handoff between two agents that can each run alone. Where one of them
// lives in another repository, it keeps only the other's cases.
func planPair(l *Loader, sc *Scenario) ([]*Case, error) {
	cases, err := planBothSides(l, sc)
	switch {
	case l.Project.Other != nil:
		cases = slices.DeleteFunc(cases, func(c *Case) bool { return c.Runs != RunsReceiver })
	case l.ReceiverIsElsewhere(sc.Under):
		cases = slices.DeleteFunc(cases, func(c *Case) bool { return c.Runs != RunsSender })
		for _, sender := range cases {
			sender.Records = true
		}
	}
	return cases, err
}

// ReceiverIsElsewhere reports whether a contract's sender can be run, and its receiver cannot. If neither
// can, both are taken for Go functions that only a Go test supplies.
func (l *Loader) ReceiverIsElsewhere(c *project.Contract) bool {
	canRun := func(name value.Name) bool {
		return l.Project.Agents[name.Text].Program().Reachable() || slices.Contains(l.InGo, name.Text)
	}
	return canRun(c.From) && !canRun(c.To)
}

func planBothSides(l *Loader, sc *Scenario) ([]*Case, error) {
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
