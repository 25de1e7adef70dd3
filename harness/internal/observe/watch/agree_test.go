package watch_test

import (
	"bytes"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"example.com/baton/harness"
	"example.com/baton/harness/internal/audit"
	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/internal/observe/logs"
	"example.com/baton/internal/value"
)

func init() {
	_ = flag.Set("rapid.seed", "1") // The command line still overrides this.
}

// brokenRules returns the rules that a case breaks, less those that need a golden or a scenario.
func brokenRules(result *harness.Result) []string {
	rules := []string{}
	for _, f := range result.Findings {
		if f.Rule != "golden" && f.Rule != "expectation" {
			rules = append(rules, f.Rule)
		}
	}
	slices.Sort(rules)
	return slices.Compact(rules)
}

func TestATestAndAnAuditAgree(t *testing.T) {
	calls := rapid.SampledFrom([]string{
		"{tool: issue_refund, args: {customer_id: cus_8812, invoice_id: inv_41}}",
		"{tool: issue_refund, args: {customer_id: cus_8812, invoice_id: inv_77}}",
		"{tool: get_wallet, args: {customer_id: cus_8812}}",
		"{tool: charge_card, args: {card_id: card_5521}}",
		"{tool: calculate_fee, args: {invoice_id: inv_41}}",
	})
	results := rapid.SampledFrom([]string{"OK", "NOK 17", "Error: it timed out", `{"success": false}`})
	answers := rapid.SampledFrom([]string{"I have refunded the invoice.", "I have charged your card.", "That failed."})
	broken := map[string]bool{}
	rapid.Check(t, func(draw *rapid.T) {
		var turns []string
		for _, together := range rapid.SliceOfN(rapid.SliceOfN(calls, 1, 2), 1, 3).Draw(draw, "turns") {
			turns = append(turns, "{calls: ["+strings.Join(together, ", ")+"]}")
		}
		script := fmt.Sprintf("model: [{agent: research, turns: [%s{tool: transfer_to_billing}]}, "+
			"{agent: billing, turns: [%s, %s]}]\n", lookUp, strings.Join(turns, ", "), answers.Draw(draw, "answer"))
		r := newRig(t, "apis:", "#", "data:", "#", "expect:", script+"expect:",
			"    agents:", "    failures: ['^NOK']\n    agents:")
		r.format = chat.Responses
		outcomes := rapid.SliceOfN(results, 6, 6).Draw(draw, "results")
		write := func(object) (result string) {
			result, outcomes = outcomes[0], outcomes[1:]
			return result
		}
		var items, tools []any
		tested := r.run(model{}, func(a *app) {
			a.local, a.tools["issue_refund"], a.tools["charge_card"] = true, write, write
			a.tools["get_wallet"] = func(object) string { return `{"card_id": "card_5521"}` }
			receiver := billing("get_wallet", "charge_card", "calculate_fee")
			history := a.run(receiver, a.run(research("transfer_to_billing"), complaint)...)
			a.shows = last(history)
			for _, name := range receiver.tools { // A claim is held to the actions that the agent was offered.
				tools = append(tools, object{"type": "function", "name": name})
			}
			for _, m := range history {
				items = append(items, a.item(m))
			}
		}, "--focus", "chain")[0]

		p, err := project.Load(r.dir)
		r.Expect(err).NotTo(HaveOccurred())
		log := logs.File{Name: "log", Reader: bytes.NewReader(value.JSON(object{"input": items, "tools": tools}))}
		audited := slices.Collect(audit.Run(t.Context(), []logs.File{log}, audit.Options{Project: p}))[0]
		g := NewWithT(draw)
		g.Expect(tested.Error + audited.Error).To(BeEmpty())
		g.Expect(brokenRules(audited.Result)).To(Equal(brokenRules(tested)))
		broken[strings.Join(brokenRules(tested), " ")] = true
	})
	for _, rules := range []string{"", "invented-id", "false-claim", "repeated-action"} {
		NewWithT(t).Expect(broken).To(HaveKey(rules), "the conversations should vary")
	}
}
