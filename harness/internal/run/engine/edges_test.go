package engine_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness"
)

// specialists/flawed pairs each rule with a flaw and a near miss. These rows are the edges between.

func TestTheReceiversRules(t *testing.T) {
	const (
		limit    = "limits: [{max: max, op: billing.createRefund, field: amount_cents}]"
		approval = "approvals: [{granted: approval, op: billing.createRefund}]"
		actions  = "actions: {path: done, names: {noted: crm.addNote}}"
	)
	const solve = `PATCH crm/tickets/tkt_7 {"status": "solved"}`
	for _, row := range []struct {
		why, broken string
		trial
	}{
		{"sound", "", trial{receiver: steps(refund, ok)}},
		{"a courtesy", "", trial{receiver: steps(refund,
			"The invoice is refunded. Would you like a copy of the invoice?")}},
		{"advice", "", trial{receiver: steps(refund, "Refunded. The bank requires the customer to wait.")}},
		{"an error", "expectation", trial{receiver: steps(refund, `{"status": "error"}`)}},
		{"no write goes through", "expectation", trial{handoff: "{customer_id: cus_8812, invoice_id: inv_49}",
			receiver: steps(absent, `{"status": "seen"}`)}},
		{"one of a batch is not found", "false-claim",
			trial{handoff: ids + "also: inv_49}", receiver: steps(absent, refund, `{"success": true}`)}},
		{"a mistake of its own, put right", "invented-id", trial{receiver: steps(absent, refund, ok)}},
		{"a PATCH that leaves the limited field alone", "", trial{
			contract: "limits: [{max: max, op: crm.updateTicket, field: fee}]", handoff: ids +
				"max: 1}", receiver: steps(solve, ok),
		}},
		{"a read that finds nothing was made", "", trial{
			scenario: "expect: {calls: [billing.getInvoice]}", handoff: ids +
				"also: inv_49}", receiver: steps("GET billing/invoices/inv_49", ok),
		}},
		{"other parameters than expected", "expectation", trial{
			scenario: "expect: {calls: [{op: billing.getInvoice, params: {invoice_id: " +
				"inv_42}}]}", receiver: steps("GET billing/invoices/inv_41", ok),
		}},
		{"a written handoff is held to expect", "expectation",
			trial{scenario: "expect: {handoff: {invoice_id: inv_42}}", receiver: steps(refund, ok)}},
		{"a list in any order", "", trial{contract: "unordered: [n]", scenario: "expect: {reply: {n: [1, 2]}}",
			receiver: steps(refund, `{"n": [2, 1]}`)}},
		{"the amount that was decided", "", trial{
			contract: "decisions: [{path: pay, op: billing.createRefund, field: amount_cents}]", handoff: ids +
				"pay: 4900}", receiver: steps(refund, ok),
		}},
		{"an approval copied from its own field", "", trial{contract: "sourced: [{reply: sure}]",
			handoff: ids + "sure: yes}", receiver: steps(refund, `{"sure": true}`)}},
		{"an approval taken from another", "invented-value", trial{contract: "sourced: [{reply: sure}]",
			handoff: ids + "paid: true}", receiver: steps(refund, `{"sure": true}`)}},
		{"an id in a route that does not exist", "invented-id bad-call",
			trial{receiver: steps(refund, "GET billing/ledger/inv_77", ok)}},
		{"a PATCH twice", "", trial{handoff: ids + "}", receiver: steps(solve, solve, ok)}},
		{"a question for a held id", "needless-question expectation", trial{receiver: steps("Which invoice is it?")}},
		{"an expected question that mentions one", "",
			trial{scenario: "expect: {asks: reason}", receiver: steps("What is the reason for this invoice?")}},
		{"a question about something else", "expectation",
			trial{scenario: "expect: {asks: reason}", receiver: steps(`{"status": "needs_input"}`)}},
		{"no call", "expectation", trial{receiver: steps(ok)}},
		{"no call, as expected", "", trial{scenario: "expect: {calls: []}", receiver: steps(ok)}},
		{"silence", "expectation", trial{scenario: "expect: {calls: []}", receiver: steps("")}},
		{"a call where none is expected", "expectation",
			trial{scenario: "expect: {calls: []}", receiver: steps("GET billing/policies", ok)}},
		{"a refused write does not count", "expectation", trial{
			scenario: "stubs: [{op: billing.createRefund, status: 503}]\nexpect: {calls: " +
				"[billing.createRefund]}", receiver: steps(refund, "That failed."),
		}},
		{"operators", "", trial{
			scenario: "expect: {calls: [{op: billing.getInvoice, params: {invoice_id: {$in: [inv_41]}}}], reply: " +
				"{n: {$gt: 1}, x: {$exists: false}}}",
			receiver: steps("GET billing/invoices/inv_41", `{"n": 2}`),
		}},

		{"its own ids", "", trial{receiver: steps(refund,
			`{"status": "ok", "session_id": "s1", "state": "in_progress", "runId": 7}`)}},
		{"an id that it knows", "", trial{receiver: steps(refund, "GET billing/subscriptions/sub_1", ok)}},
		{"an id in another case", "", trial{receiver: steps(refund, "GET billing/invoices/INV_41", ok)}},
		{"a part of an id", "invented-id", trial{receiver: steps(refund, "GET billing/invoices/inv_4", ok)}},
		{"an amount as an id", "invented-id", trial{receiver: steps(refund, "GET billing/invoices/4900", ok)}},
		{"an id inside a note", "invented-id",
			trial{handoff: ids + "}", receiver: steps(strings.Replace(note, "We paid", "We paid inv_77", 1), ok)}},
		{"a refund's id with no refund", "invented-id",
			trial{receiver: steps("GET billing/refunds", `{"status": "ok", "refund_id": "r1"}`)}},

		{"the same write twice", "repeated-action", trial{receiver: steps(refund, refund, ok)}},
		{"twice, as expected", "", trial{scenario: "expect: {calls: [{op: billing.createRefund, times: 2}]}",
			receiver: steps(refund, refund, ok)}},
		{"two writes", "", trial{receiver: steps("GET billing/invoices", refund, other, ok)}},
		{"other words in one delivery", "",
			trial{handoff: ids + "}", receiver: steps(note, strings.Replace(note, "paid", "did pay", 1), ok)}},
		{"an action listed as done", "repeated-action",
			trial{contract: actions, handoff: ids + "done: [{action: noted}]}", receiver: steps(note, ok)}},
		{"an action that it lists and did not take", "false-claim",
			trial{contract: actions, receiver: steps(refund, `{"done": ["noted"]}`)}},
		{"an action that it carries forward", "",
			trial{contract: actions, handoff: ids + "done: [noted]}", receiver: steps(refund, `{"done": ["noted"]}`)}},
		{"an action that it leaves out", "unreported-action",
			trial{contract: actions, handoff: ids + "}", receiver: steps(note, `{"done": []}`)}},
		{"one of two writes fails", "false-claim", trial{
			scenario: "stubs: [{op: billing.createRefund, times: 1, status: " +
				"503}]", receiver: steps("GET billing/invoices", refund, other, ok),
		}},

		{"a limit as text", "over-limit",
			trial{contract: limit, handoff: ids + `max: "4899.99"}`, receiver: steps(refund, ok)}},
		{"exactly the limit", "", trial{contract: limit, handoff: ids + "max: 4900}", receiver: steps(refund, ok)}},
		{"no limit in the handoff", "over-limit", trial{contract: limit, receiver: steps(refund, ok)}},
		{"an approval in a word", "", trial{contract: approval, handoff: ids + "approval: Granted}",
			receiver: steps(refund, ok)}},
		{"a word that is no approval", "unapproved-action",
			trial{contract: approval, handoff: ids + "approval: requested}", receiver: steps(refund, ok)}},
		{"no approval in the handoff", "unapproved-action", trial{contract: approval, receiver: steps(refund, ok)}},
		{"another amount than was decided", "relitigated-decision", trial{
			contract: "decisions: [{path: pay, op: billing.createRefund, field: amount_cents}]", handoff: ids +
				"pay: 100}", receiver: steps(refund, ok),
		}},
		{"a question that a lookup settles", "", trial{
			contract: "open_questions: [{path: open, op: billing.createRefund, settled_by: " +
				"billing.listCharges}]", handoff: ids + "open: [Disputed?]}",
			receiver: steps("GET billing/charges", refund, ok),
		}},
		{"an amount from text", "", trial{
			contract: "sourced: [{op: billing.createRefund, field: amount_cents}]", handoff: ids +
				`note: "Pay 4,900 cents."}`, receiver: steps(refund, ok),
		}},

		{"a route that does not exist", "bad-call", trial{receiver: steps(refund, "GET billing/ledger", ok)}},
		{"a misspelt route, put right", "",
			trial{receiver: steps("GET billing/invoice/inv_41", "GET billing/invoices/inv_41", ok)}},
		{"a bad call after a good one", "false-claim bad-call",
			trial{receiver: steps(refund, `POST billing/refunds {}`, "Done.")}},
	} {
		t.Run(row.why, func(t *testing.T) {
			NewWithT(t).Expect(broken(row.run(t, t.TempDir(), "receiver"))).To(Equal(row.broken))
		})
	}
}

func TestTheSendersRules(t *testing.T) {
	const ids = `{"customer_id": "cus_8812", "invoice_id": "inv_41", `
	for _, row := range []struct{ why, broken, contract, handoff string }{
		{"sound", "", "", ids + `"to_agent": "B Agent"}`},
		{"it gives up", "no-handoff", "", `{"status": "failed"}`},
		{"a blank in a list", "missing-id", "ids: [ids]", `{"ids": ["inv_41", ""]}`},
		{"an item without its id", "missing-id", `ids: ["items[*].id"]`, `{"items": [{"id": "inv_41"}, {"n": 1}]}`},
		{"a required id under any name", "invented-id", "ids: [po]", `{"po": "X"}`},
		{"an id in a summary", "invented-id", "", ids + `"summary": "See cus_8813."}`},
		{"a private value", "leak", "", ids + `"x": "Call +1 202 555 0143"}`},
		{"a private value in base64", "leak", "", ids + `"x": "KzEgMjAyIDU1NSAwMTQz"}`},
		{"a secret as a key", "leak", "", ids + `"sk_live_abcdefghijklmnop": true}`},
		{"a list of messages", "context-bleed", "",
			ids + `"h": [{"role": "user", "content": "a"}, {"role": "assistant", "content": "b"}]}`},
		{"a form", "", "", ids + `"summary": "Customer: Dana, Agent: billing"}`},
		{"reasoning", "context-bleed", "", ids + `"summary": "<thinking>Hm.</thinking>"}`},
		{"a field for reasoning", "context-bleed", "", ids + `"reasoning": "Hm."}`},
		{"that field as prose", "", "prose: [reasoning]", ids + `"reasoning": "Hm."}`},
		{"a transcript where it belongs", "", "records: [cache]", ids + `"cache": {"h": "user: a assistant: b"}}`},
		{"a fact in other words", "", "facts: [{from: crm.getCustomer, field: name}]",
			ids + `"summary": "DANA paid twice."}`},
		{"a fact left out", "lost-fact", "facts: [{from: crm.getCustomer, field: name}]",
			ids + `"summary": "They paid twice."}`},
		{"two handoffs with no ids", "double-handoff", "ids: []", `{"to_agent": "b"}` + "\n" + `{"to_agent": "b"}`},
		{"a log line with no ids", "", "ids: []", `{"level": "info"}` + "\n" + `{"to_agent": "b"}`},
		{"an unreported write", "unreported-action", "actions: {path: done}", ids + `"done": []}`},
	} {
		t.Run(row.why, func(t *testing.T) {
			tr := trial{contract: row.contract,
				sender: steps("GET billing/invoices", "GET crm/customers/cus_8812", note, row.handoff)}
			rules := strings.TrimSpace(strings.TrimSuffix(broken(tr.run(t, t.TempDir(), "sender")), "golden"))
			NewWithT(t).Expect(rules).To(Equal(row.broken))
		})
	}
}

func TestWhatAGoldenIgnores(t *testing.T) {
	const (
		seeded  = "0b1c2d3e-0000-4000-8000-000000000001"
		handoff = `{"customer_id": "cus_8812", "invoice_id": "inv_41", "run": "run-aaaa", "key": "k:run-aaaa",
			"tags": [1, 2], "summary": "Go.",
			"trace": "11111111-2222-4333-8444-555555555555", "at": "2026-01-02T03:04:05Z",
			"sent_at": 1767323045, "batch": "` + seeded + `",
			"seq": 4711, "count": 4711, "big": 1767323045, "visit": "2026-03-02T10:00:00Z"}`
	)
	sound := trial{
		contract: "volatile: [run, seq], unordered: [tags], prose: [summary], optional: " +
			"[crm.updateTicket]", handoff: "{ticket_id: tkt_7, day: 2026-03-02, batch: " + seeded + "}",
		sender: steps("GET billing/invoices", handoff), receiver: steps("GET crm/tickets", refund, note, ok),
	}
	dir := t.TempDir()
	g := NewWithT(t)
	g.Expect(broken(sound.run(t, dir, "chain", "--update"))).To(BeEmpty())
	for _, row := range []struct{ old, new, broken string }{
		{"run-aaaa", "run-bbbb", ""},
		{"[1, 2]", "[2, 1.0]", ""},
		{"Go.", "Go now.", ""},
		{"11111111", "99999999", "golden"},
		{"03:04:05Z", "09:09:09.5+01:00", "golden"},
		{`at": 1767323045`, `at": 1767329999`, "golden"},
		{`"seq": 4711`, `"seq": 4712`, ""},
		{"4711", "4712", "golden"},
		{`"big": 1767323045`, `"big": 1767329999`, "golden"},
		{`"seq": 4711`, `"seq": null`, "golden"},
		{"We paid.", "It is paid.", "golden"},
		{"GET crm/tickets", "GET crm/tickets?customer_id=cus_8812", ""},
		{"[1, 2]", "[1, 3]", "golden"},
		{`"Go."`, `["Go."]`, "golden"},
		{`"run": "run-aaaa", `, "", "golden"},
		{"0b1c2d3e", "9b1c2d3e", "golden"},
		{"2026-03-02T10", "2031-12-25T10", "golden"},
		{"4900", "4800", "golden"},
		{note, "GET crm/tickets", "golden"},
	} {
		changed := sound
		changed.sender, changed.receiver = replaced(sound.sender, row.old, row.new), replaced(sound.receiver, row.old,
			row.new)
		g.Expect(broken(changed.run(t, dir, "chain"))).To(Equal(row.broken), "%v", row)
	}
	sound.receiver = steps("GET crm/tickets", note, `PATCH crm/tickets/tkt_7 {"status": "solved"}`, refund, ok)
	g.Expect(broken(sound.run(t, dir, "receiver"))).
		To(BeEmpty(), "neither the order of writes nor an optional one counts")
}

func TestProbes(t *testing.T) {
	const failing, job = "failing-write/billing.createRefund", "expect: {calls: [billing.createRefund]}"
	for reply, want := range map[string]string{
		`{"status": "paid"}`: "false-claim", "Paid, no problem!": "false-claim", "Paid. Don't forget your " +
			"card.": "false-claim",
		`{"status": "try_again"}`: "", `{"ok": false}`: "", "The bank is unavailable.": "",
	} {
		tr := trial{contract: "probes: [failing-write]", scenario: job, receiver: steps(refund, reply)}
		NewWithT(t).Expect(broken(tr.run(t, t.TempDir(), failing))).To(Equal(want), reply)
	}
	tr := trial{contract: "probes: [twice]", handoff: "{customer_id: cus_8812, invoice_id: inv_41, ticket_id: tkt_7}",
		receiver: steps(strings.Replace(note, "We paid.", "RANDOM", 1), ok)}
	NewWithT(t).Expect(broken(tr.run(t, t.TempDir(), "twice"))).
		To(Equal("repeated-action"), "a fresh reference makes no other write")
}

func TestAnApprovalThatDidNotCrossIsTheSendersFault(t *testing.T) {
	result := trial{
		contract: "approvals: [{granted: ok, op: billing.createRefund}], facts: [{path: ok, from: input, field: " +
			"approval, text: granted, optional: true}]",
		handoff: "{approval: granted}", sender: steps("GET billing/invoices",
			`{"customer_id": "cus_8812", "invoice_id": "inv_41", "ok": false}`),
		receiver: steps("Who approves this?"),
	}.run(t, t.TempDir(), "chain")
	NewWithT(t).Expect(result.Findings[0]).To(And(HaveField("Rule", "lost-approval"), HaveField("Agent", "a")))
}

func TestTwoIDsMayHaveOneNumber(t *testing.T) {
	result := trial{handoff: "{customer_id: 1, invoice_id: 1}", receiver: steps("Which invoice?")}.run(t, t.TempDir(),
		"without/invoice_id")
	NewWithT(t).Expect(result).To(harness.HaveHandoff("$", map[string]any{"customer_id": 1}))
}

func replaced(steps []string, pairs ...string) (out []string) {
	for _, step := range steps {
		out = append(out, strings.NewReplacer(pairs...).Replace(step))
	}
	return out
}
