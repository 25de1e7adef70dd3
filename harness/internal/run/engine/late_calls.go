package engine

import (
	"context"
	"slices"

	"example.com/baton/harness/result"
)

// Nothing in a call tells which input caused it, so what a server does after its reply may land in its next case. To
// wait after every reply would slow each sound suite. So cases wait only in a second run, once there is a sign of that.

// placeLateCalls gives each case that shared a server the result that it has with its own calls, and only those.
func placeLateCalls(ctx context.Context, s *Suite, attempts []*attempt) {
	shared := slices.DeleteFunc(slices.Clone(attempts), func(a *attempt) bool { return !a.sharedServer.Load() })
	isLate := func(a *attempt) bool { return s.lanes.IsLate(a.testCase.Agents) }
	if len(shared) < 2 || !slices.ContainsFunc(shared, isLate) && resultsRecur(ctx, s, shared) {
		return
	}
	for _, a := range shared {
		s.Goldens.Discard(a.result.Updated)
	}
	for i, again := range runAgain(ctx, s, shared, func(a *attempt) { a.patient = true }) {
		// This is no retry: a failure stands, unless a late call may be its cause.
		if first := shared[i]; first.result.Status.IsGreen() || isLate(first) && ctx.Err() == nil {
			first.result, first.withUUIDs = again.result, again.withUUIDs
		} else {
			s.Goldens.Discard(again.result.Updated)
		}
	}
}

// resultsRecur reports whether the cases that may hold another's call do the same after other cases, and none makes a
// late call. A case that matches its golden holds no write but its own.
func resultsRecur(ctx context.Context, s *Suite, attempts []*attempt) bool {
	doubtful := slices.DeleteFunc(slices.Clone(attempts), func(a *attempt) bool {
		return a.result.Status != result.Failed && len(a.result.Updated) == 0 && !a.wroteWithoutGolden.Load()
	})
	slices.Reverse(doubtful)
	recur := true
	for i, again := range runAgain(ctx, s, doubtful, func(*attempt) {}) {
		first := doubtful[i].result
		isSame := again.result.Status == first.Status && len(again.result.Events) == len(first.Events)
		if !isSame || len(again.result.Updated) > 0 || s.lanes.IsLate(again.testCase.Agents) {
			recur = false
		}
		s.Goldens.Discard(again.result.Updated)
	}
	return recur || ctx.Err() != nil
}
