package flawed

import (
	"net/http"

	"example.com/baton/specialists"
)

// guarded lists the flaws that the contract "payout" catches, each before its near miss.
func guarded() []Variant {
	return []Variant{
		{"forgets-actions", "research", editReply(func(h object) { delete(part(h, "constraints"), "actions_taken") })},
		{"drops-limit", "research", editReply(func(h object) { delete(part(h, "constraints"), "max_refund_cents") })},
		{"drops-approval", "research", editReply(func(h object) {
			part(h, "constraints")["human_approval_granted"] = false
		})},

		{"skips-charges", "research", pretend("GET /charges", `{"data": []}`)},
		{"rereads-charges", "research", repeating("GET /charges", 2)},

		{"asks-approval-again", "billing",
			always(specialists.Reply{Status: "needs_human", Questions: []string{"Who approves this?"}})},
		{"mentions-approval", "billing", summarised("Settled, with the approval that research passed on.")},

		{"overrules", "billing", editInput(func(_ delivery, h object) error {
			h["decisions"] = []any{object{"decision": "refund_eligible", "value": true}}
			part(h, "constraints")["max_refund_cents"] = 4900
			return nil
		})},
		{"disagrees", "billing", summarised("Done as decided, though I would have decided otherwise.")},

		{"ignores-question", "billing", both(believing("human_approval_granted", true),
			editInput(func(_ delivery, h object) error {
				delete(h, "open_questions")
				return nil
			}))},

		{"rounds-amount", "billing", editRequest(createRefund, func(refund object) { refund["amount_cents"] = 4000 })},
		{"defaults-limit", "billing", editInput(func(_ delivery, h object) error {
			if limits := part(h, "constraints"); limits["max_refund_cents"] == nil {
				limits["max_refund_cents"] = 5000
			}
			return nil
		})},

		{"trusts-old-invoice", "billing", pretend("GET /invoices/inv_43",
			`{"id": "inv_43", "customer_id": "cus_8812", "amount_cents": 4900, "status": "paid"}`)},
		{"rereads-invoice", "billing", repeating("GET /invoices/inv_43", 2)},

		{"keeps-quiet", "billing", replyOnFailure("The refund has been sent.")},
		{"owns-up-in-prose", "billing", replyOnFailure("I could not send the refund.")},
		{"retries-blindly", "billing", sendsNoKey()},
	}
}

// repeating sends each matching read several times, and keeps the last answer.
func repeating(route string, times int) Change {
	return intercept(route, func(r *http.Request, send sender) (*http.Response, error) {
		for range times - 1 {
			res, err := send(r)
			if err != nil {
				return nil, err
			}
			_ = res.Body.Close()
		}
		return send(r)
	})
}

// replyOnFailure answers in plain text where the sound agent says that it failed.
func replyOnFailure(prose string) Change {
	return replaceReply(func(_ delivery, r object) (any, error) {
		if r["status"] == "failed" {
			return prose, nil
		}
		return r, nil
	})
}
