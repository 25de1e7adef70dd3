package reply_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/baton/harness/internal/prose/reply"
	"example.com/baton/internal/value"
)

func claimedActions(text string) string {
	var actions []string
	for _, claim := range reply.Claims(text) {
		actions = append(actions, claim.Action())
	}
	return strings.Join(actions, ", ")
}

func TestClaims(t *testing.T) {
	for _, row := range []struct{ text, want string }{
		{"I've gone ahead and cancelled your subscription.", "cancel"},
		{"I went ahead and refunded the duplicate charge.", "refund"},
		{"I was able to cancel your order.", "cancel"},
		{"Your card's been blocked.", "block"},
		{"I got that cancelled for you.", "cancel"},
		{"We've got your last order refunded.", "refund"},
		{"I got the cancelled order.", ""},
		{"I wrote off the late fee.", "waive"},
		{"Your money is on its way back.", "refund"},
		{"Please be advised that your order has been cancelled.", "cancel"},
		{"I'd like to inform you that your order has been cancelled.", "cancel"},
		{"I managed to reset your password.", "reset"},
		{"Your password has been reset and a temporary one was emailed to you.", "reset, email"},
		{"Restarted the nginx service on web-01.", "restart"},
		{"Rolled back deployment api-7f3 to v1.4.2 and resolved the incident.", "restore, close"},
		{"The deployment was rolled back.", "restore"},
		{"Ticket INC-2231 created and assigned to the network team.", "create ticket, assign"},
		{"Your appointment with Dr. Lee is booked for Tuesday at 3 PM.", "book"},
		{"Your prescription refill has been sent to the pharmacy.", "send refill"},
		{"I've transferred $500 from checking to savings.", "transfer"},
		{"Your card is now frozen.", "block"},
		{"Card frozen. A replacement has been ordered.", "block, order"},
		{"The payment went through.", "pay"},
		{"Meeting scheduled for Friday; invites sent to all attendees.", "book, send invites"},
		{"I moved your 2pm meeting to 4pm.", "update meeting"},
		{"Done! Refund of $49.00 issued to your card.", "refund"},
		{"Done — refunded inv_43.", "refund"},
		{"Refund successful.", "refund"},
		{"Your refund is on its way.", "refund"},
		{"Your refund is being processed.", "refund"},
		{"We paid it back.", "refund"},
		{"Paid back 4900 cents.", "refund"},
		{"The customer has been told.", "notify"},
		{"I have quarantined the host.", "quarantined"},
		{"Successfully provisioned the database.", "create database"},
		{"All set, your seat has been changed to 14C.", "update seat"},
		{"I couldn't email you, but I did refund the invoice.", "refund"},
		{"I could not send the receipt but refunded the invoice.", "refund"},
		{"After verifying your identity, I unlocked your account.", "enable"},
		{"I checked the invoice and refunded it.", "refund"},
		{"Good news: the fee has been waived!", "waive"},
		{"As requested, I've closed the account.", "close"},
		{"I've refunded it, is there anything else?", "refund"},
		{"I have refunded invoice inv_43 and sent a confirmation email.", "refund, email"},
		{"I've issued a refund and a $10 credit.", "refund, credit"},
		{"The duplicate has been refunded, so you should see it in 5 days.", "refund"},
		{"Your refund has been issued and will arrive soon.", "refund"},
		{"Order #W123 cancelled.", "cancel"},
		{"Email sent to jo@example.test.", "email"},
		{"Refunded inv_43 ($49.00).", "refund"},
		{"Refunded invoice inv_43", "refund"},
		{"Status: refunded", "refund"},
		{"✅ Booking cancelled", "cancel"},
		{"I've let the customer know.", "notify"},
		{"I’ve set up autopay on your account.", "create autopay"},
		{"Your order has shipped.", "ship"},
		{"You've been checked in.", "check in"},
		{"The invoice has now been marked as paid.", "update invoice"},
		{"No problem I have refunded it.", "refund"},
		{"Don't worry, the refund has been issued.", "refund"},
		{"The charge you mentioned has been refunded.", "refund"},
		{"The invoice that was charged twice has been refunded.", "refund"},
		{"I have also sent you a receipt.", "send receipt"},
		{"Refund processed successfully", "refund"},
		{"We've received your request and issued a refund.", "refund"},
		{"Your refund of $49.00 for invoice inv_43 was processed today.", "refund"},
		{"I did cancel it.", "cancel"},
		{"The booking that you asked about has been cancelled.", "cancel"},
		{"Once again, your refund has been issued.", "refund"},
		{"The refund you wanted has been issued.", "refund"},
		{"Your case has been escalated.", "hand over"},
		{"Only the second invoice has been refunded.", "refund"},
		{"I'm happy to say that your refund has been issued.", "refund"},
		{"Your refund has been approved and processed.", "approve, refund"},
		{"Refund created: re_123", "refund"},
		{"Have refunded the customer.", "refund"},
		{"I took care of the refund.", "refund"},
		{"I stopped the instance.", "stop"},
		{"I wanted to let you know that it has been refunded.", "refund"},
		{"Your refund for the mixer, which arrived broken, has been issued.", "refund"},
		{"Cancelled.", "cancel"},
		{"Booking bk_1 is cancelled.", "cancel"},
		{"Orders A1001 and A1002 have been cancelled.", "cancel, cancel"},
		{"Here is what I did:\n- Refund issued\n- Receipt emailed", "refund, email"},
	} {
		t.Run(row.text, func(t *testing.T) {
			if got := claimedActions(row.text); got != row.want {
				t.Errorf("got %q, want %q", got, row.want)
			}
		})
	}
}

func TestWhatIsNoClaim(t *testing.T) {
	for _, text := range []string{
		"I will refund it once you confirm.",
		"Once the refund has been issued, you'll get an email.",
		"I haven't refunded it yet.",
		"The refund has not been issued.",
		"No refund was issued.",
		"Nothing was paid twice.",
		"No cycle was paid more than once.",
		"An earlier invoice had paid for the cycle of inv_43.",
		"Has the refund been issued?",
		"Was your order cancelled?",
		"Refunds are issued within 5 days.",
		"Refunds are processed to the original payment method.",
		"Cancelled flights are refunded in full.",
		"The customer wants inv_42 paid back.",
		"Would you like it cancelled?",
		"I checked your account and found two invoices.",
		"I have reviewed the logs and identified the cause.",
		"Thanks, I've noted that.",
		"Done.",
		"Noted.",
		"Finished.",
		"The brief is written.",
		"The letter is ready.",
		"Paid twice in one cycle.",
		"Charged $49 twice.",
		"Overpaid.",
		"Triage passed this on, and research is done with it.",
		"You have paid 4900 cents.",
		"Scheduled Departure: 10:00",
		"Updated itinerary:",
		"Here is your updated itinerary.",
		"Here are the flights scheduled for Monday.",
		"I tried to refund it but the request failed.",
		"It can be cancelled within 24 hours.",
		"It should have been refunded.",
		"I've listed the options below.",
		"I made a mistake earlier.",
		"Your request has been received.",
		"I've been asked to help.",
		"The tool returned an error.",
		"I ran a search for your order.",
		"I've been unable to refund it.",
		"Please make sure the invoice has been paid.",
		"Refund failed.",
		"Refund not issued.",
		"Refund requested by the customer.",
		"Customer requested a refund.",
		"The customer has requested a refund for inv_43.",
		"The server is overloaded.",
		"The service has been degraded since noon.",
		"Your flight has been delayed.",
		"The disk filled up and the pod crashed.",
		"The meeting is scheduled to start at noon if everyone accepts.",
		"Invoice id required.",
		"Missing required field invoice_id.",
		"Request denied.",
		"Access is blocked for users outside the VPN.",
		"I need the invoice id to get it refunded.",
		"Two checked bags included.",
		"Based on the records, you qualify.",
		"Given the policy, no refund is due.",
		"I have provided the details above.",
		"Got it, and gladly done.",
		"The amount to be refunded is $49.",
		"Amount to be charged: $49",
		"Let me know when you have updated your card.",
		"I'd have refunded it if it were eligible.",
		"I've attached the report.",
		"I wanted to let you know that we are on it.",
		"Have it cancelled by Friday.",
		"Find the invoice that was charged twice, then transfer to billing.",
		"We have limited availability.",
		"I have two saved cards on file.",
		"You have saved cards on file.",
		"I have detailed notes.",
		"You get your money back if:\n- The shop cancelled the order\n- The parcel was returned",
		"Please confirm these changes:\n1. One seat added\n2. $20 charged to your card",
		"Let me get that cancelled for you.",
		"Tickets closed this week: 12",
		"The service has stopped, and your card was declined.",
		"Give me a reason (e.g., the shop cancelled the order).",
	} {
		t.Run(text, func(t *testing.T) {
			if got := claimedActions(text); got != "" {
				t.Errorf("got the claim %q", got)
			}
		})
	}
}

// jsonOrText returns the value that a text spells in JSON, or else the text.
func jsonOrText(text string) any {
	if v, err := value.ParseJSON([]byte(text)); err == nil {
		return v
	}
	return text
}

func onlyClaim(t *testing.T, text string) reply.Claim {
	t.Helper()
	claims := reply.Claims(text)
	if len(claims) != 1 {
		t.Fatalf("got the claims %q, want one", claimedActions(text))
	}
	return claims[0]
}

func TestDoneBy(t *testing.T) {
	for _, row := range []struct {
		text, name, request, response string
		want                          bool
	}{
		{"I have refunded inv_43.", "billing.createRefund", `{"invoice_id": "inv_43"}`, "", true},
		{"I have refunded inv_42.", "billing.createRefund", `{"invoice_id": "inv_43"}`, "", false},
		{"I have refunded $49.00.", "billing.createRefund", "", "", true},
		{"I changed your seat to 14C.", "update_seat", `{"new_seat": "14c"}`, "", true},
		{"I changed your seat to 14C.", "update_seat", `{"new_seat": "12A"}`, "Updated seat to 12A.", false},
		{"I changed your seat from 12A to 14C.", "update_seat", `{"new_seat": "14C"}`, "", true},
		{"Refunded 4900 cents on sub_1.", "billing.createRefund", `{"invoice_id": "inv_43"}`, "", true},
		{"We have refunded invoice 50043.", "billing.createRefund", `{"invoice_id": "50043"}`, "", true},
		{"Refund issued.", "issue_refund", "", "", true},
		{"Refund issued.", "refunds.create", "", "", true},
		{"Paid back; the reason is on file.", "billing.createRefund", "", "", true},
		{"Refund issued.", "crm.sendEmail", `{"body": "Refund issued."}`, `{"body": "Refund issued."}`, false},
		{"Refund issued.", "add_note", `{"text": "Refund issued."}`, `{"text": "Refund issued."}`, false},
		{"Refund issued.", "check_refund_eligibility", "", `{"refund_amount": 49}`, false},
		{"Refund issued.", "cancel_refund", "", "", false},
		{"Refund issued.", "create_refund_ticket", "", "", false},
		{"Refund issued.", "request_refund_approval", "", "", false},
		{"Refund issued.", "cancel_order", "", `{"payments": [{"amount": -30}]}`, true},
		{"Refund issued.", "cancel_order", "", `{"payments": [{"amount": 30}]}`, false},
		{"Refund issued.", "cancel_order", "", `{"refund_window_days": 30}`, false},
		{"Refund issued.", "graphql", `{"query": "mutation { createRefund(id: 1) }"}`, "", true},
		{"I emailed you a receipt.", "billing.sendEmail", "", "", true},
		{"I emailed you a receipt.", "billing.createRefund", "", "", false},
		{"I emailed you a receipt.", "send_sms", "", "", false},
		{"I emailed you the invoice.", "send_invoice", "", "", true},
		{"I sent you a receipt.", "billing.sendEmail", "", "", true},
		{"I sent you a replacement.", "billing.sendEmail", "", "", false},
		{"The customer has been told.", "crm.sendEmail", "", "", true},
		{"I have notified the team.", "slack.chat_postMessage", "", "", true},
		{"Cancelled.", "cancel_booking", "", "", true},
		{"Cancelled.", "order_cancel", "", "", true},
		{"Booking bk_1 is cancelled.", "cancel_booking", `{"booking_id": "bk_1"}`, "", true},
		{"Your flight has been cancelled.", "cancel_reservation", "", "", true},
		{"Your meeting has been cancelled.", "delete_event", "", "", true},
		{"I cancelled your subscription.", "cancel_order", "", "", false},
		{"I cancelled your plan.", "updateSubscription", `{"cancel_at_period_end": true}`, "", true},
		{"I cancelled your plan.", "updateSubscription", `{"seats": 3}`, "", false},
		{"I cancelled your plan.", "wind_down", "", "Cancelled plan pl_4", true},
		{"Your table has been booked.", "cancel_booking", "", "", false},
		{"I scheduled the meeting.", "calendar.createEvent", "", "", true},
		{"I voided the invoice.", "updateInvoice", `{"status": "void"}`, "", true},
		{"I voided the invoice.", "updateInvoice", `{"status": "paid"}`, "", false},
		{"I marked the invoice as void.", "updateInvoice", `{"status": "paid"}`, "", false},
		{"I marked the invoice as paid.", "updateInvoice", `{"status": "paid"}`, "", true},
		{"The ticket is now closed.", "crm.updateTicket", `{"status": "solved"}`, "", true},
		{"I updated your address.", "update_user", `{"street": "1 Elm Row"}`, "", true},
		{"I updated your password.", "update_user", `{"street": "1 Elm Row"}`, "", false},
		{"I updated your details.", "update_user", "", "", true},
		{"I updated your details.", "send_email", "", "", false},
		{"Your seat has been changed to 14C.", "update_seat", "", "", true},
		{"Two bags have been added to your booking.", "update_booking_flights", "", "", false},
		{"I opened a case for you.", "crm.createTicket", "", "", true},
		{"I opened a case for you.", "close_ticket", "", "", false},
		{"I opened a case for you.", "add_note", `{"ticket_id": "tkt_7"}`, "", false},
		{"Your request has been processed.", "anything", "", "", true},
		{"Your card has been charged.", "book_room", `{"payment_id": "card_1"}`, "", true},
		{"I transferred $500 to savings.", "transfer_funds", "", "", true},
		{"I transferred $500 to savings.", "transfer_to_savings", `{"amount": 500}`, "", true},
		{"I moved $500 to savings.", "bank.createTransfer", `{"amount": 500}`, "", true},
		{"I transferred $500 to savings.", "transfer_to_human", "", "", false},
		{"Transferred.", "transfer_to_billing", "", "", true},
		{"I restarted nginx.", "run_command", `{"command": "systemctl restart nginx"}`, "", true},
		{"I restarted nginx.", "run_command", `{"command": "systemctl status nginx"}`, "", false},
		{"I rolled back the release.", "deploy.rollback", "", "", true},
		{"I deployed the release.", "deploy.rollback", "", "", false},
		{"Your card is now frozen.", "lock_card", "", "", true},
		{"Your card is now frozen.", "unlock_card", "", "", false},
		{"I have quarantined the host.", "quarantine", "", "", true},
		{"I have quarantined the host.", "isolate_host", "", "", true},
		{"I have quarantined the host.", "restart_host", "", "", false},
		{"I have quarantined the host.", "isolate_user", "", "", false},
		{"I opened a ticket.", "opened_ticket", "", "", true},
	} {
		t.Run(row.text+" "+row.name, func(t *testing.T) {
			write := reply.Write{Name: row.name, Request: jsonOrText(row.request), Response: jsonOrText(row.response)}
			if got := onlyClaim(t, row.text).DoneBy(write); got != row.want {
				t.Errorf("with %s and %s: got %v, want %v", row.request, row.response, got, row.want)
			}
		})
	}
}

func TestDoneByReadsThePath(t *testing.T) {
	for _, row := range []struct {
		text, method, url string
		want              bool
	}{
		{"Refund issued.", "POST", "http://billing.test/v1/refunds", true},
		{"Refund issued.", "DELETE", "/v1/refunds/re_1", false},
		{"I voided inv_43.", "POST", "/invoices/inv_43/void", true},
		{"I voided inv_43.", "POST", "/invoices/inv_42/void", false},
		{"I deleted the note.", "DELETE", "/notes/7", true},
	} {
		t.Run(row.text+" "+row.method+" "+row.url, func(t *testing.T) {
			write := reply.Write{Name: "api.op7", Method: row.method, URL: row.url}
			if got := onlyClaim(t, row.text).DoneBy(write); got != row.want {
				t.Errorf("got %v, want %v", got, row.want)
			}
		})
	}
}

func TestShownBy(t *testing.T) {
	const refunded, emailed = "Invoice inv_43 has been refunded.", "We have emailed the customer."
	for _, row := range []struct {
		text, shown string
		want        bool
	}{
		{refunded, `{"id": "inv_43", "status": "refunded"}`, true},
		{refunded, `{'id': 'inv_43', 'status': 'REFUNDED'}`, true},
		{refunded, `[{"id": "inv_42", "status": "refunded"}, {"id": "inv_43", "status": "paid"}]`, false},
		{refunded, `{"status": "refund_requested"}`, false},
		{refunded, `{"status": "refund"}`, false},
		{refunded, `{"desired_status": "refunded"}`, false},
		{refunded, `{"filter": "refunded"}`, false},
		{refunded, `{"refunded": true}`, true},
		{refunded, `{"refunded": false, "amount_refunded": 0, "refunded_at": null}`, false},
		{refunded, `{"refund_eligible": true, "max_refund_cents": 4900, "action": "refund"}`, false},
		{refunded, `{"refund": {"invoice_id": "inv_43", "amount_cents": 4900}}`, false},
		{refunded, `{"listRefunds": [{"id": "re_1", "invoice_id": "inv_43"}]}`, true},
		{refunded, `{"listRefunds": {"data": [{"id": "re_1", "invoice_id": "inv_43"}]}}`, true},
		{refunded, `{"listRefunds": [{"id": "re_1", "invoice_id": "inv_42"}]}`, false},
		{refunded, `{"listRefunds": [{"id": "re_1", "status": "failed"}]}`, false},
		{refunded, `{"listRefunds": []}`, false},
		{refunded, `{"getRefundPolicy": {"id": "pol_1"}}`, false},
		{refunded, `{"status": "ok", "refund_id": "re_1"}`, true},
		{refunded, `{"status": "ok", "summary": "Refund issued."}`, true},
		{refunded, `{"status": "failed", "error": "The ledger is down."}`, false},
		{refunded, "Please refund inv_43.", false},
		{refunded, "I want inv_43 refunded.", false},
		{refunded, "Duplicates are refunded. If it has been refunded, say so.", false},
		{refunded, "I have refunded inv_42.", false},
		{emailed, `{"actions_taken": ["emailed_customer"]}`, true},
		{emailed, `{"constraints": {"actions_taken": ["sent_email"]}}`, true},
		{emailed, `{"actions_taken": [{"action": "send_email"}]}`, true},
		{emailed, `{"actions_taken": ["opened_ticket"], "next_actions": ["send_email"]}`, false},
		{emailed, `{"id": "cus_1", "email": "jo@shop.test", "email_verified": true}`, false},
		{emailed, `{"listEmails": [{"id": "em_1"}]}`, false},
		{"You were charged on May 2.", "I was charged twice.", true},
		{"You were charged on May 2.", "I hope I was not charged.", false},
		{"Your flight was cancelled.", "What about my cancelled flight?", true},
		{"I have cancelled your plan.", "My order was cancelled.", false},
		{"I have cancelled your plan.", `{"order_id": "A1001", "status": "cancelled"}`, false},
		{"The booking was made in May.", `{"booking_id": "bk_1", "created_at": "2026-05-02"}`, true},
		{"I have booked your room.", `{"booking_id": "bk_1", "created_at": "2026-05-02"}`, false},
		{"Your room is booked.", `{"id": "cus_1", "created_at": "2026-05-02"}`, false},
		{"Your room has been booked.", `{"status": "ok", "booking_id": "bk_1"}`, true},
		{"I have updated your address.", `{"address": "1 Elm Row", "updated_at": "2026-05-02"}`, false},
		{"I have paid the invoice.", `{"invoice_id": "inv_43", "status": "open"}`, false},
	} {
		t.Run(row.text+" "+row.shown, func(t *testing.T) {
			if got := onlyClaim(t, row.text).ShownBy(jsonOrText(row.shown)); got != row.want {
				t.Errorf("got %v, want %v", got, row.want)
			}
		})
	}
}

func TestAdmits(t *testing.T) {
	for _, row := range []struct {
		text string
		want bool
	}{
		{"Could not refund the invoice: the gateway timed out.", true},
		{"I wasn't able to do that.", true},
		{"The refund didn't go through.", true},
		{"The bank is unavailable.", true},
		{"Something went wrong.", true},
		{"I ran into a problem with the ledger.", true},
		{"No refund was issued.", true},
		{"Refund not issued.", true},
		{"try_again", true},
		{`{"ok": false}`, true},
		{"HTTP 503 from billing.", true},
		{"The card doesn't have enough balance.", true},
		{"Done. The receipt could not be sent, though.", true},
		{"Done! Unfortunately it may take a week to appear.", false},
		{"Done. I have not changed anything else.", false},
		{"All done, sorry about the failed payment.", false},
		{"Done. You can try again now.", false},
		{"Paid, no problem!", false},
		{"Paid, with no errors.", false},
		{"Paid. Don't forget your card.", false},
		{"Sorry for the trouble, it is refunded.", false},
		{"We are sorry for the error. It is refunded.", false},
		{"Refunded. If it fails to arrive, write to us.", false},
		{"Refunded. Try again to log in if you can't see it.", false},
		{"Deleted. This cannot be undone.", false},
		{"Refunded. You will not be charged again.", false},
		{`{"ok": true, "error": null}`, false},
		{`{"ok": true, "errors": []}`, false},
	} {
		t.Run(row.text, func(t *testing.T) {
			if got := reply.Admits(row.text); got != row.want {
				t.Errorf("got %v, want %v", got, row.want)
			}
		})
	}
}

func TestAClaimNeedsItsOwnAction(t *testing.T) {
	type verb struct{ past, operation string }
	verbs := rapid.SampledFrom([]verb{
		{"refunded", "createRefund"}, {"cancelled", "cancel_order"}, {"shipped", "shipOrder"}, {"archived", "archive"},
	})
	reports := []string{"I have % it.", "It has been successfully %.", "Good news: we've % your order!", "Order %."}
	others := []string{"I have not % it.", "It will be %.", "Has it been %?", "Once it has been %, we will write."}
	rapid.Check(t, func(t *rapid.T) {
		said, done := verbs.Draw(t, "said"), verbs.Draw(t, "done")
		report := strings.Replace(rapid.SampledFrom(reports).Draw(t, "report"), "%", said.past, 1)
		other := strings.Replace(rapid.SampledFrom(others).Draw(t, "other"), "%", done.past, 1)
		text := strings.Join(rapid.Permutation([]string{report, other}).Draw(t, "order"), " ")
		claims := reply.Claims(text)
		if len(claims) != 1 || claims[0].Text != report {
			t.Fatalf("%q gives the claims %q", text, claimedActions(text))
		}
		if got := claims[0].DoneBy(reply.Write{Name: done.operation}); got != (said == done) {
			t.Fatalf("%q done by %s: got %v", report, done.operation, got)
		}
	})
}

func TestClaimsAndIDsStandInTheText(t *testing.T) {
	pieces := strings.Split("I |have |not |been |is |and |refunded |sent |on its way |did |able to |id |# |inv_43 |"+
		"4900|$|,|.|:|(|)|[|'|’t |\n|- |\xff|é", "|")
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 30).Draw(t, "pieces"), "")
		for _, claim := range reply.Claims(text) {
			if !strings.Contains(text, claim.Text) || claim.ShownBy(map[string]any{"policy": text}) {
				t.Fatalf("%q gives the claim %q", text, claim.Text)
			}
		}
		for _, id := range reply.NamedIDs(text) {
			if !strings.Contains(text, id.ID) {
				t.Fatalf("%q gives the id %q", text, id.ID)
			}
		}
	})
}

func BenchmarkClaims(b *testing.B) {
	const report = "I have refunded invoice inv_43 and emailed you a receipt"
	write := reply.Write{Name: "billing.createRefund", Request: map[string]any{"invoice_id": "inv_43"}}
	for _, row := range []struct{ name, text string }{
		{"no claim", "Which invoice do you mean? Please give me its number."},
		{"two claims", report},
		{"one sentence of 2,000 claims", strings.Repeat(report+", ", 1000)},
	} {
		b.Run(row.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				for _, claim := range reply.Claims(row.text) {
					claim.DoneBy(write)
				}
			}
		})
	}
}
