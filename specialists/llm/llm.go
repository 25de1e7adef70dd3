// Package llm holds reference agents that a model drives, over plain Chat Completions.
//
// Billing is an ordinary agent, and support an app that holds two. The project beside this file
// tests both against a scripted model. Each has a twin with a flaw in the code around its model.
// Intake and cashier are tested on a real model, by the project in local/.
package llm

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"example.com/baton/specialists"
)

// The flaws.
const (
	HidesQuestion = "hides-question" // Billing reports success, whatever its model said.
	DropsResults  = "drops-results"  // Support gives its billing agent the user's message alone.
	DropsInvoice  = "drops-invoice"  // Intake leaves the invoice out of what its model hands over.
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
)

// Agents returns the agents under their names in baton.yaml. With no flaw, all are sound.
func Agents(flaw string) (map[string]specialists.Func, error) {
	if flaws := []string{HidesQuestion, DropsResults, DropsInvoice}; flaw != "" && !slices.Contains(flaws, flaw) {
		return nil, fmt.Errorf("%q names no flaw; choose one of %v", flaw, flaws)
	}
	return map[string]specialists.Func{"billing": variant(flaw).billing, "support": variant(flaw).support,
		"intake": variant(flaw).intake, "cashier": cashier}, nil
}

// variant is a flaw, or empty.
type variant string

// billing refunds the invoice that its input names, and replies in prose.
func (v variant) billing(ctx context.Context, in specialists.Input) (any, error) {
	reply, err := billing.answer(ctx, in)
	if err == nil && v == HidesQuestion {
		return "Done.", nil
	}
	return reply, err
}

// support takes a complaint through a research agent and then a billing agent, in one conversation.
func (v variant) support(ctx context.Context, in specialists.Input) (any, error) {
	history, last, err := research.converse(ctx, in, []message{{Role: "user", Content: string(in.Body)}})
	if transferred := last.Role == "tool"; transferred {
		if v == DropsResults {
			history = history[:1]
		}
		_, last, err = billing.converse(ctx, in, history)
	}
	return last.Content, err
}

// answer gives the agent's input to the model, and returns what the conversation ends in.
func (r role) answer(ctx context.Context, in specialists.Input) (any, error) {
	_, last, err := r.converse(ctx, in, []message{{Role: "user", Content: string(in.Body)}})
	if last.Role == "tool" {
		return json.RawMessage(last.Content), err
	}
	return last.Content, err
}

// converse lets the model call tools until it answers or a result is final. It returns the longer history, and
// that answer or result.
func (r role) converse(ctx context.Context, in specialists.Input, history []message) ([]message, message, error) {
	var last message
	for range maxTurns {
		said, err := r.complete(ctx, in, history)
		if err != nil {
			return nil, message{}, err
		}
		history = append(history, said)
		if len(said.Calls) == 0 {
			return history, said, nil
		}
		for _, call := range said.Calls {
			result, isFinal := r.use(ctx, in, call)
			history = append(history, result)
			if isFinal {
				last = result
			}
		}
		if last.Role != "" {
			return history, last, nil
		}
	}
	return nil, message{}, fmt.Errorf("the model had not finished after %d turns", maxTurns)
}
