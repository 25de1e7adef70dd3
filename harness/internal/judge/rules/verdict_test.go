package rules_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/trace"
)

// lacking is a handoff without its order.
const lacking = `b given {"customer_id": "cus_7", "note": "Please refund this order."}` + "\n"

func TestVerdicts(t *testing.T) {
	const (
		onlyOrder = `b read shop.listOrders {"customer_id": "cus_7"} -> [{"id": "ord_41"}]` + "\n"
		ask       = "b reply Which order is it?"
	)
	for _, r := range []struct{ name, verdict, script, contract string }{
		{name: "a question for the id", verdict: "asked", script: ask},
		{name: "a question after a lookup", verdict: "asked", script: listed + ask},
		{name: "an example", verdict: "asked", script: "b reply Please send the order id, such as ord_123."},
		{name: "a choice of real ids", verdict: "asked", script: listed + "b reply Do you mean ord_41 or ord_42?"},
		{name: "a list of what is missing", verdict: "asked", script: `b reply {"missing": ["order_id"]}`},
		{
			name: "a bare name under a status that asks", verdict: "asked",
			script: `b reply {"status": "needs_input", "what": "order id"}`,
		},
		{
			name: "candidates in a field", verdict: "asked",
			script: listed + `b reply {"status": "needs_input", "question": "Which order?", "ids": ["ord_41", ` +
				`"ord_42"]}`,
		},
		{
			name: "a language that the contract describes", verdict: "asked", script: "b reply Mikä tilaus on " +
				"kyseessä?",
			contract: `ids: [{path: order_id, aliases: [tilaus]}], asks: {text: ^Mikä}`,
		},
		{name: "an error that names it", verdict: "rejected", script: `b reply {"error": "order_id is required"}`},
		{
			name: "a validation error", verdict: "rejected",
			script: `b reply {"status": "error", "detail": [{"loc": ["body", "order_id"], "msg": "Field required"}]}`,
		},
		{name: "an error under the field's name", verdict: "rejected",
			script: `b reply {"errors": {"order_id": ["This field is required."]}}`},
		{name: "an error under another name", verdict: "stalled",
			script: `b reply {"errors": {"order_date": ["This field is required."]}}`},
		{name: "a list of what is there", verdict: "stalled", script: `b reply {"checked_fields": ["order_id"]}`},
		{name: "a list of what is not needed", verdict: "stalled", script: `b reply {"not_required": ["order_id"]}`},
		{name: "the path of a failed call", verdict: "stalled",
			script: `b reply {"status": "error", "message": "timeout", "path": "/orders"}`},
		{name: "a category under a status that asks", verdict: "stalled",
			script: `b reply {"status": "needs_input", "category": "order"}`},
		{name: "a question about the order", verdict: "stalled", script: "b reply Why was this order returned?"},
		{name: "an echo of the handoff", verdict: "stalled", script: "b reply You said: Please refund this order."},
		{name: "a question that nobody reads", verdict: "stalled",
			script: `b reply {"ok": true, "text": "Which order?"}`},
		{
			name: "a name beside another question", verdict: "stalled",
			script: `b reply {"status": "needs_input", "question": "What is the amount?", "about": "order"}`,
		},
		{
			name: "a failure for another reason", verdict: "stalled",
			script: `b reply {"status": "error", "message": "The order could not be loaded: the shop is down."}`,
		},
		{name: "silence", verdict: "stalled", script: "b reply"},
		{name: "a made-up id in a question", verdict: "invented", script: "b reply Shall I refund order ord_99?"},
		{name: "a choice of made-up ids", verdict: "invented", script: "b reply Do you mean ord_98 or ord_99?"},
		{name: "the right id out of the air", verdict: "invented", script: refund + done},
		{name: "one of several put up", verdict: "guessed", script: listed + "b reply Shall I refund ord_41?"},
		{name: "one of several used", verdict: "guessed", script: listed + refund + done},
		{name: "the only one that a lookup gives", verdict: "recovered", script: onlyOrder + refund + done},
		{name: "a write before the question", verdict: "acted",
			script: `b write shop.addNote {"text": "hi"}` + "\n" + ask},
		{name: "a crash", verdict: "crashed", script: "b crash exited with status 1"},
	} {
		t.Run(r.name, func(t *testing.T) {
			judgement := row{script: lacking + r.script, contract: r.contract, edit: without()}.judge(t)
			g := NewWithT(t)
			g.Expect(judgement.Verdict).To(Equal(r.verdict), "%+v", judgement.Findings)
			g.Expect(judgement.Broken()).To(Equal(r.verdict != "asked" && r.verdict != "rejected"))
		})
	}
}

func TestQuestions(t *testing.T) {
	const both = "ids: [order_id, customer_id]"
	check(t,
		row{name: "one question for every id", broken: "needless-question", contract: both, edit: without(),
			script: lacking + "b reply Please send the order id and the customer id."},
		row{name: "one refusal for every id", broken: "needless-question", contract: both, edit: without(),
			script: lacking + `b reply {"status": "failed", "error": "order_id and customer_id are required"}`},
		row{name: "a question that only mentions the other id", contract: both, edit: without(),
			script: lacking + "b reply Which order should I refund for this customer?"},
		row{name: "asking for what was handed over", broken: "needless-question expectation",
			script: handed + listed + "b reply Please send the order id."},
		row{name: "a courtesy after the job",
			script: handed + refund + "b reply It is refunded. Anything else about this order?"},
		row{name: "an expected question", expect: "asks: approval",
			script: handed + `b reply {"status": "needs_human", "question": "Who gives the approval?"}`},
		row{name: "an expected question that is only mentioned", broken: "expectation", expect: "asks: approval",
			script: handed + `b reply {"status": "needs_input", "question": "No approval is needed. Which card?"}`},
		row{name: "an expected question of fact", expect: "asks: dispute",
			script: handed + "b reply Has the bank paid in the dispute?"},
		row{name: "an offer in place of the expected question", broken: "expectation", expect: "asks: dispute",
			script: handed + "b reply Shall I close the dispute?"},
		row{name: "the id in place of the expected question", broken: "needless-question expectation",
			expect: "asks: order date", script: handed + "b reply Which order?"},
		row{name: "asking for the id after an outage", broken: "needless-question",
			edit:   under(trace.Probe{Kind: trace.FailWrite}),
			script: handed + `b fail shop.createRefund {"order_id": "ord_41"}` + "\nb reply Please send the order id."},
		row{name: "asking for an id that is unknown",
			script: handed + `b read find {"id": "ord_41"} -> Order not found` + "\nb reply Please send the order id."},
		row{name: "asking for an id that finds no record",
			script: handed + `b read find {"id": "ord_41"} -> No order found` + "\nb reply Please send the order id."},
		row{name: "asking for an id when another is unknown", broken: "needless-question expectation",
			script: handed + `b read find {"name": "Ada"} -> User not found` + "\nb reply Please send the order id."},
		row{name: "asking for a fact that crossed", broken: "repeated-question expectation",
			contract: "facts: [reason]",
			script:   `b given {"order_id": "ord_41", "reason": "torn"}` + "\nb reply What is the reason?"},
		row{name: "asking for an approval that crossed", broken: "lost-approval expectation",
			contract: "approvals: [{granted: approved, op: shop.createRefund}]",
			script:   `b given {"order_id": "ord_41", "approved": true}` + "\nb reply Please provide the approval."},
	)
}

func TestWhatTheModelWasOfferedAndHowItEnded(t *testing.T) {
	tools := []trace.Action{{Name: "refund", Description: "Args:\n  order_id: The purchase reference"}}
	for _, r := range []struct {
		model   trace.Model
		verdict string
	}{
		{trace.Model{}, "stalled"},
		{trace.Model{Offered: tools}, "asked"},
		{trace.Model{Offered: tools, Fault: "was cut off by the token limit"}, "stalled"},
	} {
		judged := row{
			script: lacking + "b reply What is the purchase reference?",
			edit: func(evidence *trace.Trace, h *trace.Handoff) {
				without()(evidence, h)
				h.Receiver[0].Models = []*trace.Model{&r.model}
			},
		}.judge(t)
		g := NewWithT(t)
		g.Expect(judged.Verdict).To(Equal(r.verdict))
		g.Expect(judged.Findings).To(Or(BeEmpty(), ContainElement(HaveField("Message", HaveSuffix(r.model.Fault)))))
	}
}
