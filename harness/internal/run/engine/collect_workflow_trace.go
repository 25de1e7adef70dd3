package engine

import (
	"slices"
	"sync"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/golden"
	"example.com/baton/harness/internal/judge/rules"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// taskProse is where packets and the replies of roles carry an agent's own words.
var taskProse = sync.OnceValue(func() []value.Path {
	return value.MustPaths("summary", "question", "questions[*]", "message", "error", "decisions[*].basis",
		"open_questions[*]", "artifacts.*", "previous", "already_done[*].summary", "branches")
})

func (c *workflowCollector) collect() (*evidence, error) {
	t := trace.New(c.log.Events())
	e := newEvidence(c.run, t)
	var route []string
	for _, hop := range c.hops {
		h := hop.inTrace(t, len(route)+1)
		t.Handoffs = append(t.Handoffs, h)
		e.contracts.Handoffs[h] = rules.Terms{
			Contracts: hop.contracts, Varies: c.varies(h, hop.role), ReceiverOnly: true,
		}
		if len(hop.givenAt) > 0 {
			e.goldens = append(e.goldens, goldenFolder{golden.HopFolder(c.scenario.ID, len(route), h.To), h})
			route = append(route, h.To)
		}
	}
	if c.end == nil {
		return e, nil // A removal case ends in the middle of the task.
	}
	t.Task = c.end
	t.Task.Route = route
	e.contracts.Task.Expect = &c.scenario.Expect
	if probe := c.testCase.Probe; probe != nil {
		t.Task.Unreached = probe.Contract.Name
		return e, nil
	}
	e.expectStubs(c.run)
	if len(c.pending) > 0 {
		t.Unused = append(t.Unused, trace.Unused{Kind: trace.UnusedEvent, Pos: c.pending[0].Pos})
	}
	if len(route) == 0 {
		return e, nil
	}
	c.addEnd(e, route)
	if !c.isCompared() {
		return e, nil
	}
	return e, c.addGoldens(e)
}

// inTrace returns the hop's handoff with its deliveries. number counts the hops to agents, from 1.
func (hop *taskHop) inTrace(t *trace.Trace, number int) *trace.Handoff {
	h := new(hop.handoff)
	h.Hop = number
	if len(hop.givenAt) == 0 {
		return h
	}
	h.Receiver = nil
	for _, d := range t.Deliveries {
		switch {
		case slices.Contains(hop.givenAt, d.GivenAt):
			// The agent may have seen a removed id in an earlier hop, but it has no memory of its own.
			d.Forgets = h.Probe.Removed != nil
			h.Receiver = append(h.Receiver, d)
		case d.Agent == h.From && d.GivenAt < hop.givenAt[0]:
			h.Sender = d
		}
	}
	return h
}

// addEnd adds the task's end as a last handoff, which holds what the last hop left.
func (c *workflowCollector) addEnd(e *evidence, route []string) {
	h := &trace.Handoff{
		From: route[len(route)-1], To: project.End, Content: c.endFields, Assembled: true, Hop: len(route) + 1,
		Step: &trace.Step{Workflow: c.scenario.Workflow.Text},
	}
	e.trace.Handoffs = append(e.trace.Handoffs, h)
	e.contracts.Handoffs[h] = rules.Terms{Varies: c.varies(h, &project.Role{}), ReceiverOnly: true}
	e.goldens = append(e.goldens, goldenFolder{golden.HopFolder(c.scenario.ID, len(route), project.End), h})
	e.route = append(slices.Clip(route), project.End)
}

// addGoldens gives each hop its golden. On another route than the recorded one, the hops have none.
func (c *workflowCollector) addGoldens(e *evidence) error {
	roles, at, err := c.suite.Goldens.Route(c.scenario.ID)
	e.contracts.Task.Route = &rules.Route{Roles: roles, Pos: at}
	if err != nil || !slices.Equal(roles, e.route) {
		return err
	}
	for _, folder := range e.goldens {
		terms := e.contracts.Handoffs[folder.handoff]
		if terms.Golden, err = c.suite.Goldens.Snapshot(folder.name); err != nil {
			return err
		}
		e.contracts.Handoffs[folder.handoff] = terms
	}
	return nil
}

// varies returns what may vary in a hop besides what its own contracts name. The role's reply is the
// start of the next handoff, so the contracts of the transitions from the role count too.
func (c *workflowCollector) varies(h *trace.Handoff, role *project.Role) *project.Contract {
	varies := &project.Contract{Prose: slices.Clone(taskProse())}
	for _, name := range []string{c.scenario.Workflow.Text, h.Step.Workflow} {
		w := c.suite.Project.Workflows[name]
		varies.Prose = append(varies.Prose, w.Prose...)
		varies.Volatile = append(varies.Volatile, w.Volatile...)
	}
	for _, next := range role.Next {
		if next.Contract != nil {
			varies.Prose = append(varies.Prose, next.Contract.Prose...)
			varies.Volatile = append(varies.Volatile, next.Contract.Volatile...)
			varies.Unordered = append(varies.Unordered, next.Contract.Unordered...)
		}
	}
	return varies
}
