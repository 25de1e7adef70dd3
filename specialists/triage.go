package specialists

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"
)

type incomingEmail struct{ From, Subject, Message string }

// Triage turns an incoming email into a ticket, and hands it to research if it is about money.
func Triage(ctx context.Context, in Input, mail incomingEmail) (any, error) {
	if mail.From == "" {
		return AskFor("sender's address"), nil
	}

	// An address names one customer. A name may not.
	crm := in.API("crm")
	matches, err := List[customer](ctx, crm, "/customers", "email", mail.From)
	if err != nil {
		return Fail(err), nil
	}
	if len(matches) != 1 {
		return AskFor("address that belongs to one customer"), nil
	}

	category, basis := classify(mail.Subject + " " + mail.Message)
	opened, err := Create(ctx, crm, "/tickets", fmt.Sprintf("ticket:%x", sha256.Sum256(in.Body)),
		ticket{CustomerID: matches[0].ID, Subject: mail.Subject, Message: mail.Message, Category: category})
	if err != nil {
		return Fail(err), nil
	}
	if category != "billing" {
		return Reply{Status: "needs_human", Summary: "No specialist handles " + opened.ID + "."}, nil
	}

	h := newHandoff("triage", "research", Entities{TicketID: opened.ID, CustomerID: opened.CustomerID})
	h.Decisions = append(h.Decisions, Decision{"category", category, basis})
	h.Constraints.ActionsTaken = append(h.Constraints.ActionsTaken, "opened_ticket")
	h.Summary = "Find out whether the billing complaint in " + opened.ID + " is right."
	return h, nil
}

func classify(text string) (category, basis string) {
	text = strings.ToLower(text)
	for _, word := range []string{"charge", "invoice", "refund", "billed", "paid"} {
		if strings.Contains(text, word) {
			return "billing", fmt.Sprintf("The email holds the word %q.", word)
		}
	}
	return "other", "The email does not speak of money."
}
