package report

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/result"
	"example.com/baton/internal/value"
)

// inventions returns a report of n cases with one cause.
func inventions(n int) *result.Report {
	r := reportOf()
	for i := range n {
		c := invention()
		c.ID = fmt.Sprintf("s%d/without/customer_id", i)
		c.Findings[0].Value = fmt.Sprintf("cus_%d", 1234+i)
		c.Findings[0].Message = c.Findings[0].Value + " has no source"
		r.Cases = append(r.Cases, c)
	}
	return r
}

func TestFailuresWithOneCauseReadAsOne(t *testing.T) {
	g := NewWithT(t)
	r := inventions(73)
	leak := result.Finding{Rule: "leak", Agent: "billing", Message: "a key"}
	r.Cases[40].Findings = append(r.Cases[40].Findings, leak)
	out := piped(r, false)
	g.Expect(strings.Count(out, "FAIL s")).To(Equal(1))
	g.Expect(out).To(ContainSubstring(`
  73 cases billing invented customer_id, as cus_1234, cus_1235, cus_1236 and others (did-not-ask, invented-id)
             in s0/without/customer_id, s1/without/customer_id, s2/without/customer_id and 70 more
             also in 1 of them: billing: a key (leak)
               in s40/without/customer_id
`))
	g.Expect(strings.Count(piped(r, true), "FAIL s")).To(Equal(73), "--verbose shows every case")
}

func TestWhatMakesACauseDistinct(t *testing.T) {
	finding := func(c *result.Result) *result.Finding { return &c.Findings[0] }
	for _, row := range []struct {
		name   string
		edit   func(*result.Result)
		causes int
	}{
		{"another line", func(c *result.Result) { finding(c).Line++ }, 1},
		{"another hop", func(c *result.Result) { finding(c).Message = "hop 2: " + finding(c).Message }, 1},
		{"another value in the field", func(c *result.Result) { finding(c).Diff[0].Got = "c" }, 1},
		{"another field", func(c *result.Result) { finding(c).Diff[0].Path = "plan" }, 2},
		{"another agent", func(c *result.Result) { finding(c).Agent = "research" }, 2},
		{"another rule", func(c *result.Result) { finding(c).Rule = "model-miss" }, 2},
		{"another message", func(c *result.Result) { finding(c).Message += "; it is old" }, 2},
		{"another cure", func(c *result.Result) { finding(c).Wanted = "prose: [note]" }, 2},
		{"another reason to crash", func(c *result.Result) { c.Events[2].Reply.Log = "TypeError" }, 2},
	} {
		t.Run(row.name, func(t *testing.T) {
			r := inventions(2)
			for _, c := range r.Cases {
				diff := []value.Difference{{Path: "note", Change: "changed", Want: "a", Got: "b"}}
				c.Findings = []result.Finding{{Rule: "golden", Agent: "billing", Message: "it differs", Diff: diff}}
				c.Events[2].Reply.Crash, c.Events[2].Reply.Log = "exited with status 1", "KeyError"
			}
			row.edit(r.Cases[1])
			NewWithT(t).Expect(strings.Count(piped(r, false), "FAIL s")).To(Equal(row.causes))
		})
	}
}

func TestACauseNamesOnlyTheIDThatWasInvented(t *testing.T) {
	c := invention()
	c.Path = "entities.invoice_id"
	NewWithT(t).Expect(causesOf([]*result.Result{c})[0].title).
		To(Equal("billing invented an id when it lacked invoice_id"))
}

func TestACaseWithAKnownCauseStillNamesTheFilesThatItWrote(t *testing.T) {
	r := inventions(2)
	r.Cases[1].Updated = []result.Update{{File: "recordings/s1.json", Created: true}}
	NewWithT(t).Expect(piped(r, false)).
		To(ContainSubstring("  created  recordings/s1.json\n  cause    the same as in s0/without/customer_id\n"))
}
