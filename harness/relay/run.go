package relay

import (
	"context"
	"errors"
	"fmt"
	"time"

	"example.com/baton/harness/internal/workflow"
	"example.com/baton/harness/relay/internal/store"
)

const (
	// defaultLeaseTerm is how long a task stays with a process that has died or frozen.
	defaultLeaseTerm = 10 * time.Second
	// renewalsPerTerm lets a healthy process miss several renewals before it loses a task.
	renewalsPerTerm = 4
	// cancelCheckInterval is how soon a hop learns that any process has cancelled its task.
	cancelCheckInterval = 250 * time.Millisecond
)

// Run makes a task's hops until it is done, waits, fails, or is paused or cancelled, and returns it
// as it then stands. A failed task is no error. While another goroutine or process runs the task, and
// for up to ten seconds after such a process has died, the error is [ErrBusy].
func (r *Relay) Run(ctx context.Context, id string) (Task, error) {
	lease, err := r.store.Acquire(ctx, id, 0, r.leaseTerm)
	if err != nil {
		return Task{}, fmt.Errorf("%s: %w", id, err)
	}
	last, err := r.withLease(ctx, id, lease, func(run *taskRun) (workflow.Round, error) {
		for {
			last, err := run.untilIdle()
			if err != nil || last.Task.Status != Running {
				return last, err
			}
			// The task may be paused or given other work while a failed hop rests, so it is looked at again soon.
			select {
			case <-time.After(min(time.Until(last.RetryAt), time.Second)):
			case <-run.taskCtx.Done():
			}
		}
	})
	return last.Task, err
}

// A taskRun makes the hops of one task while this process holds its lease.
type taskRun struct {
	id string
	// ctx ends if the run must stop at once, as when the lease is lost. taskCtx also ends if the task is cancelled.
	ctx, taskCtx context.Context
	// tasks writes through the lease.
	tasks  *workflow.Tasks
	agents *agentPool
	// draining is closed once no further round may begin. It may be nil.
	draining <-chan struct{}
}

// withLease calls work while it keeps a task's lease alive, and then releases the lease.
func (r *Relay) withLease(
	ctx context.Context, id string, lease *store.Lease, work func(*taskRun) (workflow.Round, error),
) (workflow.Round, error) {
	runCtx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	taskCtx, cancelTask := context.WithCancel(runCtx)
	defer cancelTask()
	go func() { abort(r.keepLease(runCtx, lease)) }()
	go r.watchForCancel(taskCtx, id, cancelTask)

	tasks := *r.tasks
	tasks.Store = lease
	last, err := work(&taskRun{id: id, ctx: runCtx, taskCtx: taskCtx, tasks: &tasks, agents: r.agents})
	if err != nil && runCtx.Err() != nil {
		err = context.Cause(runCtx)
	}
	abort(nil)

	// A lease that cannot be released runs out by itself, so that error changes nothing for the caller.
	releaseCtx, cancel := context.WithTimeout(context.WithoutCancel(ctx), r.leaseTerm)
	defer cancel()
	_ = lease.Release(releaseCtx)
	return last, err
}

// keepLease renews a lease until ctx ends. It returns an error once another process has the task, or may have it.
func (r *Relay) keepLease(ctx context.Context, lease *store.Lease) error {
	ticker := time.NewTicker(r.leaseTerm / renewalsPerTerm)
	defer ticker.Stop()
	renewed := time.Now()
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		}
		asked := time.Now()
		limited, cancel := context.WithTimeout(context.WithoutCancel(ctx), r.leaseTerm/2)
		err := lease.Renew(limited)
		cancel()
		switch {
		case err == nil:
			renewed = asked
		case errors.Is(err, store.ErrLeaseLost):
			return err
		case time.Since(renewed) > r.leaseTerm:
			return fmt.Errorf("could not renew the task's lease: %w", err)
		}
	}
}

// watchForCancel calls cancel once the task is cancelled.
// It reads the task and not its job, since [Relay.Run] has none.
func (r *Relay) watchForCancel(ctx context.Context, id string, cancel func()) {
	ticker := time.NewTicker(cancelCheckInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		// A query that is cut short costs its connection. A store that does not answer is noticed by keepLease.
		limited, stop := context.WithTimeout(context.WithoutCancel(ctx), r.leaseTerm)
		status, err := r.store.Tag(limited, workflow.TaskSpace, id)
		stop()
		if err == nil && Status(status) == Cancelled {
			cancel()
		}
	}
}

// untilIdle makes rounds until the task stops, a failed hop must rest, or the run is draining. It returns the last
// round, which is empty. A run that was drained leaves even its Task unset.
func (run *taskRun) untilIdle() (workflow.Round, error) {
	return run.rounds(func() (workflow.Round, error) { return run.tasks.Begin(run.ctx, run.id) })
}

func (run *taskRun) rounds(begin func() (workflow.Round, error)) (workflow.Round, error) {
	for {
		select {
		case <-run.draining:
			return workflow.Round{}, nil
		default:
		}
		round, err := begin()
		if err != nil || len(round.Attempts) == 0 {
			return round, err
		}
		if err := run.round(round); err != nil {
			return workflow.Round{}, err
		}
	}
}

// round delivers a round's packets side by side, and finishes its hops in order.
func (run *taskRun) round(round workflow.Round) error {
	delivered := make([]chan error, len(round.Attempts))
	for i, a := range round.Attempts {
		delivered[i] = make(chan error, 1)
		go func() { delivered[i] <- run.deliver(a) }()
	}
	var errs []error
	for i, a := range round.Attempts {
		err := <-delivered[i]
		if err == nil {
			err = run.tasks.Finish(run.ctx, a)
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

func (run *taskRun) deliver(a *workflow.Attempt) error {
	switch a.Kind() {
	case workflow.ToAgent:
		return run.agents.deliver(run.ctx, run.taskCtx, a)
	case workflow.ToWorkflow:
		_, err := run.rounds(func() (workflow.Round, error) { return run.tasks.BeginInner(run.ctx, a) })
		return err
	}
	return nil
}
