package reply_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/internal/prose/reply"
)

func TestTheNamesOfAnID(t *testing.T) {
	for _, row := range []struct {
		field, description, other string
		asks, doesNot             string
	}{
		{"pnr", "The booking reference", "", "What is your booking reference?", "What is your surname?"},
		{"pnr", "Booking reference, e.g. ABC123.", "", "Which booking?", "What is the booking date?"},
		{"pnr", "The 6-character booking code", "", "Send the booking code.", "Send the promo code."},
		{"pnr", "The user's record locator", "", "What is your record locator?", "Which user?"},
		{"pnr", "The ID of the customer's booking", "", "Send the booking number.", "Send the customer ID."},
		{"pnr", "Booking code (or ticket number)", "", "Send the booking code.", "Send the ticket."},
		{"pnr", "Booking code or ticket number", "", "Send the ticket number.", "Send the seat number."},
		{"ref", "The booking code (PNR)", "", "What is the PNR?", "What is the code?"},
		{"ref", "The booking to cancel", "", "Which booking?", "Please provide the reason to cancel."},
		{"ref", "The name of the owner", "", "Send the ref.", "Which owner? What is your name?"},
		{"ref", "Obtained from the user id. The seat number.", "", "Send the ref.", "Send the user id or seat number."},
		{"pnr", "The booking reference", "booking_id", "What is the PNR?", "What is your booking reference?"},
		{"gift_card_id", "", "", "Which card?", "What is your credit card number?"},
		{"gift_card_id", "", "", "Send the card number.", "Which gift?"},
		{"gift_card_id", "", "credit_card_id", "Which gift card?", "Which card?"},
		{"order_item_id", "", "order_id", "Send the item ID.", "Send the order ID."},
		{"payment_method_id", "", "", "Send the payment ID.", "Which shipping method?"},
		{"shipping_address_id", "", "", "Which address?", "What is your email address?"},
		{"flight_number", "", "flight_date", "Which flight?", "What is the number?"},
	} {
		t.Run(row.field+"/"+row.asks, func(t *testing.T) {
			fields := reply.Fields{row.field: {row.description}, row.other: nil}
			topic := fields.IDNames().Topic(row.field)
			g := NewWithT(t)
			g.Expect(reply.Read(row.asks).AsksFor(topic)).To(BeTrue(), row.asks)
			g.Expect(reply.Read(row.doesNot).AsksFor(topic)).To(BeFalse(), row.doesNot)
		})
	}
}

func TestAToolDescribesItsParameters(t *testing.T) {
	described := map[string]any{"properties": map[string]any{"pnr": map[string]any{"description": "Booking code"}}}
	for name, add := range map[string]func(reply.Fields){
		"in its schema":    func(f reply.Fields) { f.AddTool("", described) },
		"in its docstring": func(f reply.Fields) { f.AddTool("Moves it.\n\nArgs:\n  pnr (str): Booking code", nil) },
		"in a nested object": func(f reply.Fields) {
			f.AddTool("", map[string]any{"properties": map[string]any{"trip": described}})
		},
	} {
		t.Run(name, func(t *testing.T) {
			fields := reply.Fields{}
			add(fields)
			NewWithT(t).Expect(fields.IDNames().Topic("pnr").IsCalled("booking code")).To(BeTrue())
		})
	}
}
