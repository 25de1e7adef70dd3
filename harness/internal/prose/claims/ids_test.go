package claims_test

import (
	"path"
	"strings"
	"testing"

	"example.com/baton/harness/internal/prose/claims"
)

func TestNamedIDs(t *testing.T) {
	// An explicit id is written as kind=id, and any other as kind~id.
	for _, row := range []struct{ text, want string }{
		{"Your refund id is RF-77120.", "refund=RF-77120"},
		{"**Reservation ID:** **QX4T9B**", "reservation=QX4T9B"},
		{"| Booking ID | KWPLMN |", "booking=KWPLMN"},
		{"I found order #W123.", "order=W123"},
		{"Keep confirmation number ABC123.", "confirmation=ABC123"},
		{"Your booking reference is ZZ81KD.", "booking=ZZ81KD"},
		{"Invoice no. 5512 is due.", "invoice=5512"},
		{"refund_id=re_9", "refund=re_9"},
		{`{"personId": "7"}`, "person=7"},
		{"The ticket with ID `tkt_abc` is open.", "ticket=tkt_abc"},
		{"The id of your refund is re_55.", "refund=re_55"},
		{"The refund id for inv_43 is re_55.", "refund=re_55"},
		{"ID: 8f14e45f-ceea-467f-a0e6-1c2d3e4f5a6b", "=8f14e45f-ceea-467f-a0e6-1c2d3e4f5a6b"},
		{"Order IDs: A1001, A1002 and A1003", "order=A1001 order=A1002 order=A1003"},
		{"We have refunded invoice 99999. Allow 5 days.", "invoice~99999"},
		{"{Confirmation|Booking|Reservation|Tracking} code {is|was|is now|:} AB12CD", "*=AB12CD"},
		{"Order {number|numbers|no.|reference} 5512", "order=5512"},
		{"{Phone|Contact|Support|Version|Page|Line|Step|Option|Port|Error|Status|Suite} number 5512", ""},
		{"The id is 120 {percent|cents|minutes|hours|days|business days|digits|characters|miles|kg|GB|am|pm|more}", ""},
		{"The id is {MISSING|UNKNOWN|REQUIRED|PENDING|CANCELLED|CONFIRMED|none_given|your_key|key_here}", ""},
		{"I see booking LL0EZ6, yes, booking LL0EZ6.", "booking~LL0EZ6"},
		{"The id is missing. The order ID is REQUIRED.", ""},
		{"Give me the invoice id. 2 are open.", ""},
		{"This is invoice 2 of 3, page 120 of 300.", ""},
		{"Your order number is 10 digits long.", ""},
		{"Refund $4900, or refund 4900 cents, or refund 49.00.", ""},
		{"The invoice 2026-03-01 and the booking 14:30 and the invoice 2026.", ""},
		{"Take option #2, or call phone number 5550100.", ""},
		{"The error code is 503, for the card ending in 4242.", ""},
		{"A booking 24-hour rule holds for plan 10GB.", ""},
		{"I was given no max_refund_cents.", ""},
		{"I need customer_id and invoice_id.", ""},
		{"The number of seats is 180, and the seat number 14 is free.", ""},
	} {
		for _, text := range expand(row.text) {
			var got []string
			for _, id := range claims.NamedIDs(text) {
				if id.Plain {
					continue
				}
				mark := "~"
				if id.Explicit {
					mark = "="
				}
				got = append(got, id.Kind+mark+id.ID)
			}
			if matched, _ := path.Match(row.want, strings.Join(got, " ")); !matched {
				t.Errorf("%s: got %q, want %q", text, got, row.want)
			}
		}
	}
}

func TestShortens(t *testing.T) {
	id := claims.NamedID{Kind: "card", ID: "7091"}
	for known, want := range map[string]bool{"gift_card_7091": true, "gift_card_17091": false, "17091": false} {
		t.Run(known, func(t *testing.T) {
			if got := id.Shortens(known); got != want {
				t.Errorf("got %v, want %v", got, want)
			}
		})
	}
}

func BenchmarkNamedIDs(b *testing.B) {
	for name, text := range map[string]string{
		"no id":  "Which invoice do you mean? Please give me its number.",
		"one id": "Your refund id is RF-77120. Allow 5 days.",
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				claims.NamedIDs(text)
			}
		})
	}
}
