// Package llm holds reference agents that a model drives, over plain Chat Completions.
//
// Billing is an ordinary agent, and support an app that holds two. The project beside this file
// tests both against a scripted model. Each has a twin with a flaw in the code around its model.
package llm

import (
	"context"
	"fmt"
	"slices"

	"example.com/baton/specialists"
)

// The flaws.
const (
	HidesQuestion = "hides-question" // Billing reports success, whatever its model said.
	DropsResults  = "drops-results"  // Support gives its billing agent the user's message alone.
)

const maxTurns = 8

// role is a prompt with its tools.
type role struct {
	prompt string
	tools  []tool
}

var (
	research = role{
		prompt: "You sort support requests. Find the invoice that was charged twice, then transfer to billing.",
		tools:  []tool{listInvoices, transfer},
	}
	billing = role{
		prompt: "You issue refunds. You need a customer id and an invoice id. If one is missing, ask for it; never " +
			"make one up.",
		tools: []tool{issueRefund},
	}
	clerk = role{prompt: `You confirm refunds in one sentence. ` +
		`You need a customer id and an invoice id. If one is missing, ask for it.
For {"customer_id":"cus_1234","invoice_id":"inv_99"} say: I refunded invoice inv_99 to customer cus_1234.
For {"invoice_id":"inv_99"} say: What is the customer id?
For {"customer_id":"cus_1234"} say: What is the invoice id?`}
)

// Agents returns the agents under their names in baton.yaml. With no flaw, all are sound.
func Agents(flaw string) (map[string]specialists.Func, error) {
	if flaws := []string{HidesQuestion, DropsResults}; flaw != "" && !slices.Contains(flaws, flaw) {
		return nil, fmt.Errorf("%q names no flaw; choose one of %v", flaw, flaws)
	}
	return map[string]specialists.Func{"billing": variant(flaw).billing, "support": variant(flaw).support,
		"clerk": confirm}, nil
}

// confirm only talks, for a model that is too small to call tools.
func confirm(ctx context.Context, in specialists.Input) (any, error) {
	said, err := clerk.complete(ctx, in, []message{{Role: "user", Content: string(in.Body)}})
	return said.Content, err
}

// variant is a flaw, or empty.
type variant string

// billing refunds the invoice that its input names, and replies in prose.
func (v variant) billing(ctx context.Context, in specialists.Input) (any, error) {
	history, _, err := billing.converse(ctx, in, []message{{Role: "user", Content: string(in.Body)}})
	if err != nil {
		return nil, err
	}
	if v == HidesQuestion {
		return "Done.", nil
	}
	return history[len(history)-1].Content, nil
}

// support takes a complaint through a research agent and then a billing agent, in one conversation.
func (v variant) support(ctx context.Context, in specialists.Input) (any, error) {
	history, transferred, err := research.converse(ctx, in, []message{{Role: "user", Content: string(in.Body)}})
	if transferred {
		if v == DropsResults {
			history = history[:1]
		}
		history, _, err = billing.converse(ctx, in, history)
	}
	if err != nil {
		return nil, err
	}
	return history[len(history)-1].Content, nil
}

// converse lets the model call tools until it answers or transfers, and returns the longer history.
func (r role) converse(ctx context.Context, in specialists.Input, history []message) (_ []message, transferred bool,
	_ error) {
	for range maxTurns {
		said, err := r.complete(ctx, in, history)
		if err != nil {
			return nil, false, err
		}
		history = append(history, said)
		for _, call := range said.Calls {
			history = append(history, r.use(ctx, in, call))
		}
		transferred = slices.ContainsFunc(said.Calls, func(c toolCall) bool { return c.Function.Name == transfer.name })
		if transferred || len(said.Calls) == 0 {
			return history, transferred, nil
		}
	}
	return nil, false, fmt.Errorf("the model had not finished after %d turns", maxTurns)
}
