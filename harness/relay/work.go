package relay

import (
	"context"
	"errors"
	"time"

	"github.com/riverqueue/river"

	"example.com/baton/harness/internal/workflow"
	"example.com/baton/harness/relay/internal/store"
)

const (
	// rescuesPerTerm is how often, in the term of a lease, each server looks for tasks whose server has gone.
	rescuesPerTerm = 10
	// busyPause is how long a job rests when its task is still leased to another run.
	busyPause = 250 * time.Millisecond
	// longestPause bounds the backoff of a task that cannot be run, as when an agent is out of reach.
	longestPause = 30 * time.Second
)

// Work runs every task that has a hop to make, up to jobs of them at a time. That includes tasks which other
// processes start, resume, or leave behind when they die or freeze. Once ctx ends it begins no further hop,
// and it returns when those under way have been recorded.
//
// It calls report, from many goroutines, each time a task stops or something goes wrong, and carries on.
func (r *Relay) Work(ctx context.Context, jobs int, report func(Task, error)) {
	client, err := r.store.NewWorker(max(jobs, 1), &worker{relay: r, draining: ctx.Done(), report: report})
	if err != nil {
		report(Task{}, err)
		return
	}
	// River would cut its jobs short if its own context ended.
	lasting := context.WithoutCancel(ctx)
	started := false
	for ctx.Err() == nil {
		if started {
			err = r.store.Rescue(ctx)
		} else {
			err = client.Start(lasting)
			started = err == nil
		}
		if err != nil && ctx.Err() == nil {
			report(Task{}, err)
		}
		select {
		case <-ctx.Done():
		case <-time.After(r.leaseTerm / rescuesPerTerm):
		}
	}
	r.stopping.Add(1)
	defer r.stopping.Add(-1)
	if err := client.Stop(lasting); err != nil {
		report(Task{}, err)
	}
}

// A worker runs the jobs that River hands it.
type worker struct {
	river.WorkerDefaults[store.RunTask]
	relay    *Relay
	draining <-chan struct{}
	report   func(Task, error)
}

// Work runs a job's task until it stops. A snooze puts the job back into the queue, and an error has River try
// it again after [worker.NextRetry].
func (w *worker) Work(ctx context.Context, job *river.Job[store.RunTask]) error {
	id := job.Args.TaskID
	lease, err := w.relay.store.Acquire(ctx, id, job.ID, w.relay.leaseTerm)
	switch {
	case errors.Is(err, store.ErrSuperseded):
		return nil
	case errors.Is(err, store.ErrLeased):
		return river.JobSnooze(busyPause)
	case err != nil:
		w.report(Task{ID: id}, err)
		return err
	}
	// A task may have stopped while its job waited. Whoever stopped it has seen that, so it is not reported again.
	statusBefore, _ := w.relay.store.Tag(ctx, workflow.TaskSpace, id)
	last, err := w.relay.withLease(ctx, id, lease, func(run *taskRun) (workflow.Round, error) {
		run.draining = w.draining
		return run.untilIdle()
	})
	switch {
	case err != nil:
		w.report(Task{ID: id}, err)
		return err
	case last.Task.ID == "" || last.Task.Status == Running:
		return river.JobSnooze(max(time.Until(last.RetryAt), 0))
	case Status(statusBefore) != last.Task.Status:
		w.report(last.Task, nil)
	}
	return nil
}

// NextRetry caps River's backoff, which would grow to days.
func (w *worker) NextRetry(job *river.Job[store.RunTask]) time.Time {
	return time.Now().Add(min(time.Duration(job.Attempt*job.Attempt)*time.Second, longestPause))
}
