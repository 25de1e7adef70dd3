package llm_test

import (
	"context"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness"
	"example.com/baton/harness/result"
	"example.com/baton/specialists"
	"example.com/baton/specialists/llm"
)

func agents(t *testing.T, flaw string, names ...string) (options []harness.Option) {
	all, err := llm.Agents(flaw)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	for _, name := range names {
		options = append(options, harness.Agent(name, func(ctx context.Context, in harness.Input) (any, error) {
			return all[name](ctx, specialists.Input(in))
		}))
	}
	return options
}

func TestScenarios(t *testing.T) { harness.Suite(t, agents(t, "", "billing", "support")...) }

func TestEachFlawIsCaughtAndBlamed(t *testing.T) {
	for _, want := range []struct{ flaw, focus, rule, agent string }{
		{llm.HidesQuestion, "refund/without", "did-not-ask", "billing"},
		{llm.DropsResults, "support/chain", "not-delivered", "support.research"},
	} {
		g := NewWithT(t)
		report, err := harness.Run(t.Context(), append(agents(t, want.flaw, "billing", "support"),
			harness.Focus(want.focus))...)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(report.Models).To(Equal("scripted"))
		g.Expect(report.Cases).To(HaveExactElements(HaveField("Findings",
			ContainElement(And(HaveField("Rule", want.rule), HaveField("Agent", want.agent))))))
	}
}

func TestARealModelsInventionsAreKnown(t *testing.T) {
	g := NewWithT(t)
	report, err := harness.Run(t.Context(), append(agents(t, "", "intake", "cashier"),
		harness.Config("local/baton.yaml"))...)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(report.Models).To(Equal("replay"))
	g.Expect(report.Cases).To(HaveEach(HaveField("Status", BeElementOf(result.Passed, result.Known))))
	g.Expect(report.Cases).To(ContainElement(HaveField("Repeat.Verdicts", HaveKey("invented"))))
}
