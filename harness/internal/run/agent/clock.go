package agent

import (
	"context"
	"sync"
	"time"
)

// A Clock tells an agent's own time, which stands still while the agent waits for a live model. The zero value is ready
// to use.
type Clock struct {
	mu        sync.Mutex
	waits     int // those that are under way
	stoppedAt time.Time
	stopped   time.Duration // in all, before stoppedAt
}

// Stop stops the clock until resume is called. Waits may overlap.
func (c *Clock) Stop() (resume func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.waits++; c.waits == 1 {
		c.stoppedAt = time.Now()
	}
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.waits--; c.waits == 0 {
			c.stopped += time.Since(c.stoppedAt)
		}
	}
}

func (c *Clock) now() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.waits > 0 {
		return c.stoppedAt.Add(-c.stopped)
	}
	return time.Now().Add(-c.stopped)
}

// stopwatch returns what tells how much of its own time the agent of a delivery has used since this call.
func stopwatch(ctx context.Context) func() time.Duration {
	clock := new(Clock)
	if c, _ := ctx.Value(caseKey{}).(*Case); c != nil {
		clock = &c.Clock
	}
	began := clock.now()
	return func() time.Duration { return clock.now().Sub(began) }
}

// withTimeLimit returns a context that ends with [errTimeout] once the agent has used this much of its own time.
func withTimeLimit(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	const shortestCheck = 10 * time.Millisecond // The clock may stand just short of the limit for long.
	limited, cancel := context.WithCancelCause(ctx)
	used := stopwatch(ctx)
	go func() {
		for used() < limit {
			select {
			case <-limited.Done():
				return
			case <-time.After(max(limit-used(), shortestCheck)):
			}
		}
		cancel(errTimeout)
	}()
	return limited, func() { cancel(nil) }
}
