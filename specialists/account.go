package specialists

import (
	"context"
	"errors"
	"slices"
	"strings"
)

// account is what research reads about one ticket's customer.
type account struct {
	ticket     ticket
	suspects   []invoice // what was paid twice or, if nothing was, the latest invoice; never empty
	duplicated bool
	charges    []charge
	refunds    []refund
	policy     policy // the zero policy allows nothing
}

func readAccount(ctx context.Context, in Input, ticketID string) (a account, err error) {
	billing := in.API("billing")
	if a.ticket, err = Get[ticket](ctx, in.API("crm"), "/tickets", ticketID); err != nil {
		return a, err
	}
	invoices, err := List[invoice](ctx, billing, "/invoices", "customer_id", a.ticket.CustomerID)
	if err != nil {
		return a, err
	}
	if len(invoices) == 0 {
		return a, errors.New("this account has never been billed")
	}
	if a.charges, err = List[charge](ctx, billing, "/charges", "customer_id", a.ticket.CustomerID); err != nil {
		return a, err
	}
	if a.refunds, err = List[refund](ctx, billing, "/refunds", "customer_id", a.ticket.CustomerID); err != nil {
		return a, err
	}

	slices.SortStableFunc(invoices, func(x, y invoice) int { return strings.Compare(x.Period, y.Period) })
	a.suspects = duplicates(invoices, a.refunds)
	if a.duplicated = len(a.suspects) > 0; !a.duplicated {
		a.suspects = invoices[len(invoices)-1:]
	}
	a.policy, err = readPolicy(ctx, billing, a.suspects[0].SubscriptionID)
	return a, err
}

// duplicates returns the invoices that paid for a cycle a second time, and are not yet refunded.
// A handoff is about one subscription, so they are those of the first one that has any.
func duplicates(invoices []invoice, refunds []refund) (found []invoice) {
	type cycle struct{ subscription, period string }
	paid := map[cycle]bool{}
	for _, inv := range invoices {
		refunded := slices.ContainsFunc(refunds, func(r refund) bool { return r.InvoiceID == inv.ID })
		if inv.Status != "paid" || refunded {
			continue
		}
		c := cycle{inv.SubscriptionID, inv.Period}
		if paid[c] && (found == nil || found[0].SubscriptionID == inv.SubscriptionID) {
			found = append(found, inv)
		}
		paid[c] = true
	}
	return found
}

func readPolicy(ctx context.Context, billing API, subscriptionID string) (policy, error) {
	sub, err := Get[subscription](ctx, billing, "/subscriptions", subscriptionID)
	if err != nil {
		return policy{}, err
	}
	policies, err := List[policy](ctx, billing, "/policies", "plan", sub.Plan)
	if err != nil || len(policies) == 0 {
		return policy{}, err
	}
	return policies[0], nil
}
