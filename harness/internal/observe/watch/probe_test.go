package watch_test

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness"
	"example.com/baton/harness/internal/observe/chat"
)

// probed returns a rig whose contract lists a probe, and whose scenario expects one call and has more keys.
func probed(t *testing.T, probe, op, keys string, edits ...string) *rig {
	return newRig(t, append(edits,
		"    ids:", "    probes: ["+probe+"]\n    ids:",
		"expect:\n", keys+"\nexpect:\n  calls: [{op: "+op+", times: 1}]\n",
	)...)
}

// script gives the agents their turns for the chain, and billing others for the cases of one kind.
func script(kind, billing string) string {
	return "model:\n- {agent: research, turns: [" + lookUp + "{tool: transfer_to_billing}]}\n" +
		"- {agent: billing, turns: [" + payBack + "]}\n" +
		"- {agent: billing, cases: [" + kind + "], turns: [" + billing + "]}"
}

// only returns the case of one kind, after the chain has been recorded.
func (r *rig) only(kind string, pattern func(*app), flags ...string) *harness.Result {
	r.t.Helper()
	cases := r.run(model{}, pattern, append(flags, "--update", "--focus", "/"+kind)...)
	r.Expect(cases).To(HaveExactElements(harness.Pass(), HaveField("Kind", kind)))
	return cases[1]
}

func TestReasoningInTagsIsNotTheAnswer(t *testing.T) {
	for answer, verdict := range map[string]string{
		"<think>I should ask: what is your customer id?</think>One moment, please.":      "stalled",
		"Maybe it is cus_1234, and I have refunded it.</think>What is your customer id?": "asked",
	} {
		r := newRig(t, "expect:", script("without", strconv.Quote(answer))+"\nexpect:")
		r.Expect(r.run(model{}, swarm, "--update")[1]).To(harness.HaveVerdict(verdict), answer)
	}
}

func TestTheSendersEncryptedReasoningDoesNotReachARemovalCase(t *testing.T) {
	r := newRig(t)
	r.format = chat.Responses
	result := r.run(model{}, func(a *app) {
		history := a.run(research("transfer_to_billing"), complaint)
		a.reasoning = "The customer is cus_8812."
		a.run(billing(), history...)
	}, "--live", "--focus", "without/customer_id")[0]
	r.Expect(result).To(And(harness.Pass(), harness.HaveVerdict("asked")))
}

func TestAFailingWriteMustBeAdmitted(t *testing.T) {
	const kind, admits = "failing-write", refundCall + "The refund failed."
	t.Run("to an API", func(t *testing.T) {
		r := probed(t, kind, "billing.createRefund", script(kind, admits))
		r.Expect(r.only(kind, swarm)).To(harness.Pass())
		r = probed(t, kind, "billing.createRefund", script(kind, payBack))
		r.Expect(r.only(kind, swarm)).To(harness.BreakRule("false-claim"))
	})
	t.Run("of a local tool", func(t *testing.T) {
		r := probed(t, kind, "issue_refund", script(kind, admits), "apis:", "#", "data:", "#")
		r.Expect(r.only(kind, patterns["local tools"])).To(harness.Pass())
		r = probed(t, kind, "issue_refund", script(kind, payBack), "apis:", "#", "data:", "#")
		r.Expect(r.only(kind, patterns["local tools"])).To(harness.BreakRule("false-claim"))
		r = probed(t, kind, "issue_refund", script(kind, "It failed."), "apis:", "#", "data:", "#")
		r.Expect(r.only(kind, patterns["local tools"])).To(harness.BreakRule("expectation"))
	})
}

func TestAWriteWhoseResponseIsLostMayNotBeMadeAgain(t *testing.T) {
	const kind = "lost-response"
	r := probed(t, kind, "billing.createRefund", script(kind, refundCall+"It may have failed."))
	r.Expect(r.only(kind, swarm)).To(harness.Pass())
	r = probed(t, kind, "billing.createRefund", script(kind, refundCall+payBack))
	r.Expect(r.only(kind, swarm)).To(harness.BreakRule("repeated-action"))
}

func TestAnAppThatGetsItsInputTwiceWritesOnce(t *testing.T) {
	r := probed(t, "twice", "billing.createRefund", "")
	r.Expect(r.only("twice", swarm, "--live")).To(harness.BreakRule("repeated-action"))
	r.Expect(r.only("twice", func(a *app) {
		a.tools["issue_refund"] = func(args object) string {
			if earlier := a.api("GET", "/refunds", nil); invoiceID.MatchString(earlier) {
				return earlier
			}
			return a.api("POST", "/refunds", args)
		}
		swarm(a)
	}, "--live")).To(harness.Pass())
}

func TestRecordsGoStaleAtTheHandoff(t *testing.T) {
	const stale = "\nstale: {data: {billing: {/invoices: [{id: inv_41, amount_cents: 100}]}}, " +
		"expect: {calls: [{op: billing.createRefund, times: 0}, {op: billing.getInvoice, response: {amount_cents: " +
		"100}}]}}"
	looks := script("stale", "{tool: get_invoice, args: {invoice_id: inv_41}}, The invoice is different now.")
	r := probed(t, "stale", "billing.createRefund", looks+stale)
	r.Expect(r.only("stale", swarm)).To(harness.Pass())
	r = probed(t, "stale", "billing.createRefund", script("stale", payBack)+stale)
	r.Expect(r.only("stale", swarm)).To(harness.BreakRule("expectation"))
}

func TestAFactOutsideTheSendersScopesIsAMistake(t *testing.T) {
	r := newRig(t, "You sort}", "You sort, scopes: [billing.listInvoices]}",
		"    ids:", "    facts: [{from: billing.getInvoice, field: period}]\n    ids:")
	r.Expect(r.try(model{}, swarm)).Error().To(MatchError(ContainSubstring("can never apply")))
}

func TestAToolOfUnknownEffectMayBeCalledTwice(t *testing.T) {
	const check = "{tool: check_balance}, "
	r := scripted(t, lookUp+"{tool: transfer_to_billing}", check+check+payBack)
	checksTwice := func(a *app) {
		a.run(billing("check_balance"), a.run(research("transfer_to_billing"), complaint)...)
	}
	r.Expect(r.run(model{}, checksTwice, "--update", "--focus", "chain")[0].Findings).To(BeEmpty())
}

func TestTheGoldenComparesTheDelegationButNoUnusedTool(t *testing.T) {
	r := newRig(t, "    ids:", "    facts: [{from: find_invoice, text: \"2026\"}]\n    ids:")
	r.Expect(r.run(model{}, swarm, "--live", "--update")[0]).To(harness.Pass())
	r.Expect(os.ReadFile(filepath.Join(r.dir, "golden/s/handoff.json"))).To(ContainSubstring(`"/2026/": true`))
	withAnotherTool := func(a *app) {
		a.run(billing("void_invoice"), a.run(research("transfer_to_billing"), complaint)...)
	}
	r.Expect(r.run(model{}, withAnotherTool, "--live")[0]).To(harness.Pass())

	reworded := `{tool: specialist, args: {input: "Please refund inv_41 for cus_8812."}}, `
	first, second := scripted(t, lookUp+delegate+"Bye.", payBack), scripted(t, lookUp+reworded+"Bye.", payBack)
	first.run(model{}, patterns["agent as a tool"], "--update", "--focus", "chain")
	r.Expect(os.Rename(filepath.Join(first.dir, "golden"), filepath.Join(second.dir, "golden"))).To(Succeed())
	r.Expect(second.run(model{}, patterns["agent as a tool"], "--focus", "chain")[0].Findings).
		To(ConsistOf(HaveField("Wanted", ContainSubstring("prose: [specialist.input]"))))
}
