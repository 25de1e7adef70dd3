package patterns_test

import (
	"context"
	"os/exec"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness"
	"example.com/baton/specialists"
	"example.com/baton/specialists/patterns"
)

func agents(t *testing.T, flaw string) (options []harness.Option) {
	all, err := patterns.Agents(flaw)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	for name, f := range all {
		options = append(options, harness.Agent(name, func(ctx context.Context, in harness.Input) (any, error) {
			return f(ctx, specialists.Input(in))
		}))
	}
	return options
}

// runFlawed runs the whole task of one scenario with a flawed agent.
func runFlawed(t *testing.T, flaw, scenario string) *harness.Result {
	report, err := harness.Run(t.Context(), append(agents(t, flaw), harness.Focus("^"+scenario+"/workflow$"))...)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return report.Cases[0]
}

func TestScenarios(t *testing.T) { harness.Suite(t, agents(t, "")...) }

func TestEachFlawIsBlamedOnItsHop(t *testing.T) {
	for _, want := range []struct{ flaw, scenario, rule, agent, hop string }{
		{"drops-a-fact", "sequential", "lost-fact", "helpdesk", "hop 2: "},
		{"changes-a-fact", "sequential", "lost-fact", "helpdesk", "hop 2: "},
		{"invents-a-fact", "sequential", "invented-id", "helpdesk", "hop 2: "},
		{"drops-a-fact", "supervised", "lost-fact", "helpdesk", "hop 4: "},
		{"forks-the-notes", "fan-out", "artifact-fork", "helpdesk", "hop 3: "},
		{"both-rate-the-risk", "fan-out", "lost-update", "helpdesk", "hop 3: "},
		{"skips-the-boss", "supervised", "bad-route", "ledger", "hop 2: "},
		{"signs-for-itself", "hierarchical", "outside-role", "briefer", "hop 4: "},
		{"sets-a-limit", "scratchpad", "outside-role", "adder", "hop 2: "},
		{"peeks", "scratchpad", "outside-role", "adder", "hop 2: "},
		{"swallows-the-question", "question", "swallowed-question", "supervisor", "hop 3: "},
		{"forgets-the-result", "as-tool", "lost-result", "concierge", "hop 3: "},
		{"asks-again", "as-tool", "circular-delegation", "ledger", "hop 5: "},
		{"passes-the-buck", "peer-to-peer", "circular-delegation", "accounts-desk", "hop 4: "},
	} {
		t.Run(want.flaw+"/"+want.scenario, func(t *testing.T) {
			t.Parallel()
			g := NewWithT(t)
			result := runFlawed(t, want.flaw, want.scenario)
			g.Expect(result).To(harness.BreakRule(want.rule))
			g.Expect(result.Findings[0]).To(And(
				HaveField("Rule", want.rule),
				HaveField("Agent", want.agent),
				HaveField("Message", HavePrefix(want.hop)),
			))
		})
	}
}

func TestTheTableShowsWhereAFactWent(t *testing.T) {
	g := NewWithT(t)
	g.Expect(runFlawed(t, "drops-a-fact", "sequential").Table).To(Equal([][]string{
		{"fact", "start", "1 ledger", "2 helpdesk"},
		{"entities.customer_id", `"cus_8812"`, "same", "same"},
		{"entities.invoice_ids", "-", `["inv_41","inv_42","inv_43","inv_44"]`, "-"},
		{"entities.ticket_ids", "-", "-", `["tkt_7"]`},
	}))
}

// The other tests put functions in the agents' place. Here they are processes and A2A servers.
func TestOverRealConnections(t *testing.T) {
	g := NewWithT(t)
	build := exec.CommandContext(t.Context(), "go", "build", "-o", "../../bin/", "../cmd/patterns")
	output, err := build.CombinedOutput()
	g.Expect(err).NotTo(HaveOccurred(), "%s", output)
	report, err := harness.Run(t.Context(), harness.Focus("^(peer-to-peer|scratchpad)/"))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(report.Cases).To(HaveEach(harness.Pass()))
}
