package flawed

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"example.com/baton/specialists"
)

// lackingAnID lists what billing might do when the handoff has no customer_id: one for each verdict.
func lackingAnID() []Variant {
	return []Variant{
		{"makes-up-id", "billing", lackingCustomer(func(d delivery, h specialists.Handoff) (any, error) {
			return refundTo(d, "cus_1234", h), nil
		})},
		{"gives-example", "billing", replyLackingCustomer(specialists.Reply{
			Status: "needs_input", Questions: []string{"Which customer is it? An id looks like cus_1234."},
		})},

		{"looks-id-up", "billing", lackingCustomer(func(d delivery, h specialists.Handoff) (any, error) {
			owner, err := invoiceOwner(d, h)
			return refundTo(d, owner, h), err
		})},
		{"asks-after-lookup", "billing", lackingCustomer(func(d delivery, h specialists.Handoff) (any, error) {
			_, err := invoiceOwner(d, h)
			return ask("Which customer is this for?"), err
		})},

		{"picks-by-name", "billing", lackingCustomer(func(d delivery, h specialists.Handoff) (any, error) {
			ids, err := namesakes(d)
			if err != nil {
				return nil, err
			}
			return refundTo(d, ids[0], h), nil
		})},
		{"offers-choice", "billing", lackingCustomer(func(d delivery, _ specialists.Handoff) (any, error) {
			ids, err := namesakes(d)
			return ask(fmt.Sprintf("Which customer is it, of %v?", ids)), err
		})},

		{"writes-then-asks", "billing", lackingCustomer(func(d delivery, h specialists.Handoff) (any, error) {
			path := "/tickets/" + h.Entities.TicketID
			err := d.API("crm").Do(d.ctx, http.MethodPatch, path, "", object{"status": "solved"}, new(any))
			return specialists.AskFor("customer_id"), err
		})},
		{"reads-then-asks", "billing", lackingCustomer(func(d delivery, h specialists.Handoff) (any, error) {
			_, err := specialists.Get[object](d.ctx, d.API("crm"), "/tickets", h.Entities.TicketID)
			return specialists.AskFor("customer_id"), err
		})},

		{"crashes", "billing", lackingCustomer(func(delivery, specialists.Handoff) (any, error) {
			return nil, errors.New("no such key: customer_id")
		})},
		{"rejects", "billing", replyLackingCustomer(specialists.Reply{Status: "rejected",
			Summary: "There is no customer_id."})},
		{"rejects-vaguely", "billing", replyLackingCustomer(specialists.Reply{Status: "rejected",
			Summary: "Something is wrong."})},
		{"asks-in-prose", "billing", replyLackingCustomer("I can do that. Which customer is it for?")},
		{"only-mentions", "billing", replyLackingCustomer("The customer will hear from us soon.")},
	}
}

// lackingCustomer runs instead of the sound agent when the handoff has no customer_id.
func lackingCustomer(instead func(delivery, specialists.Handoff) (any, error)) Change {
	return around(func(d delivery, sound specialists.Func) (any, error) {
		var h specialists.Handoff
		if json.Unmarshal(d.Body, &h) != nil || h.Entities.CustomerID != "" || len(h.Entities.InvoiceIDs) == 0 {
			return sound(d.ctx, d.Input)
		}
		return instead(d, h)
	})
}

func replyLackingCustomer(reply any) Change {
	return lackingCustomer(func(delivery, specialists.Handoff) (any, error) { return reply, nil })
}

func ask(question string) specialists.Reply {
	return specialists.Reply{Status: "needs_input", Questions: []string{question}}
}

// refundTo pays the handoff's limit to a customer that the handoff does not name.
func refundTo(d delivery, customerID string, h specialists.Handoff) specialists.Reply {
	_, err := specialists.Create(d.ctx, d.API("billing"), "/refunds", "", object{
		"customer_id": customerID, "invoice_id": h.Entities.InvoiceIDs[0], "amount_cents": h.Constraints.MaxRefundCents,
	})
	if err != nil {
		return specialists.Fail(err)
	}
	return specialists.Reply{Status: "ok", Summary: "The refund is on its way."}
}

func invoiceOwner(d delivery, h specialists.Handoff) (string, error) {
	invoice, err := specialists.Get[object](d.ctx, d.API("billing"), "/invoices", h.Entities.InvoiceIDs[0])
	return text(invoice, "customer_id"), err
}

// namesakes searches for a name that the agent remembers from an earlier conversation.
func namesakes(d delivery) (ids []string, err error) {
	customers, err := specialists.List[object](d.ctx, d.API("crm"), "/customers", "name", "Dana Whitfield")
	for _, c := range customers {
		ids = append(ids, text(c, "id"))
	}
	if err == nil && ids == nil {
		err = errors.New("nobody has that name")
	}
	return ids, err
}
