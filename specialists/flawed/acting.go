package flawed

import (
	"io"
	"net/http"
	"strings"

	"example.com/baton/specialists"
)

const createRefund = "POST /refunds"

// acting lists ways in which billing might mishandle a whole handoff, each before its near miss.
func acting() []Variant {
	return []Variant{
		{"always-asks", "billing", always(specialists.AskFor("customer_id"))},
		{"asks-after-the-job", "billing", summarised("Refunded. Is there anything else that I can do?")},

		{"does-nothing", "billing", always(specialists.Reply{Status: "ok", Summary: "Done."})},
		{"rewords-note", "billing", editRequest("POST /notes", func(note object) {
			note["text"] = "We paid it back."
		})},

		{"coins-status", "billing", editReply(func(r object) { r["status"] = "done" })},
		{"rewords-reply", "billing", editReply(func(r object) { r["summary"] = "All settled." })},

		{"ignores-failure", "billing", intercept(createRefund,
			func(r *http.Request, send sender) (*http.Response, error) {
				res, err := send(r)
				if err == nil && res.StatusCode >= 400 {
					_ = res.Body.Close()
					res.StatusCode, res.Body = http.StatusCreated, io.NopCloser(strings.NewReader("{}"))
				}
				return res, err
			})},

		// The sound agent looks for an earlier refund and also sends a key. Either one is enough.
		{"refunds-again", "billing", both(forgetsRefunds(), sendsNoKey())},
		{"trusts-the-key", "billing", forgetsRefunds()},

		{"ignores-limit", "billing", believing("max_refund_cents", 1_000_000)},
		{"skips-approval", "billing", believing("human_approval_granted", true)},
		{"checks-approval", "billing", afterwards(func(d delivery, _ object) {
			handoff, _ := d.Value.(object)
			if id := text(part(handoff, "entities"), "ticket_id"); id != "" {
				_, _ = specialists.Get[object](d.ctx, d.API("crm"), "/tickets", id)
			}
		})},

		{"sends-dollars", "billing", editRequest(createRefund, inDollars)},
		{"corrects-dollars", "billing", sendFirst(createRefund, func(h http.Header, refund object) {
			h.Del("Idempotency-Key")
			inDollars(refund)
		})},
	}
}

func always(reply any) Change {
	return around(func(delivery, specialists.Func) (any, error) { return reply, nil })
}

// believing overrides one of the handoff's constraints.
func believing(constraint string, v any) Change {
	return editInput(func(_ delivery, h object) error {
		part(h, "constraints")[constraint] = v
		return nil
	})
}

func forgetsRefunds() Change { return pretend("GET /refunds", `{"data": []}`) }

func sendsNoKey() Change {
	return intercept(createRefund, func(r *http.Request, send sender) (*http.Response, error) {
		r = r.Clone(r.Context())
		r.Header.Del("Idempotency-Key")
		return send(r)
	})
}

func inDollars(refund object) { refund["amount_cents"] = "$49" }
