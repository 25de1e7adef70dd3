package engine

import (
	"context"
	"slices"

	"example.com/baton/harness/internal/judge/snapshot"
	"example.com/baton/harness/result"
)

// A recordedGolden is a snapshot that a run has written to a folder.
type recordedGolden struct {
	folder   string
	taken    *snapshot.Snapshot
	comparer snapshot.Comparer
}

// recordConstants runs each case again whose goldens hold UUIDs, and notes in them those that have not changed.
func recordConstants(ctx context.Context, s *Suite, attempts []*attempt) {
	attempts = slices.DeleteFunc(slices.Clone(attempts), func(a *attempt) bool { return a.withUUIDs == nil })
	if len(attempts) == 0 {
		return
	}
	s.lanes.Close() // A server that lived on would repeat a UUID that it made when it started.
	offline := *s
	offline.options = Options{Jobs: s.options.Jobs, Cold: s.options.Cold}
	offline.gateway = s.gateway.Again()

	seen := make([][]string, len(attempts))
	runAgain(ctx, &offline, attempts, func(a *attempt) {
		a.testCase, a.patient = new(*a.testCase), false
		a.testCase.OnSnapshot = func(taken *snapshot.Snapshot, comparer snapshot.Comparer) {
			seen[a.place] = append(seen[a.place], comparer.OwnUUIDs(taken)...)
		}
	})
	for i, a := range attempts {
		if seen[i] == nil {
			continue // The second run did not get that far, and shows nothing.
		}
		for _, g := range a.withUUIDs {
			g.recordConstants(s, seen[i], a.result)
		}
	}
}

func (g recordedGolden) recordConstants(s *Suite, seenAgain []string, out *result.Result) {
	g.taken.Constants = g.comparer.SharedUUIDs(g.taken, seenAgain)
	updates, err := s.Goldens.Record(g.folder, g.taken, g.comparer)
	if err != nil {
		out.Status, out.Error = result.Errored, err.Error()
	}
	for _, update := range updates {
		if !slices.ContainsFunc(out.Updated, func(listed result.Update) bool { return listed.File == update.File }) {
			out.Updated = append(out.Updated, update)
		}
	}
}
