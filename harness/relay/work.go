package relay

import (
	"context"
	"errors"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"example.com/baton/harness/internal/workflow"
)

const (
	pollInterval = 200 * time.Millisecond // for what other processes store
	retryPause   = 5 * time.Second        // before a task that could not run is tried again
)

// Work runs every task that has a hop to make, up to jobs of them at a time, until ctx ends. That
// includes tasks which other processes start, resume, or leave behind when they die.
//
// It calls report, from many goroutines, each time a task stops or something goes wrong, and carries on.
func (r *Relay) Work(ctx context.Context, jobs int, report func(Task, error)) {
	var (
		group errgroup.Group
		taken sync.Map // by task id: nil while this call runs it, and then the time from which it may again
	)
	group.SetLimit(max(jobs, 1))
	defer group.Wait() //nolint:errcheck // errors go to report

	work := func(id string) {
		t, err := r.Run(ctx, id)
		pause := time.Duration(0)
		if ctx.Err() == nil && !errors.Is(err, ErrBusy) {
			if t.ID = id; err != nil {
				pause = retryPause
			}
			report(t, err)
		}
		taken.Store(id, time.Now().Add(pause))
	}
	for pause := time.Duration(0); ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		case <-r.workArrived:
		}
		// Tasks are freed only before a search, so that none which ends during it is reported twice.
		for id, state := range taken.Range {
			if free, stopped := state.(time.Time); stopped && !time.Now().Before(free) {
				taken.Delete(id)
			}
		}
		pause = pollInterval
		ids, err := r.store.Tagged(ctx, workflow.TaskSpace, string(Running))
		if err != nil && ctx.Err() == nil {
			pause = retryPause
			report(Task{}, err)
		}
		for _, id := range ids {
			if _, busy := taken.LoadOrStore(id, nil); !busy && ctx.Err() == nil {
				group.Go(func() error { work(id); return nil })
			}
		}
	}
}

// notifyWorkers has [Relay.Work] search at once, because a task may have a hop to make.
func (r *Relay) notifyWorkers() {
	select {
	case r.workArrived <- struct{}{}:
	default:
	}
}
