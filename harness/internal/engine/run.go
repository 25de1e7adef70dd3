package engine

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"example.com/baton/harness/result"
)

// Run plays cases side by side, and returns their results in the same order. It also passes each
// result to done, which may be nil, one at a time and as soon as those before it are in. Once ctx
// ends, agents are stopped and the remaining cases are skipped.
//
// Under --update, the cases that record goldens run, and are passed to done, before the others.
func (s *Suite) Run(ctx context.Context, cases []*Case, done func(*result.Result)) *result.Report {
	return s.drain(ctx, slices.Clone(cases), done)
}

// RunAll is [Suite.Run] for every selected case. It leaves the suite with no scenario and no case,
// so that a long run never holds all its scenarios and all its results at once.
func (s *Suite) RunAll(ctx context.Context, done func(*result.Result)) *result.Report {
	cases := s.Cases
	s.Scenarios, s.Cases = nil, nil
	return s.drain(ctx, cases, done)
}

// drain clears each of cases once it has run.
func (s *Suite) drain(ctx context.Context, cases []*Case, done func(*result.Result)) *result.Report {
	began := time.Now()
	results := make([]*result.Result, len(cases))
	for _, recording := range []bool{true, false} {
		var batch []int
		for i, c := range cases {
			if c != nil && recording == (c.records && s.options.Update) {
				batch = append(batch, i)
			}
		}
		var mu sync.Mutex
		passedOn := 0
		dispatch(len(batch), s.options.Jobs, func(n int) {
			res := s.repeat(ctx, cases[batch[n]])
			mu.Lock()
			defer mu.Unlock()
			cases[batch[n]], results[batch[n]] = nil, res
			for ; done != nil && passedOn < len(batch) && results[batch[passedOn]] != nil; passedOn++ {
				done(results[batch[passedOn]])
			}
		})
	}
	report := s.Report(results)
	report.Seconds = time.Since(began).Seconds()
	return report
}

// Report wraps results that were gathered from several runs of the suite.
func (s *Suite) Report(results []*result.Result) *result.Report {
	report := &result.Report{Version: result.ReportVersion, Dir: repositoryPath(s.Project.Dir), Shard: s.shard, Warnings: append(s.Warnings(), s.notices...), Cases: results}
	var modes []string
	for _, res := range results {
		report.Interrupted = report.Interrupted || res.Status == result.Skipped
		for mode := range strings.SplitSeq(res.Models, ", ") {
			if mode != "" && !slices.Contains(modes, mode) {
				modes = append(modes, mode)
			}
		}
	}
	slices.Sort(modes)
	report.Models = strings.Join(modes, ", ")
	return report
}

// SideBySide reports whether separate processes may run the suite's cases at once. They may not if
// they would write the same files, share a cap on model calls, or need the same fixed port.
func (s *Suite) SideBySide() bool {
	return !s.options.Update && !s.options.Record && !s.options.Live && !slices.ContainsFunc(s.Cases, s.exclusive)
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
