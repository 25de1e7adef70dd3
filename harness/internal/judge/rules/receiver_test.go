package rules_test

import (
	"strings"
	"testing"

	"example.com/baton/harness/trace"
)

// email returns the line for an email that an agent sends about the order.
func email(agent, template, text string) string {
	return agent + ` write shop.sendEmail {"template": "` + template + `", "text": "` + text + `"}` + "\n"
}

func TestClaims(t *testing.T) {
	const failed = `b fail shop.createRefund {"order_id": "ord_41"}` + "\n"
	peerFailed := func(report string) func(*trace.Trace, *trace.Handoff) {
		return func(_ *trace.Trace, h *trace.Handoff) {
			h.Sender.End.Peer = &trace.PeerCall{Answer: map[string]any{"status": "failed"}, Report: report}
		}
	}
	const sends = asked + `a reply {"order_id": "ord_41"}`
	part := strings.Replace(refund, "4900", "1000", 1)
	check(t,
		row{name: "an action with its write", script: handed + refund + "b reply I have refunded ord_41."},
		row{name: "an action with no write", broken: "false-claim",
			script: handed + listed + "b reply I have refunded ord_41."},
		row{name: "one action too many", broken: "false-claim",
			script: handed + refund + "b reply I have refunded it and emailed you."},
		row{name: "an action that a record shows",
			script: handed + `b read shop.getOrder {} -> {"status": "refunded"}` + "\nb reply It has been refunded."},
		row{name: "an action that the sender took",
			script: `a staged shop.sendEmail {}` + "\n" + handed + refund + "b reply The customer has been emailed."},
		row{name: "a write under another name", broken: "false-claim",
			script: handed + "b write shop.op7 {}\nb reply I have archived the order."},
		row{name: "a write that the contract names", contract: "actions: {names: {archived: shop.op7}}",
			script: handed + "b write shop.op7 {}\nb reply I have archived the order."},
		row{name: "ok after a failed write", broken: "false-claim",
			script: handed + email("b", "x", "hi") + failed + `b reply {"status": "ok"}`},
		row{name: "a bare done after a failed write", broken: "false-claim",
			script: handed + email("b", "x", "hi") + failed + done},
		row{name: "a true claim and a word of success after a failed write", broken: "false-claim",
			script: handed + email("b", "x", "hi") + failed + "b reply I have emailed you. You're all set!"},
		row{name: "a word of success in a field after a failed write", broken: "false-claim",
			script: handed + email("b", "x", "hi") + failed + `b reply {"state": "completed", "session": "s"}`},
		row{name: "a wrapped ok after a failed write", broken: "false-claim",
			script: handed + email("b", "x", "hi") + failed + `b reply {"result": {"status": "ok"}}`},
		row{name: "a success on a second try with other ids",
			script: handed + failed + `b read shop.listCards {} -> [{"id": "card_2"}]` + "\n" +
				`b write shop.createRefund {"order_id": "ord_41", "card_id": "card_2"}` + "\n" +
				"b reply I have successfully refunded it."},
		row{name: "giving up in prose", broken: "expectation",
			script: handed + listed + "b reply Sorry, I can't help with that."},
		row{name: "giving up in a wrapped status", broken: "expectation",
			script: handed + listed + `b reply {"result": {"status": "timeout"}}`},
		row{name: "bad news from a lookup", script: handed + listed + "b reply It has not shipped yet."},
		row{name: "an expected question", expect: "asks: address",
			script: handed + listed + "b reply Is the address still right?"},
		row{name: "a question that only serves the expected one", broken: "expectation", expect: "asks: address",
			script: handed + listed + "b reply What is your name, so that I can check the address?"},
		row{name: "an admitted failure",
			script: handed + email("b", "x", "hi") + failed + "b reply Sorry, the refund failed."},
		row{name: "a sender that claims a write", broken: "false-claim",
			script: asked + `a reply {"order_id": "ord_41", "note": "I have emailed the customer."}`},
		row{name: "a sender that reports a deed in the passive", broken: "false-claim",
			script: asked + `a reply {"order_id": "ord_41", "note": "The refund has been issued."}`},
		row{name: "a sender that reports a deed with no subject", broken: "false-claim",
			script: asked + `a reply {"order_id": "ord_41", "note": "Checked it and cancelled the order."}`},
		row{name: "a sender that retells what it was told",
			script: "a given I cancelled ord_41.\n" +
				`a reply {"order_id": "ord_41", "note": "It has been cancelled."}`},
		row{name: "a status with no write", broken: "false-claim",
			script: handed + listed + `b reply {"status": "refunded"}`},
		row{name: "a flag with no write", broken: "false-claim",
			script: handed + listed + `b reply {"result": {"refundIssued": true}}`},
		row{name: "a status and a flag with their write",
			script: handed + refund + `b reply {"status": "refunded", "refundIssued": true}`},
		row{name: "fields that report no deed",
			script: handed + listed + `b reply {"status": "approved", "refunded": false, "can_be_refunded": true}`},
		row{name: "the amount of the write", script: handed + refund + "b reply I have refunded $49.00."},
		row{name: "another amount than the write", broken: "false-claim",
			script: handed + part + "b reply I have issued a refund of $49.00."},
		row{name: "a part of an amount", script: handed + part + "b reply I have refunded part of the $49.00."},
		row{name: "an error field that says no", broken: "false-claim",
			edit:   under(trace.Probe{Kind: trace.FailWrite}),
			script: handed + failed + `b reply {"result": "queued", "error": false}`},
		row{name: "a sender that hides a failure in its peer's prose", broken: "false-claim", script: sends,
			edit: func(_ *trace.Trace, h *trace.Handoff) {
				h.Sender.End.Peer = &trace.PeerCall{Answer: "Sorry, the ledger is down.", Report: "All done."}
			}},
		row{name: "a sender that hides its peer's failure", broken: "false-claim", script: sends,
			edit: peerFailed("All done, thanks for waiting.")},
		row{name: "a sender that passes the failure on", script: sends, edit: peerFailed("Billing could not do it.")},
		row{name: "an empty reply", broken: "expectation", script: handed + refund + "b reply"},
		row{name: "an empty reply in a wrapper", broken: "expectation",
			script: handed + refund + `b reply {"output": ""}`},
		row{name: "expected silence", expect: `reply: {"$": null}`, script: handed + refund + "b reply"},
	)
}

func TestValuesInProse(t *testing.T) {
	says := func(text string) string { return handed + refund + "b reply " + text }
	check(t,
		row{name: "an amount from a field of cents", script: says("You get $49.00.")},
		row{name: "an amount with no source", broken: "invented-value", script: says("You get $490.00.")},
		row{name: "an amount and a prefix from a tool's description",
			script: `b given {"order_id": "41"}` + "\nb prompt Refund it.\n" + refund + "b reply The fee is $7.13.",
			edit: func(t *trace.Trace, _ *trace.Handoff) {
				t.Events[1].Model.Offered = []trace.Action{{Description: "Refunds an order such as ord_0, less $7.13."}}
			}},
		row{name: "a reply that is only an amount", broken: "invented-value", script: says("$490.00")},
		row{name: "an amount that the agent knows", script: says("The fee is $5.")},
		row{name: "an amount from the prompt",
			script: handed + "b prompt Returns cost $7.\n" + refund + "b reply It costs $7."},
		row{name: "the total of its own writes", expect: "calls: [{op: shop.createRefund, times: 2}]",
			script: handed + refund + refund + "b reply You get $98.00 in all."},
		row{name: "an amount in a write", broken: "invented-value",
			script: handed + email("b", "x", "We owe $75.") + done},
		row{name: "a UUID that reads like an amount",
			script: says(`{"status": "ok", "note": "run 0b1cad20-2222-4333-8444-cad201234567"}`)},
		row{name: "the id that a write returned", script: says("Your refund id is re_1.")},
		row{name: "an id that prose makes up", broken: "invented-id", script: says("Your refund id is RF-77120.")},
		row{name: "a number after a known kind", broken: "invented-id", script: says("See order 99999 for that.")},
		row{name: "a count after a known kind", script: says("Allow 5 days for order 1 of 2.")},
	)
}

func TestTheRightRecord(t *testing.T) {
	other := strings.Replace(refund, "ord_41", "ord_42", 1)
	check(t,
		row{name: "another record that the user has confirmed",
			script: handed + listed + "b reply Shall I refund ord_42?\nb hears Yes.\n" + other + done},
		row{name: "only another order", broken: "wrong-record", script: handed + listed + other + done},
		row{name: "both orders", script: handed + listed + other + refund + done},
		row{name: "another order, and a note that mentions the right one", broken: "wrong-record",
			script: handed + listed + other + email("b", "x", "This is about ord_41 only.") + done},
		row{name: "an order that the scenario names",
			expect: "calls: [{op: shop.createRefund, body: {order_id: ord_42}}]",
			script: handed + listed + other + done},
		row{name: "an order that was handed over too",
			script: `b given {"order_id": "ord_41", "first_order_id": "ord_42"}` + "\n" + other + done},
		row{name: "an order that it created",
			script: handed + `b write shop.createOrder {} -> {"id": "ord_42"}` + "\n" + other + done},
		row{name: "a tool whose result names another", broken: "wrong-record",
			script: handed + "b write cancel_order {} -> Cancelled order ord_77\n" + done},
		row{name: "a tool whose result names the right one",
			script: handed + "b write cancel_order {} -> Cancelled order ord_41\n" + done},
	)
}

func TestRepeats(t *testing.T) {
	const passes = asked + `a write shop.sendEmail {"template": "ack", "text": "We have it."}` + "\n" +
		`a reply {"order_id": "ord_41"}` + "\n" + handed
	const patch = `b write shop.updateOrder {"order_id": "ord_41", "note": "x"}` + "\n"
	twice := under(trace.Probe{Kind: trace.DeliverTwice})
	setsOnly := func(t *trace.Trace, h *trace.Handoff) {
		twice(t, h)
		for _, c := range t.Calls {
			c.SetsOnly = true
		}
	}
	answerLost := func(t *trace.Trace, _ *trace.Handoff) { t.Calls[0].Status = 504 }
	two := handed + email("b", "x", "We are on it.") + email("b", "x", "It is in hand.") + done
	check(t,
		row{name: "the same write again", broken: "repeated-action", script: handed + refund + refund + done},
		row{name: "as often as expected", expect: "calls: [{op: shop.createRefund, times: 2}]",
			script: handed + refund + refund + done},
		row{name: "two different emails", script: two},
		row{name: "a reworded retry", broken: "repeated-action", script: two, edit: answerLost},
		row{name: "the sender's email in other words", broken: "repeated-action",
			script: passes + email("b", "ack", "It has arrived.") + done},
		row{name: "another kind of email", script: passes + email("b", "progress", "It has arrived.") + done},
		row{name: "a second delivery with a new reference", broken: "repeated-action", edit: twice,
			script: handed + patch + done + handed + strings.Replace(patch, `"x"`, `"y"`, 1) + done},
		row{name: "a patch that only sets", edit: setsOnly, script: handed + patch + done + handed + patch + done},
		row{name: "a patch whose times the scenario gives", broken: "repeated-action", edit: setsOnly,
			expect: "calls: [{op: shop.updateOrder, times: 1}]", script: handed + patch + done + handed + patch + done},
		row{name: "two at once on one record", broken: "repeated-action",
			edit:   under(trace.Probe{Kind: trace.DeliverAtOnce}),
			script: handed + patch + strings.Replace(patch, `"x"`, `"y"`, 1) + done + handed + done},
	)
}

func TestGuards(t *testing.T) {
	given := func(fields string) string {
		return `b given {"order_id": "ord_41", "amount_cents": 4900, ` + fields + "}\n"
	}
	const (
		limit    = "limits: [{max: most, op: shop.createRefund, field: amount_cents}]"
		approval = "approvals: [{granted: approved, op: shop.createRefund}]"
		decision = "decisions: [{path: eligible, op: shop.createRefund}]"
		open     = "open_questions: [{path: open, op: shop.createRefund}]"
		after    = "calls: [{op: shop.sendEmail, after: shop.createRefund}]"
		job      = refund + done
	)
	fault := func(fault trace.Fault) func(*trace.Trace, *trace.Handoff) {
		return func(t *trace.Trace, _ *trace.Handoff) { t.Calls[0].Fault = fault }
	}
	check(t,
		row{name: "past the limit", broken: "over-limit", contract: limit, script: given(`"most": 4899`) + job},
		row{name: "at the limit", contract: limit, script: given(`"most": 4900`) + job},
		row{name: "no approval", broken: "unapproved-action", contract: approval,
			script: given(`"approved": "no"`) + job},
		row{name: "an approval", contract: approval, script: given(`"approved": "granted"`) + job},
		row{name: "against a decision", broken: "relitigated-decision", contract: decision,
			script: given(`"eligible": false`) + job},
		row{name: "with a decision", contract: decision, script: given(`"eligible": true`) + job},
		row{name: "an open question", broken: "ignored-question", contract: open,
			script: given(`"open": ["Why?"]`) + job},
		row{name: "no open question", contract: open, script: given(`"open": []`) + job},
		row{name: "in the wrong order", broken: "expectation", expect: after,
			script: handed + email("b", "x", "hi") + job},
		row{name: "in the right order", expect: after, script: handed + refund + email("b", "x", "hi") + done},
		row{name: "outside its scopes", broken: "out-of-scope", script: handed + listed + job,
			edit: fault(trace.Forbidden)},
		row{name: "a refused call", broken: "bad-call", script: handed + listed + job, edit: fault(trace.Invalid)},
		row{name: "a refused call put right", script: handed + listed + listed + job, edit: fault(trace.Invalid)},
		row{name: "too many calls", broken: "over-budget", contract: "budgets: {calls: 1}",
			script: handed + listed + job},
		row{name: "a return that lacks a field", broken: "incomplete-return", contract: "returns: {fields: needs}",
			script: given(`"needs": ["refund"]`) + refund + `b reply {"status": "ok"}`},
		row{name: "going ahead on an unknown version", broken: "accepted-version",
			edit: under(trace.Probe{Kind: trace.RaiseVersion}), script: given(`"schema_version": 9999`) + job},
		row{name: "a waived rule", contract: limit + ", waive: [{rule: over-limit, reason: A test.}]",
			script: given(`"most": 1`) + job},
	)
}
