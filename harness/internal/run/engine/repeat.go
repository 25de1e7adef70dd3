package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"example.com/baton/harness/internal/config/scenario"
	"example.com/baton/harness/result"
)

// runRepeatedly runs a case once for each of its draws, and passes their sum to done. Every run
// counts, and none is a retry. done may be called after this has returned, as for [runOnce].
func runRepeatedly(ctx context.Context, s *Suite, a *attempt, done func(*result.Result)) {
	recorded := recordedDraws(s, a.testCase)
	wanted := max(s.options.Repeat, recorded, 1)
	weigh := func(sum *result.Result) {
		keepRecordingsIfAllCrashed(s, sum)
		weighKnown(s, a.testCase, sum)
		done(sum)
	}
	if wanted == 1 {
		runOnce(ctx, s, a, draw{of: 1}, func(r *run) { weigh(r.result) })
		return
	}
	series := &series{wanted: wanted, minPassRate: cmp.Or(s.options.MinPassRate, 1)}
	if !s.options.Record {
		series.replayed = recorded
	}
	// A recording must hold every run, since it may be replayed under another rate.
	series.stopsEarly = s.options.MinPassRate > 0 && s.options.Live && !s.options.Record
	for n := 0; series.start(); n++ {
		d := draw{number: n, of: wanted, recording: n}
		if series.replayed > 0 {
			d.recording %= recorded // The recordings take turns, so that each weighs the same in the pass rate.
		}
		runOnce(ctx, s, a, d, series.add)
	}
	go func() { weigh(series.result()) }()
}

// keepRecordingsIfAllCrashed takes back what a case has recorded if no draw ran to its end.
func keepRecordingsIfAllCrashed(s *Suite, sum *result.Result) {
	isCrash := func(f result.Finding) bool { return f.Rule == "crashed" && f.Waived == "" }
	ranToEnd := func(d result.Draw) bool { return !slices.ContainsFunc(d.Findings, isCrash) }
	if sum.Updated != nil && !slices.ContainsFunc(sum.Draws(), ranToEnd) {
		s.Goldens.Discard(sum.Updated)
		sum.Updated = nil
	}
}

// A draw is one of the runs of a case. Its number and that of its recording are counted from 0.
type draw struct{ number, of, recording int }

// recordedDraws returns how many draws of a case were recorded, or 0 if this run does not go by those.
func recordedDraws(s *Suite, c *scenario.Case) int {
	drawsAfresh := s.options.Live || s.options.Record && !s.options.RecordChanged
	if drawsAfresh || c.OnSnapshot != nil { // Whoever observes a case runs it as often as they need.
		return 0
	}
	return s.Goldens.Draws(recordingOf(s, c)(0))
}

// A series gathers the runs of one case.
type series struct {
	wanted      int
	replayed    int // how many recordings take turns, if any do
	minPassRate float64
	stopsEarly  bool

	pending  sync.WaitGroup
	mu       sync.Mutex
	runs     []*result.Result // with nil for a run that has not ended
	awaiting []*run           // those that await the choice of a golden
	cutShort bool             // a run ended in a way that makes further ones pointless
}

// start reports whether another run is due, and if so counts it as begun.
func (s *series) start() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.cutShort || len(s.runs) == s.wanted || s.stopsEarly && s.isDecided() {
		return false
	}
	s.runs = append(s.runs, nil)
	s.pending.Add(1)
	return true
}

// isDecided reports whether the case meets the pass rate, or misses it, however its other runs end.
func (s *series) isDecided() bool {
	passes, failures := 0, 0
	for _, r := range s.runs {
		switch {
		case r == nil:
		case r.Status == result.Passed:
			passes++
		default:
			failures++
		}
	}
	meets := func(passes int) bool { return float64(passes)/float64(s.wanted) >= s.minPassRate }
	return meets(passes) || !meets(s.wanted-failures)
}

func (s *series) add(r *run) {
	defer s.pending.Done()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.runs[r.draw.number] = r.result
	if r.goldenUse == awaitsChoice {
		s.awaiting = append(s.awaiting, r)
	}
	s.cutShort = s.cutShort || isInconclusive(r.result)
}

// result waits for the runs that have begun, and returns their sum.
func (s *series) result() *result.Result {
	s.pending.Wait()
	slices.SortFunc(s.awaiting, func(a, b *run) int { return a.draw.number - b.draw.number })
	recordBestDraw(s.awaiting)
	for _, r := range s.awaiting {
		s.runs[r.draw.number] = r.result
	}
	return s.sum()
}

// isInconclusive reports whether a run could not take place, its script or recording did not fit it, or its code broke
// a rule after a change. That is no variation of the model, so no pass rate excuses it.
func isInconclusive(r *result.Result) bool {
	isUnfit := func(f result.Finding) bool { return f.Rule == "model-miss" || f.Rule == "unused-turn" }
	if r.Status == result.Stale { // Another draw may yet fail.
		return false
	}
	return r.Status == result.Errored || r.Status == result.Skipped || r.Changes != nil ||
		slices.ContainsFunc(r.Findings, isUnfit)
}

// shown returns the run that stands for all. A stale one does unless the failures alone miss the pass rate.
func (s *series) shown() *result.Result {
	if i := slices.IndexFunc(s.runs, isInconclusive); i >= 0 {
		return s.runs[i]
	}
	byStatus := map[result.Status][]*result.Result{}
	for _, r := range s.runs {
		byStatus[r.Status] = append(byStatus[r.Status], r)
	}
	failed, stale := byStatus[result.Failed], byStatus[result.Stale]
	switch {
	case stale != nil && float64(len(s.runs)-len(failed))/float64(len(s.runs)) >= s.minPassRate:
		return stale[0]
	case failed != nil: // The one with the fewest known findings shows a new fault most plainly.
		return slices.MinFunc(failed, func(a, b *result.Result) int { return countKnown(a) - countKnown(b) })
	case byStatus[result.Known] != nil:
		return byStatus[result.Known][0]
	}
	return s.runs[0]
}

// sum returns the run that stands for all, with the figures of all.
func (s *series) sum() *result.Result {
	shown := s.shown()
	var updated []result.Update
	seconds := 0.0
	repeat := &result.Repeat{Runs: len(s.runs), Verdicts: map[string]int{}}
	if s.replayed > 0 {
		repeat.Again = max(len(s.runs)-s.replayed, 0)
	}
	if !s.cutShort {
		repeat.Spared = s.wanted - len(s.runs)
	}
	for _, r := range s.runs {
		if r.Status == result.Passed {
			repeat.Passes++
		}
		if r.Verdict != "" {
			repeat.Verdicts[r.Verdict]++
		}
		repeat.Draws = append(repeat.Draws, outline(r))
		updated = append(updated, r.Updated...)
		seconds += r.Seconds
	}
	repeat.Flaky = repeat.Passes > 0 && repeat.Passes < repeat.Runs && shown.Status.IsJudged() && !isInconclusive(shown)
	repeat.PassK = passK(repeat.Passes, repeat.Runs)
	repeat.Shown = slices.Index(s.runs, shown) + 1
	repeat.Samples = samples(s.runs, shown)
	shown.Repeat = repeat
	if shown.Status == result.Stale {
		shown.Changes = result.ChangesIn(s.runs)
		for i := range shown.Changes {
			shown.Changes[i].Cases = 0
		}
	}
	shown.Updated = updated
	shown.Seconds = seconds
	if repeat.Flaky && repeat.PassK[0] >= s.minPassRate {
		shown.Status = result.Passed
		reason := fmt.Sprintf("%d of %d runs passed, which meets --min-pass-rate %g",
			repeat.Passes, repeat.Runs, s.minPassRate)
		for i := range shown.Findings {
			shown.Findings[i].Waived = cmp.Or(shown.Findings[i].Waived, reason)
		}
	}
	return shown
}

// outline returns how a run ended, without its events.
func outline(r *result.Result) result.Draw {
	findings := slices.Clone(r.Findings)
	for i := range findings {
		findings[i].Events = nil
	}
	return result.Draw{Status: r.Status, Verdict: r.Verdict, Findings: findings, Seconds: r.Seconds, Costs: r.Costs}
}

// samples returns the first run of each verdict and status, apart from those of the run that is shown.
func samples(runs []*result.Result, shown *result.Result) (kept []result.Sample) {
	type ending struct {
		status  result.Status
		verdict string
	}
	seen := map[ending]bool{{shown.Status, shown.Verdict}: true}
	for i, r := range runs {
		if seen[ending{r.Status, r.Verdict}] {
			continue
		}
		seen[ending{r.Status, r.Verdict}] = true
		kept = append(kept, result.Sample{
			Run: i + 1, Status: r.Status, Verdict: r.Verdict,
			Findings: r.Findings, Events: r.Events, Handoffs: r.Handoffs, Sources: r.Sources,
		})
	}
	return kept
}

// passK gives, for each k, the chance that k runs drawn from these all passed: C(passes, k) / C(runs, k).
func passK(passes, runs int) []float64 {
	chances, chance := make([]float64, runs), 1.0
	for k := range chances {
		chance *= float64(max(passes-k, 0)) / float64(runs-k)
		chances[k] = chance
	}
	return chances
}
