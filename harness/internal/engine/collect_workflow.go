package engine

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/internal/scenario"
	"example.com/baton/harness/relay"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// taskID is the same in every case, so that goldens and recordings are too.
const taskID = "task_1"

// These errors make the relay leave a hop unrecorded.
var (
	errCrash   = errors.New("the scenario has the process die")
	errRemoved = errors.New("the removal has been delivered")
)

// A workflowCollector runs one task on the relay's own loop, with a store of its own.
type workflowCollector struct {
	*run
	relay   *relay.Relay
	pending []scenario.Intervention // the scenario's events that have not happened yet

	hops    []*taskHop
	current *taskHop       // delivered, and not yet recorded
	removed *trace.Removal // set once a removal case has edited its handoff
	end     *trace.Task    // set once the task has stopped
	// endFields is the task as the golden of its end holds it, without the artifacts.
	endFields map[string]any
}

// A taskHop is one handoff of the task.
type taskHop struct {
	handoff   trace.Handoff
	role      *project.Role
	contracts []*project.Contract
	// givenAt holds the event that began each delivery to an agent. It is empty for a packet that was
	// refused, and for a role that a workflow plays.
	givenAt []int
	before  map[string]any // the task's facts
}

func newWorkflowCollector(r *run) collector {
	return &workflowCollector{run: r, pending: r.scenario.Events}
}

func (c *workflowCollector) start() error {
	dir, err := os.MkdirTemp("", "baton-task-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	host := relay.Host{
		Project: c.suite.Project, Store: filepath.Join(dir, "tasks.db"), InTurn: true,
		Deliver: c.deliverHop, Recorded: c.recorded,
	}
	err = c.runProcess(host, true)
	for errors.Is(err, errCrash) {
		err = c.runProcess(host, false)
	}
	if errors.Is(err, errRemoved) {
		return nil
	}
	return err
}

// runProcess stands for the life of one process that runs the task.
func (c *workflowCollector) runProcess(host relay.Host, isFirst bool) (err error) {
	if c.relay, err = relay.Embed(c.ctx, host); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, c.relay.Close()) }()
	if isFirst {
		if err := c.createTask(); err != nil {
			return blame(c.scenario.Pos, err)
		}
	}
	for {
		state, err := c.relay.Run(c.ctx, taskID)
		if err != nil {
			return err
		}
		if len(c.pending) == 0 || c.pending[0].When.Text != string(state.Status) {
			return c.noteEnd(state)
		}
		if err := c.intervene(); err != nil {
			return err
		}
	}
}

func (c *workflowCollector) createTask() error {
	sc := c.scenario
	request := relay.Request{Workflow: sc.Workflow.Text, ID: taskID, Fields: sc.Task}
	if sc.Input != nil {
		request.Input = sc.Input.Value.(map[string]any)
	}
	_, err := c.relay.Start(c.ctx, request)
	for _, key := range project.Names(sc.Memory) {
		if err == nil {
			err = remember(c.relay, key, sc.Memory[key])
		}
	}
	return err
}

// blame makes a refused request the scenario's mistake.
func blame(at value.Pos, err error) error {
	if errors.Is(err, relay.ErrInvalid) || errors.Is(err, relay.ErrConflict) {
		return at.Errorf("%v", err)
	}
	return err
}

// intervene makes the scenario's next event happen.
func (c *workflowCollector) intervene() error {
	e := c.pending[0]
	c.pending = c.pending[1:]
	if e.Do.Text != "" {
		return errCrash
	}
	state, err := c.relay.Task(c.ctx, taskID)
	if err == nil && e.Set != nil {
		_, err = c.relay.Update(c.ctx, taskID, state.Version, e.Set)
	}
	if err == nil && e.Answer != "" {
		_, err = c.relay.Resume(c.ctx, taskID, e.Answer)
	}
	return blame(e.Pos, err)
}

// isDue reports whether the next event comes after a role, and is a crash or is none.
func (c *workflowCollector) isDue(role string, crash bool) bool {
	return len(c.pending) > 0 && c.pending[0].After.Text == role && (c.pending[0].Do.Text != "") == crash
}

func (c *workflowCollector) deliverHop(_ context.Context, d relay.Delivery) (reply trace.Event, err error) {
	if probe := c.testCase.Probe; probe != nil && slices.Contains(d.Contracts, probe.Contract) {
		return reply, c.deliverRemoval(d, probe)
	}
	if c.current == nil {
		c.current = &taskHop{handoff: d.Handoff, role: d.Role, contracts: d.Contracts}
		if c.current.before, err = c.facts(value.Text(d.Packet["task_id"])); err != nil {
			return reply, err
		}
	}
	c.current.givenAt = append(c.current.givenAt, c.log.Len())
	if reply, err = c.deliver(c.suite.Project.Agents[d.Role.Name], d.Packet); err != nil {
		return reply, err
	}
	if c.isDue(d.Role.Name, true) {
		return reply, c.intervene()
	}
	return reply, nil
}

// deliverRemoval takes an id out of a packet, and out of all that the task API tells its agent. The case ends there.
func (c *workflowCollector) deliverRemoval(d relay.Delivery, probe *scenario.Probe) error {
	hop := &taskHop{handoff: d.Handoff, role: d.Role, contracts: []*project.Contract{probe.Contract}}
	c.hops = append(c.hops, hop)
	hop.handoff.Supplied = true
	hop.handoff.Content, hop.handoff.Probe = probe.Edit(d.Handoff.Content)
	if c.removed = hop.handoff.Probe.Removed; c.removed == nil {
		return errRemoved
	}
	// A role that reads the task by reference gets only a part of the handoff.
	packet := maps.Clone(hop.handoff.Content.(map[string]any))
	maps.DeleteFunc(packet, func(key string, _ any) bool { return d.Packet[key] == nil })
	hop.givenAt = []int{c.log.Len()}
	if _, err := c.deliver(c.suite.Project.Agents[d.Role.Name], packet); err != nil {
		return err
	}
	return errRemoved
}

func (c *workflowCollector) recorded(_ context.Context, stored relay.Hop, d relay.Delivery) (err error) {
	hop := c.current
	c.current = nil
	if hop == nil {
		c.hops = append(c.hops, &taskHop{handoff: d.Handoff, role: d.Role, contracts: d.Contracts})
		return nil
	}
	hop.handoff.Step = d.Handoff.Step
	hop.handoff.Step.Before = hop.before
	c.hops = append(c.hops, hop)
	if hop.handoff.Step.After, err = c.facts(stored.TaskID); err != nil {
		return err
	}
	if c.isDue(stored.To, false) {
		return c.intervene()
	}
	return nil
}

// facts returns a task's entities, constraints and approvals, by field.
func (c *workflowCollector) facts(id string) (map[string]any, error) {
	state, err := c.relay.Task(c.ctx, id)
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
func (c *workflowCollector) noteEnd(state relay.Task) (err error) {
	state.Fields["status"] = string(state.Status)
	c.endFields = maps.Clone(state.Fields)
	delete(c.endFields, "artifacts")
	artifacts, _ := state.Fields["artifacts"].(map[string]any)
	for key, ref := range artifacts {
		if artifacts[key], err = c.relay.Artifact(c.ctx, taskID, value.Text(ref)); err != nil {
			return err
		}
	}
	c.end = &trace.Task{Status: string(state.Status), Reason: state.Reason, Fields: state.Fields}
	return nil
}
