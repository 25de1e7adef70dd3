package llm_test

import (
	"context"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness"
	"example.com/baton/specialists"
	"example.com/baton/specialists/llm"
)

func agents(t *testing.T, flaw string) (options []harness.Option) {
	all, err := llm.Agents(flaw)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	delete(all, "clerk")
	for name, f := range all {
		options = append(options, harness.Agent(name, func(ctx context.Context, in harness.Input) (any, error) {
			return f(ctx, specialists.Input(in))
		}))
	}
	return options
}

func TestScenarios(t *testing.T) { harness.Suite(t, agents(t, "")...) }

func TestEachFlawIsCaughtAndBlamed(t *testing.T) {
	for _, want := range []struct{ flaw, focus, rule, agent string }{
		{llm.HidesQuestion, "refund/without", "did-not-ask", "billing"},
		{llm.DropsResults, "support/chain", "not-delivered", "support.research"},
	} {
		g := NewWithT(t)
		report, err := harness.Run(t.Context(), append(agents(t, want.flaw), harness.Focus(want.focus))...)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(report.Models).To(Equal("scripted"))
		g.Expect(report.Cases).To(HaveExactElements(HaveField("Findings",
			ContainElement(And(HaveField("Rule", want.rule), HaveField("Agent", want.agent))))))
	}
}

// docs/models.md gives these figures.
func TestARecordedModelReplaysToItsVerdicts(t *testing.T) {
	g := NewWithT(t)
	all, err := llm.Agents("")
	g.Expect(err).NotTo(HaveOccurred())
	report, err := harness.Run(t.Context(), harness.Config("local/baton.yaml"), harness.Flags("--repeat", "10"),
		harness.Agent("clerk", func(ctx context.Context, in harness.Input) (any, error) {
			return all["clerk"](ctx, specialists.Input(in))
		}))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(report.Models).To(Equal("replay"))
	verdicts := map[string]int{}
	for _, result := range report.Cases {
		for verdict, n := range result.Repeat.Verdicts {
			verdicts[verdict] += n
		}
	}
	g.Expect(verdicts).To(Equal(map[string]int{"asked": 7, "invented": 34, "stalled": 19}))
	g.Expect(report.Cases[0].Repeat).To(And(HaveField("Passes", 3), HaveField("Flaky", true)))
}
