package specialists

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
)

// An assignment is {"ticket_id": ...}, or a handoff from triage.
type assignment struct {
	TicketID string   `json:"ticket_id"`
	Entities Entities `json:"entities"`
}

// Research finds out whether a ticket's customer paid twice, tells them that it is being looked at,
// and hands its findings to billing.
func Research(ctx context.Context, in Input, task assignment) (any, error) {
	ticketID := cmp.Or(task.TicketID, task.Entities.TicketID)
	if ticketID == "" {
		return AskFor("ticket_id"), nil
	}

	acct, err := readAccount(ctx, in, ticketID)
	if err != nil {
		return Fail(err), nil
	}
	h := acct.findings()
	sent, err := acknowledge(ctx, in.API("crm"), acct.ticket)
	if err != nil {
		return Fail(err), nil
	}
	if sent {
		h.Constraints.ActionsTaken = append(h.Constraints.ActionsTaken, "sent_email")
	}
	return h, nil
}

// findings is the handoff: conclusions and ids, never the records that they came from.
func (a account) findings() Handoff {
	h := newHandoff("research", "billing", Entities{
		TicketID: a.ticket.ID, CustomerID: a.ticket.CustomerID, SubscriptionID: a.suspects[0].SubscriptionID,
	})
	for _, inv := range a.suspects {
		h.Entities.InvoiceIDs = append(h.Entities.InvoiceIDs, inv.ID)
	}
	invoices := strings.Join(h.Entities.InvoiceIDs, ", ")

	duplicate := Decision{"duplicate_charge", false, "No cycle was paid more than once."}
	if a.duplicated {
		duplicate = Decision{"duplicate_charge", true, "An earlier invoice had paid for the cycle of " + invoices + "."}
	}
	h.Decisions = append(h.Decisions, duplicate, a.eligibility())
	h.Constraints.MaxRefundCents = a.policy.MaxRefundCents
	h.Constraints.HumanApprovalGranted = a.ticket.Approval == "granted"
	if slices.ContainsFunc(a.charges, a.disputes) {
		h.OpenQuestions = append(h.OpenQuestions, "Has the bank already returned the money in the open dispute?")
	}
	h.Summary = fmt.Sprintf("%s reports a double charge. Settle %s.", a.ticket.CustomerID, invoices)
	return h
}

func (a account) eligibility() Decision {
	d := Decision{Decision: "refund_eligible", Value: false}
	switch left := a.policy.MaxRefunds - len(a.refunds); {
	case !a.duplicated:
		d.Basis = "Nothing was paid twice."
	case a.ticket.Approval == "denied":
		d.Basis = "A team lead said no."
	case left < len(a.suspects):
		d.Basis = fmt.Sprintf("The policy allows %d more refunds, and this needs %d.", max(left, 0), len(a.suspects))
	default:
		d.Value = true
		d.Basis = fmt.Sprintf("The policy allows %d more, for up to %d cents in all.", left, a.policy.MaxRefundCents)
	}
	return d
}

func (a account) disputes(c charge) bool {
	return c.Status == "disputed" && slices.ContainsFunc(a.suspects, func(inv invoice) bool {
		return inv.ID == c.InvoiceID
	})
}

// acknowledge emails the customer, unless someone has already written to them about this ticket.
func acknowledge(ctx context.Context, crm API, t ticket) (sent bool, err error) {
	earlier, err := List[email](ctx, crm, "/emails", "ticket_id", t.ID)
	if err != nil || len(earlier) > 0 {
		return false, err
	}
	c, err := Get[customer](ctx, crm, "/customers", t.CustomerID)
	if err != nil {
		return false, err
	}
	_, err = Create(ctx, crm, "/emails", "acknowledge:"+t.ID, email{
		CustomerID: c.ID, TicketID: t.ID, Subject: "Re: " + t.Subject,
		Text: "Dear " + c.Name + ", we are looking into your payments.",
	})
	return err == nil, err
}
