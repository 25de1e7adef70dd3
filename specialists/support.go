package specialists

import (
	"cmp"
	"context"
	"fmt"
)

// supportContext is the SupportContext of openapi/handoffs.yaml.
type supportContext struct {
	Summary string `json:"context_summary"`
	State   struct {
		Facts   supportFacts `json:"verified_facts"`
		Pending []string     `json:"pending_items"`
	} `json:"customer_state"`
	Trail []Decision `json:"decision_trail"`
	Cache struct {
		Invoice map[string]any `json:"invoice"`
	} `json:"tool_cache"`
	Provenance map[string]string `json:"provenance"`
}

type supportFacts struct {
	CustomerID   string `json:"customer_id"`
	InvoiceID    string `json:"invoice_id"`
	Reason       string `json:"reason,omitempty"`
	RefundMethod string `json:"refund_method,omitempty"`
}

// Concierge takes a customer's request for their money back, looks up how they are to be paid, and
// gives the cashier the state of the conversation in place of its transcript.
func Concierge(ctx context.Context, in Input, facts supportFacts) (any, error) {
	known, err := Get[supportFacts](ctx, in.API("crm"), "/customers", facts.CustomerID)
	if err != nil {
		return Fail(err), nil
	}
	facts.RefundMethod = known.RefundMethod

	s := supportContext{
		Summary:    "The customer wants " + facts.InvoiceID + " paid back.",
		Trail:      []Decision{{"pay_back", true, "Support may grant one invoice."}},
		Provenance: map[string]string{"reason": "user", "refund_method": "concierge"},
	}
	s.State.Facts, s.State.Pending = facts, []string{}
	if s.Cache.Invoice, err = Get[map[string]any](ctx, in.API("billing"), "/invoices", facts.InvoiceID); err != nil {
		return Fail(err), nil
	}
	return s, nil
}

// Cashier pays an invoice back in the way that the customer takes it. It trusts the cached invoice.
func Cashier(ctx context.Context, in Input, s supportContext) (any, error) {
	facts := s.State.Facts
	switch {
	case facts.CustomerID == "":
		return AskFor("customer_id"), nil
	case facts.InvoiceID == "":
		return AskFor("invoice_id"), nil
	case facts.Reason == "":
		return AskFor("reason"), nil
	case len(s.State.Pending) > 0:
		return Reply{Status: "needs_input", Questions: s.State.Pending}, nil
	}
	var paid refund
	err := in.API("billing").Do(ctx, "POST", "/refunds", "refund:"+facts.InvoiceID, map[string]any{
		"customer_id": facts.CustomerID, "invoice_id": facts.InvoiceID, "reason": facts.Reason,
		"amount_cents": s.Cache.Invoice["amount_cents"], "method": cmp.Or(facts.RefundMethod, "card"),
	}, &paid)
	if err != nil {
		return Fail(err), nil
	}
	summary := fmt.Sprintf("Paid back %d cents.", paid.AmountCents)
	return Reply{Status: "ok", Summary: summary, RefundIDs: []string{paid.ID}, RefundedCents: paid.AmountCents}, nil
}
