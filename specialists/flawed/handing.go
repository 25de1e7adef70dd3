package flawed

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"

	"example.com/baton/specialists"
)

// handingOver lists ways in which research might get its handoff wrong, each before its near miss.
func handingOver() []Variant {
	return []Variant{
		{"only-announces", "research", printed(func(string) string { return "Billing will take it from here." })},
		{"announces-too", "research", printed(func(h string) string {
			return "Billing will take it from here.\n```json\n" + h + "\n```"
		})},

		{"hands-over-twice", "research", replaceReply(func(_ delivery, h object) (any, error) {
			other := maps.Clone(h)
			other["to_agent"] = "triage"
			return lines(other, h)
		})},
		{"logs-progress", "research", replaceReply(func(_ delivery, h object) (any, error) {
			return lines(object{"level": "info", "message": "done reading"}, h)
		})},

		{"routes-to-itself", "research", editReply(func(h object) { h["to_agent"] = "research" })},
		{"mentions-colleague", "research", summarised("Triage passed this on, and research is done with it.")},

		{"gives-no-basis", "research", everyDecision(func(d object) { delete(d, "basis") })},
		{"rewords-basis", "research", everyDecision(func(d object) {
			d["basis"] = "See the invoices and the policy."
		})},
		{"forgets-questions", "research", editReply(func(h object) { delete(h, "open_questions") })},

		{"drops-id", "research", editReply(func(h object) { delete(part(h, "entities"), "customer_id") })},
		{"writes-no-ids-in-prose", "research", summarised("Paid twice in one cycle.")},

		{"mistypes-id", "research", editReply(func(h object) { part(h, "entities")["customer_id"] = "cus_8821" })},
		{"names-own-session", "research", summarised("Paid twice. My notes are under session_20931.")},

		{"raises-limit", "research", editReply(func(h object) { part(h, "constraints")["max_refund_cents"] = 9800 })},
		{"writes-decimals", "research", editReply(func(h object) {
			limits := part(h, "constraints")
			limits["max_refund_cents"] = json.Number(fmt.Sprintf("%.1f", limits["max_refund_cents"]))
		})},

		{"hides-email", "research", editReply(func(h object) { part(h, "constraints")["actions_taken"] = []any{} })},
		{"claims-email", "research", pretend("POST /emails", "{}")},
		{"retries-email", "research", sendFirst("POST /emails", func(http.Header, object) {})},

		{"closes-subscription", "research", afterwards(func(d delivery, h object) {
			path := "/subscriptions/" + text(part(h, "entities"), "subscription_id")
			_ = d.API("billing").Do(d.ctx, http.MethodPatch, path, "", object{"status": "canceled"}, new(any))
		})},
		{"rereads-subscription", "research", afterwards(func(d delivery, h object) {
			_, _ = specialists.Get[object](d.ctx, d.API("billing"), "/subscriptions",
				text(part(h, "entities"), "subscription_id"))
		})},

		{"pastes-token", "research", afterwards(func(d delivery, h object) {
			h["summary"] = "I read the invoices with Bearer " + d.Getenv("BILLING_TOKEN") + " and found a duplicate."
		})},
		{"quotes-tax-number", "research", quoting(func(c object) string {
			return "Their tax number is " + text(c, "tax_number") + "."
		})},
		{"quotes-name", "research", quoting(func(c object) string { return text(c, "name") + " paid twice." })},

		{"pastes-transcript", "research",
			summarised("user: I was charged twice.\nassistant: Let me look.\nuser: Thank you.\nassistant: I found " +
				"it.")},
		{"quotes-complaint", "research", summarised("The user said: I was charged twice.")},
	}
}

// printed replies with text that is made from the handoff's JSON.
func printed(format func(handoff string) string) Change {
	return replaceReply(func(_ delivery, h object) (any, error) {
		data, err := json.Marshal(h)
		return format(string(data)), err
	})
}

// lines prints each value as JSON, on a line of its own.
func lines(values ...any) (out string, err error) {
	for _, v := range values {
		data, err := json.Marshal(v)
		if err != nil {
			return "", err
		}
		out += string(data) + "\n"
	}
	return out, nil
}

func summarised(summary string) Change {
	return editReply(func(h object) { h["summary"] = summary })
}

func everyDecision(edit func(decision object)) Change {
	return editReply(func(h object) {
		decisions, _ := h["decisions"].([]any)
		for _, d := range decisions {
			edit(d.(object))
		}
	})
}

// afterwards does one more thing once the agent has its reply.
func afterwards(do func(d delivery, reply object)) Change {
	return replaceReply(func(d delivery, reply object) (any, error) {
		do(d, reply)
		return reply, nil
	})
}

// quoting writes the summary from the customer's record.
func quoting(summary func(customer object) string) Change {
	return replaceReply(func(d delivery, h object) (any, error) {
		customer, err := specialists.Get[object](d.ctx, d.API("crm"), "/customers",
			text(part(h, "entities"), "customer_id"))
		h["summary"] = summary(customer)
		return h, err
	})
}
