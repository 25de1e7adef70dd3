package relay

import (
	"context"
	"errors"
	"fmt"

	"example.com/baton/harness/internal/workflow"
	"example.com/baton/harness/relay/internal/store"
)

// Run makes a task's hops until it is done, waits, fails, or is paused or cancelled, and returns it
// as it then stands. A failed task is no error. While another goroutine or process runs the task,
// the error is [ErrBusy].
func (r *Relay) Run(ctx context.Context, id string) (t Task, err error) {
	err = r.store.Lock(ctx, "task/"+id, func(ctx context.Context) error {
		t, err = r.runRounds(ctx, func() (workflow.Round, error) { return r.tasks.Begin(ctx, id) })
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		return err
	})
	if errors.Is(err, store.ErrLocked) {
		err = fmt.Errorf("%s: %w", id, ErrBusy)
	}
	return t, err
}

// runRounds makes each round that begin returns, until one is empty.
func (r *Relay) runRounds(ctx context.Context, begin func() (workflow.Round, error)) (Task, error) {
	for {
		round, err := begin()
		if err != nil || len(round.Attempts) == 0 {
			return round.Task, err
		}
		if err := r.runRound(ctx, round); err != nil {
			return Task{}, err
		}
	}
}

// runRound delivers a round's packets side by side, and finishes its hops in order.
func (r *Relay) runRound(ctx context.Context, round workflow.Round) error {
	delivered := make([]chan error, len(round.Attempts))
	for i, a := range round.Attempts {
		delivered[i] = make(chan error, 1)
		go func() { delivered[i] <- r.deliver(ctx, a) }()
	}
	var errs []error
	for i, a := range round.Attempts {
		err := <-delivered[i]
		if err == nil {
			err = r.tasks.Finish(ctx, a)
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

func (r *Relay) deliver(ctx context.Context, a *workflow.Attempt) error {
	switch a.Kind() {
	case workflow.ToWorkflow:
		_, err := r.runRounds(ctx, func() (workflow.Round, error) { return r.tasks.BeginInner(ctx, a) })
		return err
	case workflow.ToAgent:
		reply, err := r.agents.deliver(ctx, a.Role.Name, a.Packet)
		if err != nil {
			return err
		}
		a.SetReply(reply)
	}
	return nil
}
