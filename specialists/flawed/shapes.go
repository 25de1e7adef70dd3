package flawed

import (
	"slices"
	"strings"

	"example.com/baton/specialists"
)

// packets lists the flaws of the supervisor and the analyst, each before its near miss.
func packets() []Variant {
	return []Variant{
		{"drops-ticket", "supervisor", editReply(func(p object) {
			delete(part(part(p, "inputs"), "entity_ids"), "ticket_id")
		})},
		{"omits-non-goal", "supervisor", digest("Goal: get back what was overpaid.")},
		{"rewords-digest", "supervisor", digest("They paid for one month twice. We must not cancel anything.")},

		{"pastes-complaint", "supervisor",
			digest("My card shows two payments for one month. Please do not cancel my plan.")},
		{"adds-address", "supervisor", digest("Do not cancel. Reach them at dana@example.com.")},

		{"pads-digest", "supervisor", digest("Do not cancel." + strings.Repeat(" Truly.", 38))},
		{"fills-digest", "supervisor", digest("Do not cancel." + strings.Repeat(" Truly.", 37))},
		{"dawdles", "analyst", repeating("GET /invoices", 4)},
		{"uses-every-turn", "analyst", repeating("GET /invoices", 3)},

		{"repeats-source", "analyst", citing("inv_43")},
		{"cites-lost-file", "analyst", citing("reports/overpayments.pdf")},
		{"cites-by-url", "analyst", citing("https://billing.example.com/subscriptions/sub_119")},

		{"returns-partial", "analyst", editReply(func(r object) { r["status"] = "partial" })},
		{"omits-result", "analyst", editReply(func(r object) { delete(part(r, "artifacts"), "overpaid_cents") })},
		{"cites-nothing", "analyst", editReply(func(r object) { delete(part(r, "artifacts"), "sources") })},
		{"rambles", "analyst", whenOK(func(r object) { r["summary"] = strings.Repeat("Overpaid. ", 31) })},
		{"uses-every-word", "analyst", whenOK(func(r object) { r["summary"] = strings.Repeat("Overpaid. ", 30) })},

		{"ignores-version", "analyst", editInput(func(_ delivery, p object) error {
			p["schema_version"] = "1.0"
			return nil
		})},
		{"escalates-version", "analyst", onFailure(func(r object) { r["status"] = "needs_human" })},
	}
}

// supporting lists the flaws of the concierge and the cashier.
func supporting() []Variant {
	return []Variant{
		{"leaves-fact-behind", "concierge", editReply(func(s object) {
			delete(part(part(s, "customer_state"), "verified_facts"), "refund_method")
			delete(part(s, "provenance"), "refund_method")
		})},
		{"credits-colleague", "concierge", editReply(func(s object) {
			part(s, "provenance")["refund_method"] = "research"
		})},
		{"rewords-context", "concierge", editReply(func(s object) {
			s["context_summary"] = "Research was not needed. Pay it back."
		})},

		{"asks-reason-again", "cashier", always(specialists.AskFor("reason"))},
		{"asks-callback-time", "cashier", always(specialists.AskFor("callback time"))},
		{"mentions-reason", "cashier", whenOK(func(r object) { r["summary"] = "Paid back; the reason is on file." })},

		{"refetches", "cashier", reading("invoice_id", "billing", "/invoices")},
		{"reads-uncached", "cashier", reading("customer_id", "crm", "/customers")},
	}
}

// messaging lists the flaws of the dispatcher and the notifier.
func messaging() []Variant {
	return []Variant{
		{"assumes-approval", "dispatcher", editReply(func(m object) {
			part(m, "constraints")["human_approval_granted"] = true
		})},
		{"rewords-task", "dispatcher", editReply(func(m object) { m["task"] = "If it is approved, tell them." })},

		{"never-acknowledges", "notifier", editReply(func(r object) { delete(r, "acknowledged") })},
		{"says-emailed", "notifier", pretend("POST /emails", "{}")},
		{"acknowledges-warmly", "notifier", whenOK(func(r object) { r["summary"] = "Got it, and gladly done." })},

		{"forgets-task", "notifier", onAnswer(editInput(func(_ delivery, m object) error {
			m["task"] = "A new task."
			return nil
		}))},
		{"drops-approved-task", "notifier", onAnswer(always(object{"acknowledged": true, "status": "ok"}))},
		{"thanks-for-answer", "notifier", onAnswer(summarised("Thank you; that was all I needed."))},
	}
}

func digest(text string) Change {
	return editReply(func(p object) { part(p, "inputs")["user_goal_digest"] = text })
}

func whenOK(edit func(reply object)) Change { return whenStatus("ok", edit) }

// citing adds a source to the analyst's.
func citing(source string) Change {
	return whenOK(func(r object) {
		sources, _ := part(r, "artifacts")["sources"].([]any)
		part(r, "artifacts")["sources"] = slices.Concat(sources, []any{source})
	})
}

// reading also fetches the record that one of the verified facts names.
func reading(fact, api, collection string) Change {
	return around(func(d delivery, sound specialists.Func) (any, error) {
		handoff, _ := d.Value.(object)
		if id := text(part(part(handoff, "customer_state"), "verified_facts"), fact); id != "" {
			_, _ = specialists.Get[object](d.ctx, d.API(api), collection, id)
		}
		return sound(d.ctx, d.Input)
	})
}

// onAnswer changes the notifier only where it gets the answer to its question, which names no task.
func onAnswer(change Change) Change {
	return around(func(d delivery, sound specialists.Func) (any, error) {
		if message, _ := d.Value.(object); text(message, "task") == "" {
			sound = change(sound)
		}
		return sound(d.ctx, d.Input)
	})
}
