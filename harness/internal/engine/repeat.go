package engine

import (
	"cmp"
	"context"
	"fmt"

	"example.com/baton/harness/result"
)

// repeat runs a case as often as the options say. Every run counts: none is a retry.
func (s *Suite) repeat(ctx context.Context, c *Case) *result.Result {
	first := s.runOnce(ctx, c, 0)
	if s.options.Repeat < 2 {
		return first
	}
	shown, sum, seconds := first, &result.Repeat{Runs: s.options.Repeat, Verdicts: map[string]int{}}, 0.0
	for run, res := 0, first; run < sum.Runs; run++ {
		if run > 0 {
			res = s.runOnce(ctx, c, run)
		}
		switch {
		case res.Status == result.Errored || res.Status == result.Skipped || stale(res):
			res.Updated = first.Updated
			return res
		case res.Status == result.Passed:
			sum.Passes++
		case shown.Status == result.Passed:
			shown = res
		}
		if res.Verdict != "" {
			sum.Verdicts[res.Verdict]++
		}
		seconds += res.Seconds
	}
	sum.Flaky = sum.Passes > 0 && sum.Passes < sum.Runs
	sum.PassK = passK(sum.Passes, sum.Runs)
	shown.Repeat, shown.Updated, shown.Seconds = sum, first.Updated, seconds
	if threshold := cmp.Or(s.options.MinPassRate, 1); sum.Flaky && sum.PassK[0] >= threshold {
		shown.Status = result.Passed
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
