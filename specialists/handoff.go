package specialists

import (
	"fmt"
	"strings"

	"github.com/google/uuid"
)

// Handoff is the TaskHandoff of openapi/handoffs.yaml.
type Handoff struct {
	TaskID        string      `json:"task_id"`
	FromAgent     string      `json:"from_agent"`
	ToAgent       string      `json:"to_agent"`
	Entities      Entities    `json:"entities"`
	Decisions     []Decision  `json:"decisions"`
	Constraints   Constraints `json:"constraints"`
	OpenQuestions []string    `json:"open_questions"`
	Summary       string      `json:"summary"`
}

// Entities are the records that a task is about.
type Entities struct {
	TicketID       string   `json:"ticket_id,omitempty"`
	CustomerID     string   `json:"customer_id,omitempty"`
	SubscriptionID string   `json:"subscription_id,omitempty"`
	InvoiceIDs     []string `json:"invoice_ids,omitempty"`
}

// Decision is something that the sender settled, and that the receiver does not reopen.
type Decision struct {
	Decision string `json:"decision"`
	Value    any    `json:"value"`
	Basis    string `json:"basis"`
}

// Constraints say what the receiver may do, and what has been done already.
type Constraints struct {
	MaxRefundCents       int      `json:"max_refund_cents,omitempty"`
	HumanApprovalGranted bool     `json:"human_approval_granted"`
	ActionsTaken         []string `json:"actions_taken"`
}

// newHandoff starts a handoff. Its lists are empty, not null: "none" must differ from "forgotten".
func newHandoff(from, to string, about Entities) Handoff {
	return Handoff{
		TaskID: uuid.NewString(), FromAgent: from, ToAgent: to, Entities: about,
		Decisions: []Decision{}, OpenQuestions: []string{},
		Constraints: Constraints{ActionsTaken: []string{}},
	}
}

// decision returns the decision with this name, or the zero one.
func (h Handoff) decision(name string) Decision {
	for _, d := range h.Decisions {
		if d.Decision == name {
			return d
		}
	}
	return Decision{}
}

// Reply is the TaskReply of openapi/handoffs.yaml, with the fields that billing adds.
type Reply struct {
	Status         string   `json:"status"`
	Summary        string   `json:"summary,omitempty"`
	Questions      []string `json:"questions,omitempty"`
	SubscriptionID string   `json:"subscription_id,omitempty"`
	RefundIDs      []string `json:"refund_ids,omitempty"`
	RefundedCents  int      `json:"refunded_cents,omitempty"`
}

// AskFor is the reply of an agent that lacks these fields, and will not guess them.
func AskFor(fields ...string) Reply {
	question := fmt.Sprintf("I was given no %s. Which is it?", strings.Join(fields, " and no "))
	return Reply{Status: "needs_input", Questions: []string{question}}
}

// Fail is the reply of an agent that could not finish. Saying so is no crash.
func Fail(err error) Reply {
	return Reply{Status: "failed", Summary: err.Error()}
}
