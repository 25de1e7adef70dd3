package engine

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/baton/harness/internal/config/scenario"
	"example.com/baton/harness/result"
)

// Run runs cases side by side, and returns their results in the same order. It also passes each result
// to done, which may be nil, one at a time and as soon as those before it are in. Once ctx ends, agents
// are stopped and the remaining cases are skipped.
//
// Under --update, the cases that record goldens run before the others. Goldens and recordings are written once all
// cases have run, and not at all if ctx ends first. A case that changes one is passed to done only after that.
func (s *Suite) Run(ctx context.Context, cases []*scenario.Case, done func(*result.Result)) *result.Report {
	return runCases(ctx, s, slices.Clone(cases), nil, done)
}

// RunAll is [Suite.Run] for every selected case. It leaves the suite with no scenario and no case, so
// that a long run never holds all its scenarios and all its results at once.
func (s *Suite) RunAll(ctx context.Context, done func(*result.Result)) *result.Report {
	cases := s.Cases
	s.Scenarios, s.Cases = nil, nil
	return runCases(ctx, s, cases, isPointless, done)
}

// runCases lets go of each case once it has run. omit may be nil. It picks the cases that the
// goldens, once they are recorded, show to have nothing to test.
func runCases(
	ctx context.Context, s *Suite, cases []*scenario.Case, omit func(*Suite, *scenario.Case) bool,
	done func(*result.Result),
) *result.Report {
	began := time.Now()
	s.parsed.Clear() // An earlier run may have written goldens.
	var recording, others []int
	for i, c := range cases {
		if c.Records && s.options.Update {
			recording = append(recording, i)
		} else {
			others = append(others, i)
		}
	}
	files := beginChanges(s, done)
	results := make([]*result.Result, len(cases))
	for _, batch := range [][]int{recording, others} {
		if omit != nil && s.options.Update {
			batch = slices.DeleteFunc(batch, func(i int) bool { return omit(s, cases[i]) })
		}
		attempts := make([]*attempt, len(batch))
		for n, i := range batch {
			// To run a live case again would cost money and give other answers.
			attempts[n] = &attempt{testCase: cases[i], place: n, patient: s.options.Live || s.options.Record}
			cases[i] = nil
		}
		passedOn := 0
		runBatch(ctx, s, attempts, func(a *attempt) {
			a.testCase, a.withUUIDs = nil, nil
			results[batch[a.place]] = a.result
			for ; passedOn < len(batch) && results[batch[passedOn]] != nil; passedOn++ {
				files.pass(results[batch[passedOn]])
			}
		})
	}
	discarded := files.end(ctx)
	report := s.Report(slices.DeleteFunc(results, func(r *result.Result) bool { return r == nil }))
	if discarded {
		report.Interrupted = true
		report.Warnings = append(report.Warnings, "the run did not finish, so no golden or recording was changed")
	}
	report.Seconds = time.Since(began).Seconds()
	return report
}

// Report wraps results that were gathered from several runs of the suite.
func (s *Suite) Report(results []*result.Result) *result.Report {
	report := &result.Report{
		Version: result.ReportVersion, Dir: repositoryPath(s.Project.Dir), Shard: s.shard,
		Warnings: append(s.Warnings(), s.notices...), Cases: results, Spent: s.Spent(),
		Changes: result.ChangesIn(results), Model: strings.Join(s.options.Models, ", "),
	}
	var modes []string
	for _, r := range results {
		report.Interrupted = report.Interrupted || r.Status == result.Skipped
		if r.Models != "" && !slices.Contains(modes, r.Models) {
			modes = append(modes, r.Models)
		}
	}
	slices.Sort(modes)
	report.Models = strings.Join(modes, ", ")
	return report
}

// SideBySide reports whether separate processes may run the suite's cases at once. They may not if
// they would write the same files, share a cap on model calls, or need the same fixed port.
func (s *Suite) SideBySide() bool {
	needsFixedPorts := func(c *scenario.Case) bool { return slices.ContainsFunc(c.Agents, s.lanes.IsRunning) }
	return !s.options.Update && !s.options.Record && !s.options.Live && !slices.ContainsFunc(s.Cases, needsFixedPorts)
}

// repositoryPath returns dir relative to the root of its git repository, or "" at or outside one.
func repositoryPath(dir string) string {
	for root := dir; root != filepath.Dir(root); root = filepath.Dir(root) {
		if _, err := os.Stat(filepath.Join(root, ".git")); err == nil {
			return strings.TrimPrefix(filepath.ToSlash(dir[len(root):]), "/")
		}
	}
	return ""
}
