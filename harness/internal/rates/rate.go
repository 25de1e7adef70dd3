// Package rates says what a few runs of a model can show: how sure a pass rate is, and whether two rates differ by
// more than chance explains.
package rates

import (
	"fmt"
	"math"
)

// Level is how often, at most, chance alone may be taken for a difference.
const Level = 0.05

// Rate is how many of some runs passed.
type Rate struct{ Passes, Runs int }

// Share returns the part of the runs that passed.
func (r Rate) Share() float64 { return float64(r.Passes) / float64(max(r.Runs, 1)) }

// String gives "3 of 5".
func (r Rate) String() string { return fmt.Sprintf("%d of %d", r.Passes, r.Runs) }

// Interval returns the Wilson score interval at 95%, which holds for few runs and for a share near 0 or 1.
func (r Rate) Interval() (low, high float64) {
	n, p, z := float64(max(r.Runs, 1)), r.Share(), deviations(Level/2)
	centre := p + z*z/(2*n)
	spread := z * math.Sqrt(p*(1-p)/n+z*z/(4*n*n))
	scale := 1 + z*z/n
	return max((centre-spread)/scale, 0), min((centre+spread)/scale, 1)
}

// Scores returns one score for each run: 1 for a pass, and 0 for a failure.
func (r Rate) Scores() []int {
	scores := make([]int, r.Runs)
	for i := range r.Passes {
		scores[i] = 1
	}
	return scores
}

// RunsToSettle returns how many runs each side needs for a test at this one-sided level to find a difference as large
// as that between a and b four times in five. The two shares must differ.
func RunsToSettle(a, b Rate, level float64) int {
	const missed = 0.2
	mean, difference := (a.Share()+b.Share())/2, math.Abs(a.Share()-b.Share())
	z := deviations(level) + deviations(missed)
	// The second term is Fleiss's correction for continuity, since an exact test needs more runs than a normal one.
	return int(math.Ceil(2*z*z*mean*(1-mean)/(difference*difference) + 2/difference))
}

// deviations returns how far above its mean a normal variable lies with this chance, in standard deviations.
func deviations(chance float64) float64 { return math.Sqrt2 * math.Erfcinv(2*chance) }
