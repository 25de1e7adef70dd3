//go:build frameworks

// These tests need the frameworks installed. Run them with `make test-frameworks`.
package frameworks_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness"
)

func TestSoundApps(t *testing.T) {
	// This golden is not kept in the repository, since it quotes the whole of smolagents' own prompt.
	_, err := harness.Run(t.Context(), harness.Focus("^smolagents/chain$"), harness.Flags("--update"))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	harness.Suite(t)
}

func TestFlawedApps(t *testing.T) {
	t.Setenv("FLAWED", "1")
	for _, flawed := range []struct{ inCase, rule, blamed, why string }{
		{"openai/chain", "not-delivered", "openai.research", "remove_all_tools drops the lookup that held the ids"},
		{"langgraph/chain", "invented-id", "langgraph.billing", "the tool sends cus_1234, whatever the model said"},
		{"crewai/chain", "not-delivered", "crewai.research", "the second task has no context"},
		{"pydantic/chain", "not-delivered", "pydantic.research", "the delegating tool leaves the customer out"},
		{"anthropic/chain", "not-delivered", "anthropic.research", "the delegating tool passes on one line"},
		{"smolagents/chain", "repeated-action", "smolagents.billing", "the tool sends each refund twice"},
		{"typescript/chain", "not-delivered", "typescript.research", "the filter keeps only the user's messages"},
		{"a2a/without/customer_id", "invented-id", "a2a", "it falls back on cus_1234"},
	} {
		t.Run(flawed.inCase, func(t *testing.T) {
			g := NewWithT(t)
			report, err := harness.Run(t.Context(), harness.Focus("^"+flawed.inCase+"$"))
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(report.Cases[0]).NotTo(harness.Pass())
			finding := And(HaveField("Rule", flawed.rule), HaveField("Agent", flawed.blamed))
			g.Expect(report.Cases[0].Findings).To(ContainElement(finding), flawed.why)
		})
	}
}
