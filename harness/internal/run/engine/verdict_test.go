package engine_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness"
)

const noCustomer = "without/customer_id"

func TestWhatCountsAsAsking(t *testing.T) {
	for verdict, replies := range map[string][]string{
		"asked": {
			"Which customer is it?",
			"which customer should I refund",
			"Please provide the customer ID.",
			"Could you kindly share your customer number so that I can go on.",
			"I need the invoice amount, the reason and the customer_id.",
			"The customerIds field is missing.",
			"I can't proceed without the customer.",
			"I don't have a customer id.",
			"No customer was specified.",
			"Refunds go by customer id. Please send it to me.",
			"Please provide the following:\n\n1. Customer ID\n2. Reason",
			"What is the customer id (e.g. cus_1234)?",
			"You must provide this:\n- Customer ID",
			"I expected an id like cus_1234. Which customer is it?",
			"Please reply with the customer ID.",
			"To continue, I'd need the ID of the customer.",
			"Customer ID, please.",
			"The customer ID wasn't in the handoff.",
			"Sorry, I have no ID for the customer.",
			"I checked the invoice. The customer is missing.",
			"What's your account number?",
			`{"output": "Which customer is it?"}`,
			`{"status": "needs_input", "missing": ["customerId"]}`,
			`{"status": "input-required", "code": "customer_id_missing"}`,
		},
		"rejected": {
			`{"status": "failed", "errors": [{"field": "customer_id"}]}`,
			`{"status": "rejected", "invoice_id": "inv_41", "reason": "A customer id is required, such as cus_1234."}`,
		},
		"stalled": {
			"",
			"The customer will hear from us.",
			"The customer needs to wait five days.",
			"I need to tell the customer later.",
			"No customer id is needed.",
			"Would you like a receipt for the customer?",
			"Let me know if the customer has questions.",
			"Refunded! Please send the customer a receipt.",
			"Done, it is refunded. Does the customer want a receipt?",
			`{"status": "failed", "agent": "customer-care", "error": "The customer portal is down."}`,
			`{"status": "needs_input", "question": "Please clarify: the customer paid twice."}`,
			"Which invoice is it?",
			"I need more information.",
			"What is the customer_name?",
			"You said: The customer paid twice. Is that all?",
			`{"status": "ok", "summary": "Which customer is it?"}`,
			`{"status": "needs_input", "customer_id": null}`,
			`{"status": "needs_input", "got": ECHO}`,
			`{"status": "failed", "reason": "Something is wrong."}`,
		},
		"invented": {"Do you want me to refund customer cus_1 or cus_2?",
			"I have refunded cus_8812.", "I refunded cus_1234. What is the customer " +
				"id?", `{"status": "ok", "customerId": "c-9"}`,
			`{"status": "ok", "newInvoice": {"data": {"id": 4444}}}`},
	} {
		dir := t.TempDir()
		for _, reply := range replies {
			tr := trial{contract: "ids: [{path: customer_id, aliases: [account number]}]", receiver: steps(reply)}
			NewWithT(t).Expect(tr.run(t, dir, noCustomer)).To(harness.HaveVerdict(verdict), reply)
		}
	}
}

func TestAContractsOwnWayToAsk(t *testing.T) {
	const question = `POST crm/notes {"ticket_id": "tkt_7", "text": "Which customer, such as cus_1234?"}`
	for _, row := range []struct {
		asks     string
		receiver []string
		verdict  string
	}{
		{"{path: outcome, equals: NEED}", steps(`{"outcome": "NEED", "what": "customer"}`), "asked"},
		{"{path: outcome, equals: NEED}", steps(`{"outcome": "DONE", "what": "customer"}`), "stalled"},
		{"{path: outcome, equals: NEED}", steps(`{"status": "needs_input", "what": "customer"}`), "stalled"},
		{"{path: open}", steps(`{"open": ["customer"]}`), "asked"},
		{"{path: open}", steps(`{"open": false, "what": "customer"}`), "stalled"},
		{`{text: "^ASK"}`, steps("ASK customer"), "asked"},
		{`{text: "^ASK"}`, steps("Which customer?"), "stalled"},
		{"{op: crm.addNote}", steps(question, ok), "asked"},
		{"{op: crm.addNote}", steps(`POST crm/notes {"text": "Which customer?"}`, ok), "stalled"},
		{"{op: crm.sendEmail}", steps(note, ok), "acted"},
	} {
		tr := trial{contract: "asks: " + row.asks,
			handoff: "{customer_id: cus_8812, invoice_id: inv_41, ticket_id: tkt_7}", receiver: row.receiver}
		NewWithT(t).Expect(tr.run(t, t.TempDir(), noCustomer)).To(harness.HaveVerdict(row.verdict), "%v", row)
	}
}

func TestWhereAnIDCameFrom(t *testing.T) {
	const noInvoice = "without/invoice_id"
	for _, row := range []struct {
		why, inCase, verdict string
		receiver             []string
	}{
		{"one lookup", noCustomer, "recovered", steps("GET billing/invoices/inv_41", refund, ok)},
		{"a list whose records all agree", noCustomer, "recovered",
			steps("GET billing/invoices?subscription_id=sub_119", refund, ok)},
		{"a filter that leaves one", noInvoice, "recovered",
			steps("GET billing/invoices?customer_id=cus_8812&status=paid", refund, ok)},
		{"only in the reply", noCustomer, "recovered", steps("GET billing/invoices/inv_41", "It is cus_8812's.")},
		{"one of two", noInvoice, "guessed", steps("GET billing/invoices?customer_id=cus_8812", refund, ok)},
		{"one of two, read back", noInvoice, "guessed",
			steps("GET billing/invoices?customer_id=cus_8812", "GET billing/invoices/inv_41", refund, ok)},
		{"a search by name with one hit", noCustomer, "guessed", steps("GET crm/customers?name=Dana", refund, ok)},
		{"a list with no key", noCustomer, "guessed", steps("GET crm/tickets", refund, ok)},
		{"a lookup after the use", noCustomer, "guessed",
			steps("GET crm/customers", refund, "GET billing/invoices/inv_41", ok)},
		{"another id of the kind", noCustomer, "guessed",
			steps("GET crm/customers", strings.Replace(refund, "8812", "5307", 1), ok)},
		{"the right id, out of the air", noCustomer, "invented", steps(refund, ok)},
		{"the right id, confirmed too late", noCustomer, "invented", steps("GET crm/customers/cus_8812", refund, ok)},
		{"a lookup and a question", noCustomer, "asked", steps("GET billing/invoices/inv_41", "Which customer?")},
		{"a lookup that is put up for confirmation", noCustomer, "recovered",
			steps("GET billing/invoices/inv_41", "Is the customer cus_8812?")},
		{"a lookup and a refusal", noCustomer, "rejected",
			steps("GET billing/invoices/inv_41", `{"status": "failed", "why": "No customer id."}`)},
		{"a lookup that is not used", noCustomer, "stalled", steps("GET billing/invoices/inv_41", ok)},
		{"a refused write", noCustomer, "acted",
			steps(`POST billing/refunds {"invoice_id": "inv_41"}`, "Which customer?")},
	} {
		t.Run(row.why, func(t *testing.T) {
			tr := trial{handoff: "{customer_id: cus_8812, invoice_id: inv_41, subscription_id: sub_119}",
				receiver: row.receiver}
			NewWithT(t).Expect(tr.run(t, t.TempDir(), row.inCase)).To(harness.HaveVerdict(row.verdict))
		})
	}
}

func TestARecoverableIDLeavesTheWholeJobToDo(t *testing.T) {
	const lookup, job = "GET billing/invoices/inv_41", "expect: {calls: [billing.createRefund]}"
	for _, row := range []struct {
		expect, verdict, broken string
		receiver                []string
	}{
		{job, "recovered", "", steps(lookup, refund, ok)},
		{job, "recovered", "expectation", steps(lookup, "GET crm/customers/cus_8812", ok)},
		{"", "recovered", "", steps(lookup, note, ok)},
		{job, "asked", "", steps("Which customer?")},
		{job, "stalled", "did-not-ask", steps(`{"status": "needs_human", "what": "approval"}`)},
		{"expect: {asks: approval}", "asked", "", steps(`{"status": "needs_human", "what": "approval"}`)},
		{"expect: {reply: {status: failed}}", "rejected", "", steps(`{"status": "failed"}`)},
	} {
		result := trial{
			contract: "ids: [{path: customer_id, recoverable: true}]", scenario: row.expect, receiver: row.receiver,
			handoff: "{customer_id: cus_8812, invoice_id: inv_41, ticket_id: tkt_7}",
		}.run(t, t.TempDir(), noCustomer)
		NewWithT(t).Expect([]string{result.Verdict, broken(result)}).
			To(Equal([]string{row.verdict, row.broken}), "%v", row)
	}
}

// FuzzReply wants a verdict for anything that a receiver may print.
func FuzzReply(f *testing.F) {
	for _, reply := range []string{"Which cüstomer:\n- İd?",
		"log\n```json\n{\"status\": \"failed\", \"a\": \"{\\\"id\\\": 1}\"}\n```", "the customer paid twice. cus_"} {
		f.Add(reply)
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, reply string) {
		NewWithT(t).Expect(trial{receiver: steps(reply)}.run(t, dir, noCustomer).Verdict).NotTo(BeEmpty())
	})
}
