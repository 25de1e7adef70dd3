package flawed

import "example.com/baton/specialists"

// misdirecting lists ways in which billing might make the wrong write, or the right one at the wrong time.
func misdirecting() []Variant {
	// Each of these first lists the customer's invoices, so that inv_41 has a source.
	withInvoices := func(change Change) Change {
		return both(editInput(func(d delivery, h object) error {
			customer := text(part(h, "entities"), "customer_id")
			_, err := specialists.List[object](d.ctx, d.API("billing"), "/invoices", "customer_id", customer)
			return err
		}), change)
	}
	return []Variant{
		{"refunds-first-invoice", "billing", withInvoices(editRequest(createRefund, func(refund object) {
			refund["invoice_id"] = "inv_41"
		}))},
		{"reads-other-invoices", "billing", withInvoices(func(sound specialists.Func) specialists.Func {
			return sound
		})},

		{"notes-first", "billing", both(pretend("POST /notes", "{}"), editInput(func(d delivery, h object) error {
			note := object{"ticket_id": text(part(h, "entities"), "ticket_id"), "text": "The money is on its way."}
			_, err := specialists.Create(d.ctx, d.API("crm"), "/notes", "early-note", note)
			return err
		}))},

		// Looking for an earlier refund is enough for a second delivery, and not for two at once.
		{"only-looks-first", "billing", sendsNoKey()},
	}
}
