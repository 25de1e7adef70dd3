package engine

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/relay"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// taskID is the same in every case, so that goldens and recordings are.
const taskID = "task_1"

var errCrash = errors.New("the scenario has the process die")

// A task is one run of a workflow, on the relay's own loop and a store of its own.
type task struct {
	*session
	cut *cut // set in a removal case

	relay   *relay.Relay
	pending []Intervention
	hops    []*leg
	end     map[string]any // the task as it stopped
	current *leg           // delivered, and not yet recorded
}

// A leg is one hop to an agent.
type leg struct {
	relay.Delivery
	from          int            // its first event, also of a delivery that a crash cut short
	to            int            // past its last
	before, after map[string]any // the task's facts
}

// A cut is the id that a removal case takes out of the first handoff under a contract.
type cut struct {
	contract *project.Contract
	id       *project.ID
}

func (t *task) play() (err error) {
	dir, err := os.MkdirTemp("", "baton-task-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	t.task, t.pending = t, t.scenario.Events
	host := relay.Host{Project: t.suite.Project, Store: filepath.Join(dir, "tasks.db"), InTurn: true, Deliver: t.deliverHop, Recorded: t.recorded}
	var state relay.Task
	for err = errCrash; errors.Is(err, errCrash); {
		if t.relay, err = relay.Embed(t.ctx, host); err != nil {
			return err
		}
		if state.ID == "" {
			state, err = t.start()
		}
		if err == nil {
			state, err = t.run()
		}
		if err == nil {
			err = t.conclude(state)
		}
		err, state.ID = errors.Join(err, t.relay.Close()), taskID
	}
	return err
}

func (t *task) start() (relay.Task, error) {
	sc := t.scenario
	request := relay.Request{Workflow: sc.Workflow.Text, ID: taskID, Fields: sc.Task}
	if sc.Input != nil {
		request.Input = sc.Input.Value.(map[string]any)
	}
	state, err := t.relay.Start(t.ctx, request)
	for _, key := range project.Names(sc.Memory) {
		if err == nil {
			err = t.remember(key, sc.Memory[key])
		}
	}
	return state, blame(sc.Pos, err)
}

// blame makes a refused request the scenario's mistake.
func blame(at value.Pos, err error) error {
	if errors.Is(err, relay.ErrInvalid) || errors.Is(err, relay.ErrConflict) {
		return at.Errorf("%v", err)
	}
	return err
}

// run runs the task until it stops with no event due.
func (t *task) run() (relay.Task, error) {
	for {
		state, err := t.relay.Run(t.ctx, taskID)
		if err != nil || len(t.pending) == 0 || t.pending[0].When.Text != string(state.Status) {
			return state, err
		}
		if err := t.intervene(); err != nil {
			return state, err
		}
	}
}

// intervene makes the next event happen.
func (t *task) intervene() error {
	e := t.pending[0]
	if t.pending = t.pending[1:]; e.Do.Text != "" {
		return errCrash
	}
	state, err := t.relay.Task(t.ctx, taskID)
	if err == nil && e.Set != nil {
		_, err = t.relay.Update(t.ctx, taskID, state.Version, e.Set)
	}
	if err == nil && e.Answer != "" {
		_, err = t.relay.Resume(t.ctx, taskID, e.Answer)
	}
	return blame(e.Pos, err)
}

func (t *task) due(role string, crash bool) bool {
	return len(t.pending) > 0 && t.pending[0].After.Text == role && (t.pending[0].Do.Text != "") == crash
}

func (t *task) deliverHop(_ context.Context, d relay.Delivery) (reply trace.Event, err error) {
	if t.cut != nil && slices.Contains(d.Contracts, t.cut.contract) {
		return reply, t.deliverCut(d)
	}
	if t.current == nil {
		t.current = &leg{Delivery: d, from: t.log.Len()}
		if t.current.before, err = t.facts(value.Text(d.Packet["task_id"])); err != nil {
			return reply, err
		}
	}
	began := t.log.Len()
	if reply, err = t.deliver(t.suite.Project.Agents[d.Role.Name], d.Packet); err != nil {
		return reply, err
	}
	t.judgeDelivery(d, began)
	if t.due(d.Role.Name, true) {
		err = t.intervene()
	}
	return reply, err
}

func (t *task) recorded(_ context.Context, hop relay.Hop) (err error) {
	l := t.current
	if t.current = nil; l == nil {
		t.report(len(t.hops)+1, hop.Findings) // It was refused on the way, or a workflow played it.
		return nil
	}
	t.hops, l.to = append(t.hops, l), t.log.Len()
	t.report(len(t.hops), hop.Findings)
	if l.after, err = t.facts(hop.TaskID); err != nil {
		return err
	}
	t.judgeFacts(l)
	if t.due(hop.To, false) {
		return t.intervene()
	}
	return nil
}
