package diff

import (
	"path"
	"slices"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/config/scenario"
	"example.com/baton/harness/internal/golden"
	"example.com/baton/internal/value"
)

// compareMoved deals with a golden of the base whose scenario has been renamed or removed since. Its
// handoff may be in flight all the same, so today's receiver must still take it.
func (c *comparison) compareMoved(id string) error {
	old, err := c.base.scenario(id)
	if err != nil || old == nil || old.Contract.Text == "" { // The hops of a workflow have no receiver to run alone.
		return err
	}
	contract, err := c.todaysContract(old.Contract.Text)
	if err != nil {
		return err
	}
	if contract == nil {
		c.notes.Add("untried", "%s: its contract %s is gone too", id, old.Contract)
		return nil
	}
	old.Contract.Text = contract.Name
	if err := c.suite.Plan(old); err != nil {
		c.noteBreak([]string{id + ": the base's scenario no longer fits the project", err.Error()})
		return nil
	}
	before, err := golden.ReadSnapshot(id, c.readBase)
	if err != nil || before.Missing {
		return err
	}
	successor := c.successorOf(old)
	if successor == nil {
		return c.compareSnapshots(id, old, before, before)
	}
	c.notes.Add("renamed", "%s is now %s", id, successor.ID)
	after, err := c.suite.Goldens.Snapshot(successor.ID)
	if err != nil {
		return err
	}
	if after.Missing {
		after = before
	}
	return c.compareSnapshots(successor.ID, successor, before, after)
}

// todaysContract returns the contract of that name, or else one between the same two agents, or nil.
func (c *comparison) todaysContract(name string) (*project.Contract, error) {
	p := c.suite.Project
	if p.Contracts[name] != nil {
		return p.Contracts[name], nil
	}
	file, err := c.base.readFile(p.Pos.File)
	if err != nil {
		return nil, err
	}
	agent := func(key string) string { return value.Text(value.Loc{"contracts", name, key}.In(file.Value)) }
	for _, other := range project.Names(p.Contracts) {
		if contract := p.Contracts[other]; contract.From.Text == agent("from") && contract.To.Text == agent("to") {
			return contract, nil
		}
	}
	return nil, nil
}

// successorOf returns the new scenario that has an old one's contract, records and input, or nil. An app's
// receiver cannot be run on an old handoff, so for an app any new scenario under the contract will do.
func (c *comparison) successorOf(old *scenario.Scenario) *scenario.Scenario {
	candidates := slices.DeleteFunc(slices.Clone(c.suite.Scenarios), func(sc *scenario.Scenario) bool {
		return sc.Under != old.Under || isIn(c.inBase, path.Join(sc.ID, golden.HandoffFile))
	})
	text := old.Text()
	if i := slices.IndexFunc(candidates, func(sc *scenario.Scenario) bool { return sc.Text() == text }); i >= 0 {
		return candidates[i]
	}
	if len(candidates) > 0 && c.suite.Project.Watched(old.Under) != nil {
		return candidates[0]
	}
	return nil
}
