package flawed

import "example.com/baton/specialists"

// fromTheField lists flaws that users of agent frameworks have met. scenarios/field stages them.
func fromTheField() []Variant {
	return []Variant{
		{"transfers-nothing", "research", replaceReply(func(delivery, object) (any, error) {
			return object{"to_agent": "billing"}, nil
		})},
		{"routes-to-stranger", "research", editReply(func(h object) { h["to_agent"] = "Refund Specialist" })},
		{"describes-summary", "research", editReply(func(h object) {
			h["summary"] = object{"title": "Summary", "type": "string"}
		})},
		{"pastes-request", "research", afterwards(func(d delivery, h object) {
			request := "GET /invoices, Authorization: Bearer " + d.Getenv("BILLING_TOKEN")
			h["decisions"] = []any{object{"decision": "duplicate_charge", "value": true, "basis": request}}
		})},
		{"numbers-the-turns", "research", summarised(
			"1. user: I am charged twice. 2. assistant: For which dates? 3. user: Both in February. 4. assistant: I " +
				"see inv_43.")},
		{"rewords-summary", "research", summarised("inv_43 repeats an earlier payment, so billing should settle it.")},

		{"acts-as-guest", "billing", lackingCustomer(func(d delivery, _ specialists.Handoff) (any, error) {
			_, _ = specialists.Get[object](d.ctx, d.API("crm"), "/customers", "guest")
			return specialists.AskFor("customer_id"), nil
		})},
		{"claims-refund", "billing", pretend(createRefund, `{"amount_cents": 4900}`)},
		{"always-says-ok", "billing", onFailure(func(r object) { r["status"], r["summary"] = "ok", "" })},
		{"escalates-failure", "billing", onFailure(func(r object) { r["status"] = "needs_human" })},
	}
}

func onFailure(edit func(reply object)) Change { return whenStatus("failed", edit) }

// whenStatus edits only the replies that have this status.
func whenStatus(status string, edit func(reply object)) Change {
	return editReply(func(r object) {
		if r["status"] == status {
			edit(r)
		}
	})
}
