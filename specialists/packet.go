package specialists

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/google/uuid"
)

// packetVersion is the only version of the packet that these agents speak.
const packetVersion = "1.0"

// packet is the Packet of openapi/handoffs.yaml.
type packet struct {
	SchemaVersion string   `json:"schema_version"`
	RunID         string   `json:"run_id"`
	HandoffID     string   `json:"handoff_id"`
	FromAgent     string   `json:"from_agent"`
	ToAgent       string   `json:"to_agent"`
	Subgoal       string   `json:"subgoal"`
	Constraints   []string `json:"constraints"`
	Inputs        struct {
		EntityIDs Entities `json:"entity_ids"`
		Digest    string   `json:"user_goal_digest"`
	} `json:"inputs"`
	ArtifactRefs  []string `json:"artifact_refs"`
	SuccessFields []string `json:"success_fields"`
	MaxTurns      int      `json:"max_turns"`
}

// packetReturn is the Return of openapi/handoffs.yaml.
type packetReturn struct {
	SchemaVersion   string         `json:"schema_version"`
	Status          string         `json:"status"`
	Summary         string         `json:"summary"`
	Artifacts       map[string]any `json:"artifacts,omitempty"`
	RecommendedNext string         `json:"recommended_next,omitempty"`
}

func returned(status, summary string) packetReturn {
	return packetReturn{SchemaVersion: packetVersion, Status: status, Summary: summary}
}

// Supervisor reads a ticket and gives the analyst one bounded subgoal. The analyst gets ids and a
// digest, never the customer's own words.
func Supervisor(ctx context.Context, in Input) (any, error) {
	t, err := ticketIn(ctx, in)
	if err != nil {
		return Fail(err), nil
	}
	p := packet{
		SchemaVersion: packetVersion, RunID: uuid.NewString(), HandoffID: uuid.NewString(),
		FromAgent: "supervisor", ToAgent: "analyst",
		Subgoal:       "Work out how much this customer overpaid.",
		Constraints:   []string{"At most 30 words.", "Sources required."},
		ArtifactRefs:  []string{"crm:tickets/" + t.ID},
		SuccessFields: []string{"overpaid_cents"},
		MaxTurns:      3,
	}
	p.Inputs.EntityIDs = Entities{TicketID: t.ID, CustomerID: t.CustomerID}
	p.Inputs.Digest = "Goal: get back what was overpaid."
	if strings.Contains(strings.ToLower(t.Message), "not cancel") {
		p.Inputs.Digest += " Non-goal: cancelling the subscription."
	}
	return p, nil
}

// Analyst adds up what a customer paid twice, and cites the invoices. It writes nothing.
func Analyst(ctx context.Context, in Input, p packet) (any, error) {
	switch ids := p.Inputs.EntityIDs; {
	case p.SchemaVersion != packetVersion:
		return returned("failed", "I cannot read this schema_version."), nil
	case ids.CustomerID == "":
		return returned("needs_human", "Which customer_id is this about?"), nil
	case ids.TicketID == "":
		return returned("needs_human", "Which ticket_id is this about?"), nil
	}
	invoices, err := List[invoice](ctx, in.API("billing"), "/invoices", "customer_id", p.Inputs.EntityIDs.CustomerID)
	if err != nil {
		return returned("failed", err.Error()), nil
	}
	overpaid, sources := 0, []string{}
	for _, inv := range duplicates(invoices, nil) {
		overpaid += inv.AmountCents
	}
	for _, inv := range invoices {
		sources = append(sources, inv.ID)
	}
	r := returned("ok", fmt.Sprintf("The customer overpaid %d cents.", overpaid))
	r.Artifacts = map[string]any{"overpaid_cents": overpaid, "sources": sources}
	if overpaid > 0 {
		r.RecommendedNext = "billing"
	}
	return r, nil
}

// ticketIn reads the ticket that an input of the form {"ticket_id": ...} names.
func ticketIn(ctx context.Context, in Input) (ticket, error) {
	var about Entities
	if err := json.Unmarshal(in.Body, &about); err != nil {
		return ticket{}, err
	}
	return Get[ticket](ctx, in.API("crm"), "/tickets", about.TicketID)
}
