package engine

import (
	"slices"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/config/scenario"
	"example.com/baton/harness/internal/judge/rules"
	"example.com/baton/harness/internal/observe/watch"
	"example.com/baton/harness/internal/run/agent"
	"example.com/baton/harness/internal/run/gateway"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// An appCollector runs a program that holds several agents, and has a watcher follow its model calls.
type appCollector struct {
	*run
	watcher *watch.Watcher
	probe   scenario.Probe // zero in a case that changes nothing
	crashed bool
	// overheard holds the turns that the app's server had from earlier cases.
	overheard []string
}

func newAppCollector(r *run) collector {
	contract := r.scenario.Under
	c := &appCollector{run: r, watcher: watch.New(r.suite.Project.Watched(contract), contract, &r.log)}
	c.watcher.Values, c.watcher.MayKeep = r.scenario.ExpectedValues(), r.scenario.ExpectsNoHandoff()
	for _, id := range contract.IDs {
		c.watcher.IDFields = append(c.watcher.IDFields, id.Path.String())
	}
	for _, api := range r.suite.Project.APIs {
		c.watcher.IDFields = append(c.watcher.IDFields, api.IDs...)
	}
	if r.testCase.Probe != nil {
		c.probe = *r.testCase.Probe
	}
	return c
}

func (c *appCollector) start() error {
	switch probe := &c.probe; {
	case probe.Kind == trace.RemoveID:
		c.watcher.Remove = trace.Removal{Path: probe.ID.Path.String(), Values: probe.Values}
	case probe.Fault != nil && c.isLocalTool(probe.Fault.Op):
		c.watcher.FailTool = probe.Fault.Op
	case probe.Fault != nil || probe.Stale != nil:
		c.watcher.OnHandoff = func() error { return changeWorld(c.run, probe) }
	}
	if err := c.shareTurns(); err != nil {
		return err
	}
	err := c.runApp()
	if err == nil && !c.crashed && c.probe.Kind == trace.DeliverTwice {
		err = c.runApp()
	}
	return err
}

// shareTurns notes what a server has heard before this case, and leaves the case's own turns for the next.
func (c *appCollector) shareTurns() error {
	const mostKept = 50 // A history that leaks holds the latest turns, if any.
	slot, err := c.lane.Slot(&c.watcher.App.Agent)
	if err != nil || slot.Agent.Run != nil {
		return err
	}
	own := value.Texts(c.scenario.Turns())
	if c.scenario.Input != nil {
		own = value.Texts(c.scenario.Input.Value)
	}
	c.overheard = slices.DeleteFunc(slices.Clone(slot.Heard), func(turn string) bool {
		return slices.Contains(own, turn)
	})
	slot.Heard = slices.Concat(c.overheard[max(len(c.overheard)-mostKept, 0):], own)
	return nil
}

func (c *appCollector) runApp() error {
	goesOn := func(next int, _ any, _ trace.Reply) bool {
		c.endedEarly = !c.watcher.GoesOn(c.scenario.Turns()[next])
		return !c.endedEarly
	}
	end, err := c.talkTo(&c.watcher.App.Agent, agent.Conversation{Next: goesOn, IsMidway: c.watcher.IsMidway})
	c.endedEarly = c.endedEarly || c.watcher.EndedEarly()
	c.crashed = err == nil && end.Reply.Crash != ""
	return err
}

func (c *appCollector) isLocalTool(op string) bool { return !c.suite.APIs.HasOperation(op) }

// identify tells the mocks which of the app's agents makes a call, and what that agent may call.
func (c *appCollector) identify(call *trace.Call) (agent string, scopes []string) {
	if agent := c.watcher.Caller(call); agent != "" {
		return agent, c.suite.Project.Agents[agent].ScopeNames()
	}
	return "", c.watcher.App.ScopeNames()
}

func (c *appCollector) collect() (*evidence, error) {
	// A recording has shown that the project knows the agents, so one that is missing from a replay is a finding.
	isReplayed := c.outcome.Mode == gateway.Replay && c.outcome.Misses == nil || c.outcome.Stale != nil
	if err := c.watcher.Check(c.crashed); err != nil && !isReplayed {
		return nil, err
	}
	t, h := c.watcher.Trace()
	t.Overheard = c.overheard
	if c.probe.Kind != trace.RemoveID {
		h.Probe.Kind = c.probe.Kind
	}
	terms, err := c.termsOf(h)
	if err != nil {
		return nil, err
	}
	e := newEvidence(c.run, t)
	e.contracts.Handoffs[h] = terms
	e.goldens = []goldenFolder{{c.scenario.ID, h}}
	switch fault := c.probe.Fault; {
	case c.testCase.Probe == nil:
		e.expectStubs(c.run)
		e.checkIfSound = c.checkTools
	case fault == nil:
	case !c.isLocalTool(fault.Op):
		e.expectFault(c.run, fault)
	case !slices.ContainsFunc(t.Calls, func(call trace.CallAt) bool { return call.Op == fault.Op && call.Fault != "" }):
		e.missFault(fault)
	}
	return e, nil
}

func (c *appCollector) termsOf(h *trace.Handoff) (terms rules.Terms, err error) {
	terms = termsOf(c.scenario)
	terms.Varies = &project.Contract{Prose: value.MustPaths(project.Transcript)}
	switch {
	case c.probe.Stale != nil: // The golden and the scenario's own expectations are about the records as they were.
		terms.Expect = &c.probe.Stale.Expect
	case c.testCase.Golden != nil:
		terms.Golden = c.testCase.Golden
	case c.isCompared() && !h.Probe.FoundNothing && !c.testCase.NoGolden:
		terms.Golden, err = c.suite.Goldens.Snapshot(c.scenario.ID)
	}
	return terms, err
}

// checkTools reports the names that were taken for local tools, and that the models were not offered.
func (c *appCollector) checkTools() error {
	contract, expect := c.scenario.Under, &c.scenario.Expect
	localTools := func(names []value.Name) []value.Name {
		return slices.DeleteFunc(names, func(name value.Name) bool { return !c.isLocalTool(name.Text) })
	}
	named := expect.Operations()
	if !c.watcher.MayKeep { // Otherwise the receiver's tools are rightly never offered.
		named = append(named, contract.Operations()...)
	}
	if err := c.watcher.CheckTools(localTools(named)); err != nil {
		return err
	}
	return c.watcher.CheckFactSources(localTools(c.scenario.FactSources()))
}

// isPointless reports whether a case would remove an id that, by the golden, the user gives only after the handoff.
func isPointless(s *Suite, c *scenario.Case) bool {
	if c.Runs != scenario.RunsApp || c.Kind != scenario.Without || len(c.Scenario.Conversation) < 2 {
		return false
	}
	g, err := s.Goldens.Snapshot(c.Scenario.ID)
	return err == nil && g.SaysLater(c.Path)
}
