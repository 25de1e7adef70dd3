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
	if len(shared) < 2 || !slices.ContainsFunc(shared, isLate) && failuresRecur(ctx, s, shared) {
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

// failuresRecur reports whether the cases that failed do the same after other cases, and none makes a late call.
func failuresRecur(ctx context.Context, s *Suite, attempts []*attempt) bool {
	failed := slices.DeleteFunc(slices.Clone(attempts), func(a *attempt) bool {
		return a.result.Status != result.Failed
	})
	slices.Reverse(failed)
	recur := true
	for i, again := range runAgain(ctx, s, failed, func(*attempt) {}) {
		if first := failed[i].result; again.result.Status != first.Status ||
			len(again.result.Events) != len(first.Events) || s.lanes.IsLate(again.testCase.Agents) {
			recur = false
		}
		s.Goldens.Discard(again.result.Updated)
	}
	return recur || ctx.Err() != nil
}
