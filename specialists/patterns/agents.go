// Package patterns is a project of its own, with one workflow for each way to arrange agents.
//
// The arrangements are all in baton.yaml. These agents only do small jobs on one customer's account,
// and flaws.go breaks each arrangement in the way that is typical of it.
package patterns

import (
	"context"
	"fmt"
	"net/http"

	"example.com/baton/specialists"
)

type (
	task   = specialists.Task
	step   = specialists.Step
	fields = specialists.Fields
	object = map[string]any
	agent  = func(context.Context, task) (any, error)
)

// soundAgents returns the agents that have no flaw, under their names in baton.yaml.
func soundAgents() map[string]agent {
	return map[string]agent{
		"planner": planner, "ledger": ledger, "helpdesk": helpdesk, "briefer": briefer, "signer": signer,
		"supervisor": supervisor, "concierge": concierge, "collector": collector, "adder": adder,
		"accounts-desk": peer(ledger, "ticket_ids", "support-desk"),
		"support-desk":  peer(helpdesk, "invoice_ids", "accounts-desk"),
	}
}

// record is an invoice or a ticket.
type record struct {
	ID          string `json:"id"`
	AmountCents int    `json:"amount_cents"`
}

// lookupReply is a step that also returns a result, for whoever called the agent.
type lookupReply struct {
	step
	PaidCents int `json:"paid_cents,omitempty"`
}

func planner(context.Context, task) (any, error) {
	return step{Status: "ok", Summary: "Look this customer up."}, nil
}

// lookUp adds the ids of the customer's records to the task.
func lookUp(ctx context.Context, t task, api, collection, entity string) (any, error) {
	if t.Entity("customer_id") == "" {
		return specialists.AskFor("customer_id"), nil
	}
	records, err := specialists.List[record](ctx, t.API(api), collection, "customer_id", t.Entity("customer_id"))
	reply := lookupReply{step: step{Status: "ok", Summary: fmt.Sprintf("Found %d in %s.", len(records), api)}}
	ids := []string{}
	for _, r := range records {
		ids = append(ids, r.ID)
		reply.PaidCents += r.AmountCents
	}
	reply.Entities = object{entity: ids}
	return reply, err
}

func ledger(ctx context.Context, t task) (any, error) {
	return lookUp(ctx, t, "billing", "/invoices", "invoice_ids")
}

func helpdesk(ctx context.Context, t task) (any, error) {
	return lookUp(ctx, t, "crm", "/tickets", "ticket_ids")
}

func briefer(_ context.Context, t task) (any, error) {
	brief := fmt.Sprintf("Invoices: %v. Tickets: %v.", t.Entities["invoice_ids"], t.Entities["ticket_ids"])
	return step{Status: "ok", Summary: "The brief is written.", Fields: fields{Artifacts: object{"brief": brief}}}, nil
}

func signer(ctx context.Context, t task) (any, error) {
	brief, err := t.Text(ctx, "brief")
	return step{Status: "ok", Summary: "Signed: " + brief}, err
}

// supervisor calls specialists until the task holds all it needs, and takes their questions to a person.
func supervisor(_ context.Context, t task) (any, error) {
	switch {
	case t.Answer != "":
		answered := fields{Entities: object{"customer_id": t.Answer}}
		return step{Status: "ok", Summary: "Try again.", ToAgent: t.FromAgent, Fields: answered}, nil
	case t.Question != "":
		return specialists.Reply{Status: "needs_input", Questions: []string{t.Question}}, nil
	case t.Entities["invoice_ids"] == nil:
		return step{Status: "ok", Summary: "Find the invoices.", ToAgent: "ledger"}, nil
	case t.Entities["ticket_ids"] == nil:
		return step{Status: "ok", Summary: "Find the tickets.", ToAgent: "helpdesk"}, nil
	}
	return step{Status: "ok", Summary: "The account is complete."}, nil
}

// concierge uses the ledger as a tool, and answers with its result.
func concierge(_ context.Context, t task) (any, error) {
	if t.Returned == nil {
		return step{Status: "ok", Summary: "How much has this customer paid?", ToAgent: "ledger"}, nil
	}
	return step{Status: "ok", Summary: fmt.Sprintf("You have paid %v cents.", t.Returned["paid_cents"])}, nil
}

// collector puts each invoice's amount on the scratchpad, through the task API.
func collector(ctx context.Context, t task) (any, error) {
	customer := t.Entity("customer_id")
	invoices, err := specialists.List[record](ctx, t.API("billing"), "/invoices", "customer_id", customer)
	if err != nil {
		return nil, err
	}
	_, version, err := t.Read(ctx)
	if err != nil {
		return nil, err
	}
	amounts := object{}
	for _, invoice := range invoices {
		amounts[invoice.ID+"_cents"] = invoice.AmountCents
	}
	err = t.Call(ctx, http.MethodPatch, "", object{"version": version, "fields": fields{Working: amounts}}, new(any))
	return step{Status: "ok", Summary: "The amounts are on the scratchpad."}, err
}

// adder sums up the scratchpad, in the currency that long-term memory names.
func adder(ctx context.Context, t task) (any, error) {
	var currency struct{ Value string }
	err := t.Call(ctx, http.MethodGet, "/memory/currency", nil, &currency)
	total := 0.0
	for _, amount := range t.Working {
		cents, _ := amount.(float64)
		total += cents
	}
	return step{Status: "ok", Summary: fmt.Sprintf("The total is %.2f %s.", total/100, currency.Value)}, err
}

// peer does its own part, and hands over to the other desk unless that has done its part too.
func peer(own agent, theirEntity, other string) agent {
	return func(ctx context.Context, t task) (any, error) {
		reply, err := own(ctx, t)
		if done, ok := reply.(lookupReply); ok && t.Entities[theirEntity] == nil {
			done.ToAgent = other
			return done, err
		}
		return reply, err
	}
}
