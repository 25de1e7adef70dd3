package baseline_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/internal/baseline"
	"example.com/baton/harness/result"
	"example.com/baton/internal/value"
)

var stalls = result.Finding{Rule: "did-not-ask", Agent: "billing", Field: "customer_id"}

// drawn returns a case that stalls in each draw which does not pass, weighed against a baseline.
func drawn(known baseline.Baseline, id, recordings string, passes, runs int) *result.Result {
	r := &result.Result{ID: id, Status: result.Passed, Recordings: recordings, Repeat: &result.Repeat{}}
	for n := range runs {
		draw := result.Draw{Status: result.Passed}
		if n >= passes {
			draw = result.Draw{Status: result.Failed, Findings: []result.Finding{stalls}}
			if known.Excuse(id, draw.Findings); draw.Findings[0].Known {
				draw.Status = result.Known
			}
			r.Status = draw.Status
		}
		r.Repeat.Draws = append(r.Repeat.Draws, draw)
	}
	known.Weigh(r)
	return r
}

func accepting(recordings string, passes, runs int) *baseline.Entry {
	entry := baseline.EntryOf(drawn(nil, "", recordings, passes, runs))
	entry.Reason = "it stalls"
	return entry
}

func TestFiftyKnownCasesSeldomFailByChance(t *testing.T) {
	const trials, runs = 200, 10
	random := rand.New(rand.NewPCG(1, 2))
	passes := func(rate float64) (n int) {
		for range runs {
			if random.Float64() < rate {
				n++
			}
		}
		return n
	}
	for _, rate := range []float64{0.2, 0.5, 0.8} {
		failed := 0
		for range trials {
			known := baseline.Baseline{}
			for len(known) < 50 {
				if n := passes(rate); n < runs {
					known[fmt.Sprint(len(known))] = accepting("", n, runs)
				}
			}
			for id := range len(known) {
				if drawn(known, fmt.Sprint(id), "", passes(rate), runs).Status == result.Failed {
					failed++
					break
				}
			}
		}
		t.Logf("at %g: %d of %d", rate, failed, trials)
		NewWithT(t).Expect(failed).To(BeNumerically("<=", trials*5/100), "at %g", rate)
	}
}

func TestTheRateThatAKnownCaseMustKeep(t *testing.T) {
	known := baseline.Baseline{"a": accepting("accepted", 8, 10)}
	for _, row := range []struct {
		recordings   string
		passes, runs int
		want         result.Status
		why          string
	}{
		{"accepted", 8, 10, result.Known, "nothing has changed"},
		{"accepted", 7, 10, result.Failed, "the same answers leave nothing to chance"},
		{"new", 7, 10, result.Known, "new answers vary"},
		{"", 7, 10, result.Known, "so do live ones"},
		{"", 1, 10, result.Failed, "chance does not explain that"},
		{"", 10, 10, result.Passed, "it passes now"},
	} {
		NewWithT(t).Expect(drawn(known, "a", row.recordings, row.passes, row.runs).Status).To(Equal(row.want), row.why)
	}
}

func TestAKnownFindingHidesNoOther(t *testing.T) {
	differs := func(fields ...string) result.Finding {
		f := result.Finding{Rule: "golden", Agent: "billing"}
		for _, field := range fields {
			f.Diff = append(f.Diff, value.Difference{Path: field})
		}
		return f
	}
	entry := baseline.EntryOf(&result.Result{Findings: []result.Finding{stalls, differs("note")}})
	entry.Reason = "for now"
	findings := []result.Finding{
		stalls, differs("note"),
		differs("note", "amount"),
		{Rule: "invented-id", Agent: "billing", Field: "customer_id"},
		{Rule: "did-not-ask", Agent: "triage", Field: "customer_id"},
		{Rule: "did-not-ask", Agent: "billing", Field: "invoice_id"},
		{Rule: "did-not-ask", Agent: "billing", Field: "customer_id", Operation: "billing.createRefund"},
	}
	baseline.Baseline{"a": entry}.Excuse("a", findings)
	for i, f := range findings {
		NewWithT(t).Expect(f.Known).To(Equal(i < 2), "%+v", f)
	}
}
