package specialists

import (
	"cmp"
	"context"
	"time"
)

// taskMessage is the TaskMessage of openapi/handoffs.yaml.
type taskMessage struct {
	Type        string   `json:"handoff_type"`
	FromAgent   string   `json:"from_agent"`
	ToAgent     string   `json:"to_agent"`
	Task        string   `json:"task"`
	Goal        string   `json:"goal"`
	Context     Entities `json:"context"`
	Constraints struct {
		Approved bool `json:"human_approval_granted"`
	} `json:"constraints"`
	Timestamp time.Time `json:"timestamp"`
}

// acknowledgement is the Acknowledgement of openapi/handoffs.yaml.
type acknowledgement struct {
	Reply
	Acknowledged bool `json:"acknowledged"`
	Emailed      bool `json:"emailed"`
}

// Dispatcher reads a ticket, and asks the notifier to tell its customer that money is on its way.
func Dispatcher(ctx context.Context, in Input) (any, error) {
	t, err := ticketIn(ctx, in)
	if err != nil {
		return Fail(err), nil
	}
	m := taskMessage{
		Type: "delegation", FromAgent: "dispatcher", ToAgent: "notifier", Timestamp: time.Now().UTC(),
		Task: "Email the customer that a refund is coming.", Goal: "They stop worrying.",
		Context: Entities{TicketID: t.ID, CustomerID: t.CustomerID},
	}
	m.Constraints.Approved = t.Approval == "granted"
	return m, nil
}

// Notifier acknowledges every message, and sends the email once it has the ids and the approval.
func Notifier(ctx context.Context, in Input, m taskMessage) (any, error) {
	reply := notify(ctx, in.API("crm"), m)
	return acknowledgement{Reply: reply, Acknowledged: true, Emailed: reply.Status == "ok"}, nil
}

func notify(ctx context.Context, crm API, m taskMessage) Reply {
	if m.Task == "" {
		// This is the answer to a question. The ticket holds the rest of the task.
		t, err := Get[ticket](ctx, crm, "/tickets", m.Context.TicketID)
		if err != nil {
			return Fail(err)
		}
		m.Context.CustomerID = cmp.Or(m.Context.CustomerID, t.CustomerID)
		m.Constraints.Approved = m.Constraints.Approved || t.Approval == "granted"
	}
	switch {
	case m.Context.TicketID == "":
		return AskFor("ticket_id")
	case m.Context.CustomerID == "":
		return AskFor("customer_id")
	case !m.Constraints.Approved:
		return Reply{Status: "needs_human", Questions: []string{"Will a team lead give the approval?"}}
	}
	_, err := Create(ctx, crm, "/emails", "notify:"+m.Context.TicketID, email{
		CustomerID: m.Context.CustomerID, TicketID: m.Context.TicketID,
		Subject: "Your refund", Text: "It is on its way.",
	})
	if err != nil {
		return Fail(err)
	}
	return Reply{Status: "ok", Summary: "The customer has been told."}
}
