package engine

import (
	"slices"

	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/internal/rules"
	"example.com/baton/harness/internal/watch"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// An appCollector runs a program that holds several agents, and has a watcher follow its model calls.
type appCollector struct {
	*run
	watcher *watch.Watcher
	crashed bool
}

func newAppCollector(r *run) collector {
	contract := r.scenario.Under
	w := &watch.Watcher{
		App: r.suite.Project.Watched(contract), Contract: contract, Log: &r.log, Values: r.scenario.ExpectedValues(),
	}
	for _, id := range contract.IDs {
		w.IDFields = append(w.IDFields, id.Path.String())
	}
	for _, api := range r.suite.Project.APIs {
		w.IDFields = append(w.IDFields, api.IDs...)
	}
	if probe := r.testCase.Probe; probe != nil {
		w.Remove = trace.Removal{Path: probe.ID.Path.String(), Values: probe.Values}
	}
	return &appCollector{run: r, watcher: w}
}

func (c *appCollector) start() error {
	end, err := c.talkTo(&c.watcher.App.Agent, nil)
	c.crashed = err == nil && end.Reply.Crash != ""
	return err
}

// identify tells the mocks which of the app's agents makes a call, and what that agent may call.
func (c *appCollector) identify(call *trace.Call) (agent string, scopes []string) {
	if agent := c.watcher.Caller(call); agent != "" {
		return agent, scopesOf(c.suite.Project.Agents[agent])
	}
	return "", scopesOf(&c.watcher.App.Agent)
}

func (c *appCollector) collect() (_ *evidence, err error) {
	if err := c.watcher.Check(c.crashed); err != nil {
		return nil, err
	}
	t, h := c.watcher.Trace()
	terms := rules.Terms{
		Contracts: []*project.Contract{c.scenario.Under}, Expect: &c.scenario.Expect,
		Varies: &project.Contract{Prose: value.MustPaths(project.Transcript)},
	}
	if !c.records() && !h.Probe.FoundNothing {
		if terms.Golden, err = c.suite.Goldens.Snapshot(c.scenario.ID); err != nil {
			return nil, err
		}
	}
	e := newEvidence(c.run, t)
	e.contracts.Handoffs[h] = terms
	e.goldens = []goldenFolder{{c.scenario.ID, h}}
	if c.testCase.Probe == nil {
		e.expectStubs(c.run)
		e.checkIfSound = c.checkTools
	}
	return e, nil
}

// checkTools reports the names that were taken for local tools, and that no model was offered.
func (c *appCollector) checkTools() error {
	named := slices.Concat(c.scenario.Under.Operations(), c.scenario.Expect.Operations())
	isOperation := func(name value.Name) bool { return c.suite.APIs.HasOperation(name.Text) }
	return c.watcher.CheckTools(slices.DeleteFunc(named, isOperation))
}
