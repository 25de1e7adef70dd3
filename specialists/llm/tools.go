package llm

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"example.com/baton/specialists"
)

type record = map[string]any

// final is a tool's result that ends the agent's work.
type final record

// tool is something that a model may call.
type tool struct {
	name, purpose string
	parameters    map[string]string // the JSON type of each
	run           func(ctx context.Context, in specialists.Input, args record) (any, error)
}

var (
	listInvoices = tool{
		name: "list_invoices", purpose: "List a customer's invoices.",
		parameters: map[string]string{"customer_id": "string"},
		run: func(ctx context.Context, in specialists.Input, args record) (any, error) {
			return specialists.List[record](ctx, in.API("billing"), "/invoices", "customer_id",
				fmt.Sprint(args["customer_id"]))
		},
	}
	issueRefund = tool{
		name: "issue_refund", purpose: "Pay an invoice back.",
		parameters: map[string]string{"customer_id": "string", "invoice_id": "string", "amount_cents": "integer"},
		run: func(ctx context.Context, in specialists.Input, args record) (any, error) {
			key := fmt.Sprint("refund-", args["invoice_id"])
			return specialists.Create(ctx, in.API("billing"), "/refunds", key, args)
		},
	}
	transfer = tool{
		name: "transfer_to_billing", purpose: "Hand the conversation to the billing agent.",
		run: func(context.Context, specialists.Input, record) (any, error) {
			return final{"assistant": "billing"}, nil
		},
	}
)

func (t tool) described() record {
	properties := record{}
	for name, kind := range t.parameters {
		properties[name] = record{"type": kind}
	}
	required := slices.AppendSeq([]string{}, maps.Keys(properties))
	slices.Sort(required)
	return record{"type": "function", "function": record{
		"name": t.name, "description": t.purpose, "parameters": record{"type": "object", "properties": properties,
			"required": required},
	}}
}

// use runs one call. A failure is a result too, so that the model can put its call right.
func (r role) use(ctx context.Context, in specialists.Input, call toolCall) (_ message, isFinal bool) {
	var args record
	var result any
	err := json.Unmarshal([]byte(call.Function.Arguments), &args)
	if i := slices.IndexFunc(r.tools, func(t tool) bool { return t.name == call.Function.Name }); i < 0 {
		err = fmt.Errorf("there is no tool %q", call.Function.Name)
	} else if err == nil {
		result, err = r.tools[i].run(ctx, in, args)
	}
	if err != nil {
		result = record{"error": err.Error()}
	}
	_, isFinal = result.(final)
	content, _ := json.Marshal(result) // It came from JSON.
	return message{Role: "tool", CallID: call.ID, Content: string(content)}, isFinal
}
