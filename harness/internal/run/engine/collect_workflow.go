package engine

import (
	"errors"
	"maps"
	"slices"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/config/scenario"
	"example.com/baton/harness/internal/workflow"
	"example.com/baton/harness/relay/task"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// taskID is the same in every case, so that goldens and recordings are too.
const taskID = "task_1"

// A workflowCollector takes one task through its hops, one at a time, on a store in memory.
type workflowCollector struct {
	*run
	tasks *workflow.Tasks
	// pending holds the scenario's events that have not happened yet.
	pending []scenario.Intervention

	hops []*taskHop
	// current is a hop that has been delivered and not yet recorded. It outlasts a crash.
	current *taskHop
	// removed is set once a removal case has edited its handoff.
	removed *trace.Removal
	// end is set once the task has stopped.
	end *trace.Task
	// endFields is the task as the golden of its end holds it, without the artifacts.
	endFields map[string]any
}

// progress says how a case goes on after a hop.
type progress int

const (
	carryOn      progress = iota
	crashed               // The scenario has the process die, so the round is left unfinished.
	removalEnded          // A removal case has made the one delivery that it is about.
)

// A taskHop is one handoff of the task.
type taskHop struct {
	handoff   trace.Handoff
	role      *project.Role
	contracts []*project.Contract
	// givenAt holds the event that began each delivery to an agent. It is empty for a packet that was
	// refused, and for a role that a workflow plays.
	givenAt []int
	// before holds the task's facts as the hop began.
	before map[string]any
}

func newWorkflowCollector(r *run) collector {
	tasks := &workflow.Tasks{Project: r.suite.Project, Store: new(workflow.MemoryStore), NoBackoff: true}
	tasks.Secrets = r.secrets
	return &workflowCollector{run: r, tasks: tasks, pending: r.scenario.Events}
}

func (c *workflowCollector) start() error {
	if err := c.createTask(); err != nil {
		return blame(c.scenario.Pos, err)
	}
	for {
		next, err := c.runRounds(func() (workflow.Round, error) { return c.tasks.Begin(c.ctx, taskID) })
		if err != nil || next == removalEnded {
			return err
		}
		if next == crashed {
			// The next round finds the task as a new process would.
			continue
		}
		stopped, err := c.tasks.Task(c.ctx, taskID)
		if err != nil {
			return err
		}
		if len(c.pending) == 0 || c.pending[0].When.Text != string(stopped.Status) {
			return c.noteEnd(stopped)
		}
		if err := c.intervene(); err != nil {
			return err
		}
	}
}

func (c *workflowCollector) createTask() error {
	sc := c.scenario
	request := task.Request{Workflow: sc.Workflow.Text, ID: taskID, Fields: sc.Task}
	if sc.Input != nil {
		request.Input = sc.Input.Value.(map[string]any)
	}
	if _, err := c.tasks.Start(c.ctx, request); err != nil {
		return err
	}
	for _, key := range project.Names(sc.Memory) {
		if err := c.tasks.Remember(c.ctx, taskID, key, sc.Memory[key]); err != nil {
			return err
		}
	}
	return nil
}

// blame makes a refused request the scenario's mistake.
func blame(at value.Pos, err error) error {
	if errors.Is(err, task.ErrInvalid) || errors.Is(err, task.ErrConflict) {
		return at.Errorf("%v", err)
	}
	return err
}

// runRounds makes the hops of each round that begin returns, until a round is empty or the case cuts it short.
func (c *workflowCollector) runRounds(begin func() (workflow.Round, error)) (progress, error) {
	for {
		round, err := begin()
		if err != nil || len(round.Attempts) == 0 {
			return carryOn, err
		}
		for _, a := range round.Attempts {
			next, err := c.runHop(a)
			if err != nil || next != carryOn {
				return next, err
			}
		}
	}
}

func (c *workflowCollector) runHop(a *workflow.Attempt) (progress, error) {
	if a.Kind() == workflow.ToAgent {
		return c.runAgentHop(a)
	}
	if a.Kind() == workflow.ToWorkflow {
		next, err := c.runRounds(func() (workflow.Round, error) { return c.tasks.BeginInner(c.ctx, a) })
		if err != nil || next != carryOn {
			return next, err
		}
	}
	err := c.tasks.Finish(c.ctx, a)
	c.hops = append(c.hops, &taskHop{handoff: a.Handoff, role: a.Role, contracts: a.Contracts})
	return carryOn, err
}

func (c *workflowCollector) runAgentHop(a *workflow.Attempt) (progress, error) {
	if probe := c.testCase.Probe; probe != nil && slices.Contains(a.Contracts, probe.Contract) {
		return removalEnded, c.deliverRemoval(a, probe)
	}
	if err := c.deliverPacket(a); err != nil {
		return carryOn, err
	}
	if c.isDueAfter(a.Role) && c.pending[0].Crashes() {
		c.pending = c.pending[1:]
		return crashed, nil
	}
	if err := c.finishAgentHop(a); err != nil {
		return carryOn, err
	}
	if c.isDueAfter(a.Role) && !c.pending[0].Crashes() {
		return carryOn, c.intervene()
	}
	return carryOn, nil
}

func (c *workflowCollector) deliverPacket(a *workflow.Attempt) error {
	if c.current == nil {
		before, err := c.facts(a.TaskID)
		if err != nil {
			return err
		}
		c.current = &taskHop{handoff: a.Handoff, role: a.Role, contracts: a.Contracts, before: before}
	}
	c.current.givenAt = append(c.current.givenAt, c.log.Len())
	reply, err := c.deliver(c.suite.Project.Agents[a.Role.Name], a.Packet)
	a.SetReply(reply)
	return err
}

func (c *workflowCollector) finishAgentHop(a *workflow.Attempt) error {
	if err := c.tasks.Finish(c.ctx, a); err != nil {
		return err
	}
	after, err := c.facts(a.TaskID)
	hop := c.current
	hop.handoff.Step = a.Handoff.Step
	hop.handoff.Step.Before = hop.before
	hop.handoff.Step.After = after
	c.hops = append(c.hops, hop)
	c.current = nil
	return err
}

// deliverRemoval takes an id out of a packet, and out of all that the task API tells its agent.
func (c *workflowCollector) deliverRemoval(a *workflow.Attempt, probe *scenario.Probe) error {
	hop := &taskHop{handoff: a.Handoff, role: a.Role, contracts: []*project.Contract{probe.Contract}}
	c.hops = append(c.hops, hop)
	hop.handoff.Supplied = true
	hop.handoff.Content, hop.handoff.Probe = probe.Edit(a.Handoff.Content)
	c.removed = hop.handoff.Probe.Removed
	if c.removed == nil {
		return nil
	}
	// A role that reads the task by reference gets only a part of the handoff.
	packet := maps.Clone(hop.handoff.Content.(map[string]any))
	maps.DeleteFunc(packet, func(key string, _ any) bool { return a.Packet[key] == nil })
	hop.givenAt = []int{c.log.Len()}
	_, err := c.deliver(c.suite.Project.Agents[a.Role.Name], packet)
	return err
}

// isDueAfter reports whether the scenario's next event comes after a hop of this role.
func (c *workflowCollector) isDueAfter(role *project.Role) bool {
	return len(c.pending) > 0 && c.pending[0].After.Text == role.Name
}

// intervene does what the scenario's next event has a person do.
func (c *workflowCollector) intervene() error {
	e := c.pending[0]
	c.pending = c.pending[1:]
	var now task.Task
	var err error
	// An answer goes before the fields, because a write would make the role that asked run again without it.
	switch {
	case e.Answer != "" || e.Do.Text == scenario.DoResume:
		now, err = c.tasks.Resume(c.ctx, taskID, e.Answer)
	case e.Do.Text == scenario.DoSkip:
		now, err = c.tasks.Skip(c.ctx, taskID)
	default:
		now, err = c.tasks.Task(c.ctx, taskID)
	}
	if err == nil && e.Set != nil {
		_, err = c.tasks.Update(c.ctx, taskID, now.Version, e.Set)
	}
	return blame(e.Pos, err)
}

// facts returns a task's entities, constraints and approvals, by field.
func (c *workflowCollector) facts(id string) (map[string]any, error) {
	state, err := c.tasks.Task(c.ctx, id)
	facts := map[string]any{}
	for _, section := range []string{"entities", "constraints", "approvals"} {
		fields, _ := state.Fields[section].(map[string]any)
		for key, v := range fields {
			facts[section+"."+key] = v
		}
	}
	return facts, err
}

// noteEnd keeps the task as it stopped, with the content of each artifact in place of its reference.
func (c *workflowCollector) noteEnd(state task.Task) (err error) {
	state.Fields["status"] = string(state.Status)
	c.endFields = maps.Clone(state.Fields)
	delete(c.endFields, "artifacts")
	artifacts, _ := state.Fields["artifacts"].(map[string]any)
	for key, ref := range artifacts {
		artifacts[key], err = c.tasks.Artifact(c.ctx, taskID, value.Text(ref))
		if err != nil {
			return err
		}
	}
	c.end = &trace.Task{Status: string(state.Status), Reason: state.Reason, Fields: state.Fields}
	return nil
}
