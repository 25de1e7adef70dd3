package rates

import (
	"maps"
	"math"
	"slices"
)

// Stratum holds the scores of runs that are alike but for their side: how many cases passed in each run.
type Stratum struct{ A, B []int }

// Chances returns how likely side B's total score is to be this low or lower, and this high or higher, if the side
// makes no difference.
//
// This is the exact stratified permutation test: it counts every way to deal out each stratum's runs to the two sides.
// For scores of 0 and 1 it is the exact Cochran-Mantel-Haenszel test, and for one such stratum, Fisher's exact test.
func Chances(strata ...Stratum) (asLow, asHigh float64) {
	totals, observed := []float64{1}, 0
	for _, stratum := range strata {
		totals = convolve(totals, stratum.totals())
		for _, score := range stratum.B {
			observed += score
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
	return asLow, asHigh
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
		for h, chance := range hands {
			lacking := len(s.B) - h.runs
			for taken := max(0, lacking-(undealt-count)); taken <= min(count, lacking); taken++ {
				ways := logChoose(count, taken) + logChoose(undealt-count, lacking-taken)
				next[hand{h.runs + taken, h.total + taken*score}] += chance * math.Exp(ways-logChoose(undealt, lacking))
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
