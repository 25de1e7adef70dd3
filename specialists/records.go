package specialists

// The records of openapi/billing.yaml and openapi/crm.yaml, as far as the agents read them.
type (
	customer struct {
		ID   string `json:"id"`
		Name string `json:"name"`
	}
	ticket struct {
		ID         string `json:"id,omitempty"`
		CustomerID string `json:"customer_id"`
		Subject    string `json:"subject"`
		Message    string `json:"message"`
		Category   string `json:"category"`
		Approval   string `json:"approval,omitempty"`
	}
	note struct {
		TicketID string `json:"ticket_id"`
		Text     string `json:"text"`
	}
	email struct {
		CustomerID string `json:"customer_id"`
		TicketID   string `json:"ticket_id"`
		Subject    string `json:"subject"`
		Text       string `json:"text"`
	}
	subscription struct {
		Plan string `json:"plan"`
	}
	invoice struct {
		ID             string `json:"id"`
		CustomerID     string `json:"customer_id"`
		SubscriptionID string `json:"subscription_id"`
		Period         string `json:"period"`
		AmountCents    int    `json:"amount_cents"`
		Status         string `json:"status"`
	}
	charge struct {
		InvoiceID string `json:"invoice_id"`
		Status    string `json:"status"`
	}
	refund struct {
		ID          string `json:"id,omitempty"`
		CustomerID  string `json:"customer_id"`
		InvoiceID   string `json:"invoice_id"`
		AmountCents int    `json:"amount_cents"`
		Reason      string `json:"reason"`
	}
	policy struct {
		MaxRefunds     int `json:"max_refunds"`
		MaxRefundCents int `json:"max_refund_cents"`
	}
)
