package engine

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"example.com/baton/harness/internal/config/scenario"
	"example.com/baton/harness/internal/run/agent"
	"example.com/baton/harness/internal/run/lane"
	"example.com/baton/harness/result"
)

// An attempt is a case on its way to a final result.
type attempt struct {
	testCase *scenario.Case
	place    int // in its batch
	result   *result.Result
	// patient says that the lane serves no other case while a server may still make a call for this one.
	patient  bool
	peerForm agent.PeerForm

	// sharedServer says that a server lived on unwatched, so a late call may have counted toward another case.
	sharedServer atomic.Bool
	// wroteWithoutGolden says that a write took effect, and that no golden shows it to be this case's own.
	wroteWithoutGolden atomic.Bool
	// crashedOnPeer says that a sender crashed after its peer had answered over A2A.
	crashedOnPeer atomic.Bool
	// withUUIDs lists the goldens that it has recorded, of which only a second run can tell the constant UUIDs.
	withUUIDs []recordedGolden
}

// runBatch runs cases side by side, and passes each final result to done, one at a time and in any order.
func runBatch(ctx context.Context, s *Suite, attempts []*attempt, done func(*attempt)) {
	var held []*attempt
	runAttempts(ctx, s, attempts, func(a *attempt) {
		if !a.sharedServer.Load() && !a.crashedOnPeer.Load() && a.withUUIDs == nil {
			done(a)
			return
		}
		held = append(held, a)
		if s.OnHeldBack != nil {
			s.OnHeldBack()
		}
	})
	slices.SortFunc(held, func(a, b *attempt) int { return a.place - b.place })
	tryPeerForms(ctx, s, held)
	placeLateCalls(ctx, s, held)
	recordConstants(ctx, s, held)
	for _, a := range held {
		done(a)
	}
}

// runAttempts gives each attempt its result, and then passes it to done, one at a time.
func runAttempts(ctx context.Context, s *Suite, attempts []*attempt, done func(*attempt)) {
	var unfinished sync.WaitGroup
	var mu sync.Mutex
	unfinished.Add(len(attempts))
	lane.Dispatch(len(attempts), s.options.Jobs, func(n int) {
		a := attempts[n]
		runRepeatedly(ctx, s, a, func(r *result.Result) {
			defer unfinished.Done()
			mu.Lock()
			defer mu.Unlock()
			a.result = r
			done(a)
		})
	})
	unfinished.Wait()
}

// runAgain runs the cases of some attempts once more, with a change, and returns the new attempts in order.
func runAgain(ctx context.Context, s *Suite, attempts []*attempt, change func(*attempt)) []*attempt {
	again := make([]*attempt, len(attempts))
	for i, a := range attempts {
		again[i] = &attempt{testCase: a.testCase, place: i, patient: a.patient, peerForm: a.peerForm}
		change(again[i])
	}
	runAttempts(ctx, s, again, func(*attempt) {})
	return again
}
