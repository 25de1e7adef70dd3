package rates

import (
	"maps"
	"math"
	"slices"
)

// Stratum holds the scores of runs that are alike but for their side: how many cases passed in each run.
type Stratum struct{ A, B []int }

const (
	// Deals that are less likely than negligible are dropped, since among many runs nearly all are. No chance is given
	// as less than leastChance, which is more than they add up to.
	negligible  = 1e-17
	leastChance = 1e-9
)

// Chances returns how likely side B's total score is to be this low or lower, and this high or higher, if the side
// makes no difference.
//
// This is the exact stratified permutation test: it counts every way to deal out each stratum's runs to the two sides.
// For scores of 0 and 1 it is the exact Cochran-Mantel-Haenszel test, and for one such stratum, Fisher's exact test.
func Chances(strata ...Stratum) (asLow, asHigh float64) {
	// totals starts at the lowest total that is not negligible, and observed counts from there too.
	totals, observed := []float64{1}, 0
	for _, stratum := range strata {
		totals = convolve(totals, stratum.totals())
		for _, score := range stratum.B {
			observed += score
		}
		for totals[0] < negligible {
			totals, observed = totals[1:], observed-1
		}
		for totals[len(totals)-1] < negligible {
			totals = totals[:len(totals)-1]
		}
	}
	for total, chance := range totals {
		if total <= observed {
			asLow += chance
		}
		if total >= observed {
			asHigh += chance
		}
	}
	return max(asLow, leastChance), max(asHigh, leastChance)
}

// totals returns, at each index, the chance that B's runs have that total when they are dealt at random.
func (s Stratum) totals() []float64 {
	counts := map[int]int{}
	for _, score := range slices.Concat(s.A, s.B) {
		counts[score]++
	}
	// The runs are dealt score by score, and a hand is what B holds so far.
	type hand struct{ runs, total int }
	hands, undealt, most := map[hand]float64{{}: 1}, len(s.A)+len(s.B), 0
	for _, score := range slices.Sorted(maps.Keys(counts)) {
		count, next := counts[score], map[hand]float64{}
		takings := map[int][]float64{} // by the runs that a hand lacks
		for h, chance := range hands {
			lacking := len(s.B) - h.runs
			if takings[lacking] == nil {
				takings[lacking] = hypergeometric(undealt, count, lacking)
			}
			for taken, share := range takings[lacking] {
				if chance*share > negligible {
					next[hand{h.runs + taken, h.total + taken*score}] += chance * share
				}
			}
		}
		hands, undealt, most = next, undealt-count, score*len(s.B)
	}
	totals := make([]float64, most+1)
	for h, chance := range hands {
		totals[h.total] += chance
	}
	return totals
}

// hypergeometric returns, at each index, the chance that so many of the drawn are marked.
func hypergeometric(all, marked, drawn int) []float64 {
	chances := make([]float64, min(marked, drawn)+1)
	for k := max(0, drawn-(all-marked)); k < len(chances); k++ {
		chances[k] = math.Exp(logChoose(marked, k) + logChoose(all-marked, drawn-k) - logChoose(all, drawn))
	}
	return chances
}

// convolve returns the distribution of the sum of two independent totals.
func convolve(a, b []float64) []float64 {
	sum := make([]float64, len(a)+len(b)-1)
	for j, q := range b {
		if q == 0 {
			continue // A case that always passes has one possible total, and most cases do.
		}
		for i, p := range a {
			sum[i+j] += p * q
		}
	}
	return sum
}

func logChoose(n, k int) float64 { return logFactorial(n) - logFactorial(k) - logFactorial(n-k) }

func logFactorial(n int) float64 {
	log, _ := math.Lgamma(float64(n + 1))
	return log
}
