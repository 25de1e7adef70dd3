package harness

import (
	"context"

	"example.com/baton/harness/internal/config/scenario"
	"example.com/baton/harness/internal/run/engine"
	"example.com/baton/harness/result"
)

// ahead runs cases side by side in the background, since Ginkgo runs one spec at a time. It starts
// with the first spec, so a BeforeSuite has done its work by then.
type ahead struct {
	start   func()
	started bool
	results map[string]chan *Result // by case id
	done    chan struct{}
}

func runAhead(ctx context.Context, suite *engine.Suite, cases []*scenario.Case) *ahead {
	a := &ahead{results: make(map[string]chan *Result, len(cases)), done: make(chan struct{})}
	for _, c := range cases {
		a.results[c.ID] = make(chan *Result, 1)
	}
	a.start = func() {
		defer close(a.done)
		suite.Run(ctx, cases, func(res *Result) { a.results[res.ID] <- res })
	}
	return a
}

// result waits for a case. Asked again, as by --flake-attempts, it gives the same result: a failed
// case is never retried until green.
func (a *ahead) result(ctx context.Context, c *scenario.Case) *Result {
	if !a.started {
		a.started = true
		go a.start()
	}
	select {
	case res := <-a.results[c.ID]:
		a.results[c.ID] <- res
		return res
	case <-ctx.Done():
		return &Result{ID: c.ID, Pos: c.Pos(), Status: result.Skipped}
	}
}

// wait returns when no case is running. a may be nil.
func (a *ahead) wait() {
	if a != nil && a.started {
		<-a.done
	}
}
