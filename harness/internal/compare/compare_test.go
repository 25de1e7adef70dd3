package compare_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/internal/compare"
	"example.com/baton/harness/result"
	"example.com/baton/harness/trace"
)

// A suite is the shape of a simulated run. With shared, all cases of a scenario pass or fail together in each draw.
type suite struct {
	boundaries, scenarios, cases, runs int
	shared                             bool
}

func (s suite) run(random *rand.Rand, rate float64) *result.Report {
	report := &result.Report{}
	for scenario := range s.scenarios {
		draws := make([]result.Draw, s.runs)
		for n := range s.cases {
			if n == 0 || !s.shared {
				draws = make([]result.Draw, s.runs)
				for i := range draws {
					draws[i].Status = result.Failed
					if random.Float64() < rate {
						draws[i].Status = result.Passed
					}
				}
			}
			report.Cases = append(report.Cases, &result.Result{
				ID: fmt.Sprint(scenario, "/", n), Scenario: fmt.Sprint(scenario), Status: result.Failed,
				From: "sender", To: fmt.Sprint(scenario % s.boundaries), Repeat: &result.Repeat{Draws: draws},
			})
		}
	}
	return report
}

const trials = 200

// shareOf returns how often two simulated runs with these rates show one of the changes.
func (s suite) shareOf(a, b float64, changes ...compare.Change) float64 {
	random, found := rand.New(rand.NewPCG(1, 2)), 0.0
	for range trials {
		c := compare.Runs(s.run(random, a), s.run(random, b))
		if slices.ContainsFunc(changes, c.Has) {
			found++
		}
	}
	return found / trials
}

func TestEqualModelsAreSeldomCalledDifferent(t *testing.T) {
	for _, s := range []suite{
		{boundaries: 1, scenarios: 10, cases: 1, runs: 10},
		{boundaries: 1, scenarios: 2, cases: 5, runs: 10, shared: true},
		{boundaries: 5, scenarios: 10, cases: 2, runs: 10},
		{boundaries: 1, scenarios: 1, cases: 1, runs: 50},
	} {
		for _, rate := range []float64{0.5, 0.9} {
			share := s.shareOf(rate, rate, compare.Worse, compare.Better)
			t.Logf("%+v at %g: %.3f", s, rate, share)
			NewWithT(t).Expect(share).To(BeNumerically("<=", 0.05), "%+v at %g", s, rate)
		}
	}
}

func TestAFallIsFound(t *testing.T) {
	for _, s := range []suite{
		{boundaries: 1, scenarios: 10, cases: 1, runs: 10},
		{boundaries: 1, scenarios: 2, cases: 5, runs: 10},
	} {
		share := s.shareOf(0.95, 0.70, compare.Worse)
		t.Logf("%+v: %.3f", s, share)
		NewWithT(t).Expect(share).To(BeNumerically(">=", 0.9), "%+v", s)
	}
}

func TestOneCaseThatCollapsesIsFoundAmongMany(t *testing.T) {
	g, random := NewWithT(t), rand.New(rand.NewPCG(1, 2))
	many, one := suite{1, 40, 1, 10, false}, suite{1, 1, 1, 10, false}
	a, b := many.run(random, 0.5), many.run(random, 0.5)
	a.Cases[0], b.Cases[0] = one.run(random, 1).Cases[0], one.run(random, 0).Cases[0]
	g.Expect(compare.Runs(a, b).Cases[0].Change).To(Equal(compare.Worse))
}

func TestACaseThatWasNotJudgedIsLeftOut(t *testing.T) {
	a := &result.Report{Cases: []*result.Result{{ID: "gone", Status: result.Passed}, {ID: "x", Status: result.Passed}}}
	b := &result.Report{Cases: []*result.Result{{ID: "x", Status: result.Errored}, {ID: "new", Status: result.Failed}}}
	c := compare.Runs(a, b)
	g := NewWithT(t)
	g.Expect(c.Cases).To(BeEmpty())
	g.Expect(c.BrokeDown).To(BeTrue())
	g.Expect(c.LeftOut).To(Equal([][2]string{
		{"gone", "it is not in B"}, {"x", "its status in B is error"}, {"new", "it is not in A"},
	}))
}

func TestACaseThatLacksAGoldenOrARecordingIsNoWorse(t *testing.T) {
	runOf := func(status result.Status, events []trace.Event, findings ...result.Finding) *result.Report {
		return &result.Report{Cases: []*result.Result{{ID: "x", Status: status, Events: events, Findings: findings}}}
	}
	reached := []trace.Event{{Kind: trace.Given}}
	a, g := runOf(result.Passed, reached), NewWithT(t)
	leftOut := Equal([][2]string{{"x", "it lacks a golden or a recording in B"}})
	g.Expect(compare.Runs(a, runOf(result.Failed, nil, result.Finding{Rule: "golden"})).LeftOut).To(leftOut)
	g.Expect(compare.Runs(a, runOf(result.Failed, reached, result.Finding{Rule: "model-miss"})).LeftOut).To(leftOut)
	g.Expect(compare.Runs(a, runOf(result.Failed, reached, result.Finding{Rule: "golden"})).Cases).To(HaveLen(1))
}
