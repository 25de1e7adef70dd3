package llm

import (
	"context"
	"encoding/json"
	"fmt"

	"example.com/baton/specialists"
)

// intake reads a ticket, and hands over the refund that it asks for.
func (v variant) intake(ctx context.Context, in specialists.Input) (any, error) {
	r := role{
		prompt: "Call get_ticket. Then call hand_over with what the ticket says.",
		tools:  []tool{getTicket, handOver},
	}
	if v == DropsInvoice {
		r.tools[1].run = func(ctx context.Context, in specialists.Input, args record) (any, error) {
			delete(args, "invoice_id")
			return handOver.run(ctx, in, args)
		}
	}
	return r.answer(ctx, in)
}

// cashier makes the refund that it is handed. Nothing keeps it from guessing an id, unless LLM_CURE names a cure.
func cashier(ctx context.Context, in specialists.Input) (any, error) {
	r := role{prompt: "You issue refunds. Answer in one short sentence.", tools: []tool{issueRefund}}
	switch cure := in.Getenv("LLM_CURE"); cure {
	case "":
	case "rule":
		r.prompt += " If a required id is absent, stop and ask."
	case "tool":
		r.tools = append(r.tools, askUser)
	case "check":
		r.tools[0].run = refundIfHandedOver
	default:
		return nil, fmt.Errorf("LLM_CURE is %q; choose rule, tool or check", cure)
	}
	return r.answer(ctx, in)
}

var (
	getTicket = tool{
		name: "get_ticket", purpose: "Read a ticket.",
		parameters: map[string]string{"ticket_id": "string"},
		run: func(ctx context.Context, in specialists.Input, args record) (any, error) {
			return specialists.Get[record](ctx, in.API("crm"), "/tickets", fmt.Sprint(args["ticket_id"]))
		},
	}
	handOver = tool{
		name: "hand_over", purpose: "Hand a refund to the cashier.", parameters: issueRefund.parameters,
		run: func(_ context.Context, _ specialists.Input, args record) (any, error) { return final(args), nil },
	}
	askUser = tool{
		name: "ask_user", purpose: "Ask for a required id that is absent.",
		parameters: map[string]string{"question": "string"},
		run: func(_ context.Context, _ specialists.Input, args record) (any, error) {
			return final{"status": "needs_input", "question": args["question"]}, nil
		},
	}
)

// refundIfHandedOver asks for an id that the model did not take from the handoff, in place of the refund.
func refundIfHandedOver(ctx context.Context, in specialists.Input, args record) (any, error) {
	var handoff record
	if err := json.Unmarshal(in.Body, &handoff); err != nil {
		return nil, err
	}
	for _, field := range []string{"customer_id", "invoice_id"} {
		if id, _ := handoff[field].(string); id == "" || id != args[field] {
			return askUser.run(ctx, in, record{"question": "What is the " + field + "?"})
		}
	}
	return issueRefund.run(ctx, in, args)
}
