package rates_test

import (
	"flag"
	"math/bits"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"example.com/baton/harness/internal/rates"
)

func TestOneStratumIsFishersExactTest(t *testing.T) {
	g := NewWithT(t)
	// The lady who tasted tea named three of four cups of each kind rightly.
	a, b := rates.Rate{Passes: 3, Runs: 4}, rates.Rate{Passes: 1, Runs: 4}
	asLow, asHigh := rates.Chances(rates.Stratum{A: a.Scores(), B: b.Scores()})
	g.Expect(asLow).To(BeNumerically("~", 17.0/70, 1e-12))
	g.Expect(asHigh).To(BeNumerically("~", 69.0/70, 1e-12))
}

func TestChancesCountEveryDeal(t *testing.T) {
	scores := rapid.SliceOfN(rapid.IntRange(0, 4), 1, 3)
	rapid.Check(t, func(t *rapid.T) {
		var strata []rates.Stratum
		deals, observed := []int{0}, 0
		for range rapid.IntRange(1, 2).Draw(t, "strata") {
			s := rates.Stratum{A: scores.Draw(t, "a"), B: scores.Draw(t, "b")}
			strata = append(strata, s)
			runs := append(append([]int{}, s.B...), s.A...)
			totalOf := func(chosen uint) (total int) {
				for i, score := range runs {
					total += score * int(chosen>>i&1)
				}
				return total
			}
			observed += totalOf(1<<len(s.B) - 1)
			var next []int
			for chosen := range uint(1) << len(runs) {
				if bits.OnesCount(chosen) == len(s.B) {
					for _, earlier := range deals {
						next = append(next, earlier+totalOf(chosen))
					}
				}
			}
			deals = next
		}
		low := 0
		for _, total := range deals {
			if total <= observed {
				low++
			}
		}
		asLow, _ := rates.Chances(strata...)
		NewWithT(t).Expect(asLow).To(BeNumerically("~", float64(low)/float64(len(deals)), 1e-9))
	})
}

func TestInterval(t *testing.T) {
	g := NewWithT(t)
	for rate, want := range map[rates.Rate][2]float64{
		{Passes: 0, Runs: 10}:  {0, 0.2775},
		{Passes: 5, Runs: 10}:  {0.2366, 0.7634},
		{Passes: 20, Runs: 20}: {0.8389, 1},
	} {
		low, high := rate.Interval()
		g.Expect(low).To(BeNumerically("~", want[0], 1e-4), rate.String())
		g.Expect(high).To(BeNumerically("~", want[1], 1e-4), rate.String())
	}
}

func TestRunsToSettleWouldSettle(t *testing.T) {
	g := NewWithT(t)
	runs := rates.RunsToSettle(rates.Rate{Passes: 5, Runs: 5}, rates.Rate{Passes: 4, Runs: 5}, 0.025)
	a, b := rates.Rate{Passes: runs, Runs: runs}, rates.Rate{Passes: runs * 4 / 5, Runs: runs}
	asLow, _ := rates.Chances(rates.Stratum{A: a.Scores(), B: b.Scores()})
	g.Expect(asLow).To(BeNumerically("<", 0.025))
	g.Expect(runs).To(BeNumerically("<", 60))
}

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // The command line still overrides this.
	m.Run()
}
