package workflow_test

import (
	"context"
	"flag"
	"os"
	"path/filepath"
	"testing"

	"pgregory.net/rapid"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/workflow"
	"example.com/baton/harness/relay/task"
	"example.com/baton/harness/trace"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // The command line still overrides this.
	m.Run()
}

const guardedRoles = `version: 1
agents: {planner: {}, payer: {}, sender: {}}
workflows:
  plain:
    start: planner
    roles: {planner: {next: payer}, payer: {next: sender, once: true}, sender: {approval: go}}
  nested: {start: plain, roles: {plain: {}}}`

// A driver runs the task t by hand, and counts the deliveries to each agent.
type driver struct {
	*rapid.T
	ctx        context.Context
	tasks      *workflow.Tasks
	deliveries map[string]int
}

func (d driver) check(err error) {
	if err != nil {
		d.Fatal(err)
	}
}

// run makes the rounds that begin returns. It stops as a crash would, after any delivery.
func (d driver) run(begin func() (workflow.Round, error)) (crashed bool) {
	for {
		round, err := begin()
		d.check(err)
		if len(round.Attempts) == 0 {
			return false
		}
		for _, a := range round.Attempts {
			if d.deliver(a) {
				return true
			}
			d.check(d.tasks.Finish(d.ctx, a))
		}
	}
}

func (d driver) deliver(a *workflow.Attempt) (crashed bool) {
	if a.Kind() == workflow.ToWorkflow {
		return d.run(func() (workflow.Round, error) { return d.tasks.BeginInner(d.ctx, a) })
	}
	d.deliveries[a.Role.Name]++
	a.SetReply(trace.Event{Value: map[string]any{"status": "ok"}})
	// A role that is not marked once may be delivered to again after a crash, so the sender has none.
	return a.Role.Name != "sender" && rapid.IntRange(0, 3).Draw(d.T, "crash") == 3
}

// act makes one move of an operator. One that does not apply is refused, which is as good as any other outcome here.
func (d driver) act(move string, n int) {
	now, err := d.tasks.Task(d.ctx, "t")
	d.check(err)
	switch move {
	case "constraints", "entities":
		_, _ = d.tasks.Update(d.ctx, "t", now.Version, task.Fields{move: map[string]any{"n": n}})
	case "approve":
		_, _ = d.tasks.Approve(d.ctx, "t", task.Decision{Approval: "go"})
	case "resume":
		_, _ = d.tasks.Resume(d.ctx, "t", "")
	case "skip":
		_, _ = d.tasks.Skip(d.ctx, "t")
	}
}

// Whatever an operator does and whenever a process dies, a guarded role runs no more often than a person has allowed.
func TestNoActionWithoutAPerson(t *testing.T) {
	file := filepath.Join(t.TempDir(), "baton.yaml")
	if err := os.WriteFile(file, []byte(guardedRoles), 0o600); err != nil {
		t.Fatal(err)
	}
	p, err := project.Load(file)
	if err != nil {
		t.Fatal(err)
	}
	anyMove := rapid.SampledFrom([]string{"constraints", "entities", "approve", "resume", "skip", "wait"})
	rapid.Check(t, func(rt *rapid.T) {
		d := driver{rt, t.Context(), &workflow.Tasks{Project: p, Store: new(workflow.MemoryStore)}, map[string]int{}}
		name := rapid.SampledFrom([]string{"plain", "nested"}).Draw(rt, "workflow")
		_, err := d.tasks.Start(d.ctx, task.Request{Workflow: name, ID: "t"})
		d.check(err)
		moves := map[string]int{}
		for i, move := range rapid.SliceOfN(anyMove, 4, 16).Draw(rt, "moves") {
			d.act(move, i)
			moves[move]++
			d.run(func() (workflow.Round, error) { return d.tasks.Begin(d.ctx, "t") })
			if d.deliveries["payer"] > 1+moves["resume"] || d.deliveries["sender"] > moves["approve"] {
				rt.Fatalf("the moves %v led to the deliveries %v", moves, d.deliveries)
			}
		}
	})
}
