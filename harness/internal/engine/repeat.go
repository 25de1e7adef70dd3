package engine

import (
	"cmp"
	"context"
	"fmt"
)

// repeat runs a case as often as the options say. Every run counts: none is a retry.
func (s *Suite) repeat(ctx context.Context, c *Case) *Result {
	first := s.runOnce(ctx, c, 0)
	if s.options.Repeat < 2 {
		return first
	}
	shown, sum, seconds := first, &Repeat{Runs: s.options.Repeat, Verdicts: map[string]int{}}, 0.0
	for run, result := 0, first; run < sum.Runs; run++ {
		if run > 0 {
			result = s.runOnce(ctx, c, run)
		}
		switch {
		case result.Status == Errored || result.Status == Skipped || result.stale():
			result.Updated = first.Updated
			return result
		case result.Status == Passed:
			sum.Passes++
		case shown.Status == Passed:
			shown = result
		}
		if result.Verdict != "" {
			sum.Verdicts[result.Verdict]++
		}
		seconds += result.Seconds
	}
	sum.Flaky = sum.Passes > 0 && sum.Passes < sum.Runs
	sum.PassK = passK(sum.Passes, sum.Runs)
	shown.Repeat, shown.Updated, shown.Seconds = sum, first.Updated, seconds
	if threshold := cmp.Or(s.options.MinPassRate, 1); sum.Flaky && sum.PassK[0] >= threshold {
		shown.Status = Passed
		for i := range shown.Findings {
			shown.Findings[i].Waived = cmp.Or(shown.Findings[i].Waived,
				fmt.Sprintf("%d of %d runs passed, which meets --min-pass-rate %g", sum.Passes, sum.Runs, threshold))
		}
	}
	return shown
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
