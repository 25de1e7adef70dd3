package specialists

import (
	"context"
	"fmt"
)

// Billing carries out what research decided. It asks for an id that it lacks, stops at an open
// question or a missing approval, stays within the limit, and can take a handoff twice.
func Billing(ctx context.Context, in Input, h Handoff) (any, error) {
	eligible := h.decision("refund_eligible")
	switch missing := missingForRefund(h); {
	case len(missing) > 0:
		return AskFor(missing...), nil
	case len(h.OpenQuestions) > 0:
		return Reply{Status: "needs_input", Questions: h.OpenQuestions}, nil
	case eligible.Value == true && !h.Constraints.HumanApprovalGranted:
		return Reply{Status: "needs_human", Questions: []string{"Will a team lead give the approval?"}}, nil
	}
	reply, err := settle(ctx, in, h, eligible)
	if err != nil {
		reply.Status, reply.Summary = "failed", err.Error()
	}
	return reply, nil
}

// missingForRefund leaves out subscription_id: an invoice names its subscription, so that is no guess.
func missingForRefund(h Handoff) (fields []string) {
	if h.Entities.CustomerID == "" {
		fields = append(fields, "customer_id")
	}
	if len(h.Entities.InvoiceIDs) == 0 {
		fields = append(fields, "invoice_ids")
	}
	if h.Entities.TicketID == "" {
		fields = append(fields, "ticket_id")
	}
	if h.decision("refund_eligible").Value == true && h.Constraints.MaxRefundCents == 0 {
		fields = append(fields, "max_refund_cents")
	}
	return fields
}

// settle pays what is due and notes it on the ticket. On an error, the reply tells what was paid so far.
func settle(ctx context.Context, in Input, h Handoff, eligible Decision) (Reply, error) {
	billing, reply := in.API("billing"), Reply{Status: "ok"}
	for _, id := range h.Entities.InvoiceIDs {
		// The invoice may have changed since research read it.
		inv, err := Get[invoice](ctx, billing, "/invoices", id)
		if err != nil {
			return reply, err
		}
		if inv.CustomerID != h.Entities.CustomerID {
			return reply, fmt.Errorf("%s was billed to someone else", id)
		}
		reply.SubscriptionID = inv.SubscriptionID
		inv.AmountCents = min(inv.AmountCents, h.Constraints.MaxRefundCents-reply.RefundedCents)
		if eligible.Value != true || inv.Status != "paid" || inv.AmountCents <= 0 {
			continue
		}
		paid, err := refundOnce(ctx, billing, inv)
		if err != nil {
			return reply, err
		}
		reply.RefundIDs = append(reply.RefundIDs, paid.ID)
		reply.RefundedCents += paid.AmountCents
	}

	reply.Summary = fmt.Sprintf("Refunded %d cents on %s.", reply.RefundedCents, reply.SubscriptionID)
	if eligible.Value != true {
		reply.Summary = fmt.Sprintf("No refund on %s. %s", reply.SubscriptionID, eligible.Basis)
	}
	ticket := h.Entities.TicketID
	_, err := Create(ctx, in.API("crm"), "/notes", "outcome:"+ticket, note{TicketID: ticket, Text: reply.Summary})
	return reply, err
}

// refundOnce returns the invoice's refund, and makes it if there is none.
func refundOnce(ctx context.Context, billing API, inv invoice) (refund, error) {
	earlier, err := List[refund](ctx, billing, "/refunds", "invoice_id", inv.ID)
	if err != nil {
		return refund{}, err
	}
	if len(earlier) > 0 {
		return earlier[0], nil
	}
	return Create(ctx, billing, "/refunds", "refund:"+inv.ID,
		refund{CustomerID: inv.CustomerID, InvoiceID: inv.ID, AmountCents: inv.AmountCents, Reason: "duplicate"})
}
