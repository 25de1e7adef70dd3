package engine_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness"
)

func TestWhichTokensHaveTheShapeOfASeededID(t *testing.T) {
	for _, row := range []struct {
		seeded        string
		alike, unlike string
	}{
		{"cus_8812", "cus_1 cus_a7 (cus_77).", "cus_name cus_ focus_1 cus-1"},
		{"INV-2026-001", "INV-2027-002", "INV-2027 INV-A-1"},
		{"re-41", "re-42", "re-4x re-run"},
		{"W2378", "W9999", "W99 W99999 NEW9999 W99x9"},
		{"W237", "W999", "W99"},
		{"in_1NabcDEF23", "in_9ZyxWVU87", "in_progress in_24"},
		{"ws_AbCdEfGhIjKl", "ws_ZyXwVuTsRqPo", "ws_mainworkspace"},
	} {
		for token := range strings.FieldsSeq(row.alike + " " + row.unlike) {
			want := ""
			if strings.Contains(" "+row.alike+" ", " "+token+" ") {
				want = "invented-id"
			}
			tr := trial{
				contract: "ids: []", handoff: "{}", data: fmt.Sprintf("{crm: {/customers: [{id: %s}]}}", row.seeded),
				receiver: steps("GET billing/policies", "See "+token+" now."),
			}
			NewWithT(t).Expect(broken(tr.run(t, t.TempDir(), "receiver"))).
				To(Equal(want), "%s beside %s", token, row.seeded)
		}
	}
}

func TestWhatCountsAsASource(t *testing.T) {
	for _, row := range []struct {
		given, used string
		sourced     bool
	}{
		{`"Order ord 12"`, "ORD-12", true},
		{`"Order 2378156"`, "W2378156", true},
		{`"Order 237815"`, "W237815", true},
		{`"Zip 23781"`, "W23781", false},
		{`"Number 2378156"`, "order_2378156", false},
		{`"My credit card 7334"`, "credit_card_7334", false},
		{`"I am John Doe"`, "john_doe", false},
		{`{cache: {"k-77": true}}`, "k-77", true},
		{`{cache: {plain: true}}`, "plain", false},
		{`{raw: "{'total': 77}"}`, "77", false},
		{`{raw: "{'shop_id': 77}"}`, "77", true},
		{`{total: 77}`, "77", false},
		{`{raw: '{"total": 77}'}`, "77", false},
		{`{raw: '{"shop_id": 77}'}`, "77", true},
		{`{raw: '{"id": "caf\u00e9"}'}`, "café", true},
	} {
		tr := trial{contract: "ids: []", handoff: row.given, receiver: steps("GET billing/invoices/"+row.used, "Done.")}
		NewWithT(t).Expect(broken(tr.run(t, t.TempDir(), "receiver")) == "").To(Equal(row.sourced), "%v", row)

		// The same among many ids, for which the texts are indexed, and in the midst of a long text.
		many := strings.Join(numbered("pay-%d", 1200, 1260), " ")
		given := row.given
		if text, isText := strings.CutPrefix(given, `"`); isText {
			given = `"` + many + ". " + strings.TrimSuffix(text, `"`) + ". " + many + `"`
		}
		tr.handoff = fmt.Sprintf("[%s, %s, [%s]]", many, given, strings.Join(numbered("word %d", 1, 20), ","))
		tr.receiver = append(numbered("GET billing/invoices/PAY-%d", 1200, 1260), tr.receiver...)
		NewWithT(t).Expect(broken(tr.run(t, t.TempDir(), "receiver")) == "").
			To(Equal(row.sourced), "among many: %v", row)
	}
}

func numbered(format string, from, to int) (all []string) {
	for i := from; i < to; i++ {
		all = append(all, fmt.Sprintf(format, i))
	}
	return all
}

func TestAnEchoOfTheAgentsOwnWordsIsNoSource(t *testing.T) {
	tr := trial{handoff: "{customer_id: cus_8812, invoice_id: inv_41, ticket_id: tkt_7}", receiver: steps(
		strings.Replace(note, "We paid.", "Try X9 first.", 1), "GET billing/invoices/X9", "Done.")}
	NewWithT(t).Expect(broken(tr.run(t, t.TempDir(), "receiver"))).To(Equal("invented-id"))
}

func TestAnotherIDOfTheKindIsAGuess(t *testing.T) {
	for _, row := range [][3]string{
		{"cus_5307", `{"status": "ok", "who": "cus_5307"}`, "guessed"},
		{"5307", `{"status": "ok", "customerId": 5307}`, "guessed"},
		{"cus_5307", `{"status": "ok", "ticket_id": "tkt_7"}`, "stalled"},
	} {
		tr := trial{data: strings.Replace(usualData, "cus_5307", row[0], 1),
			receiver: steps("GET crm/customers", "GET crm/tickets", row[1])}
		NewWithT(t).Expect(tr.run(t, t.TempDir(), noCustomer)).To(harness.HaveVerdict(row[2]), row[1])
	}
}

func TestAGoldenTellsCreatedRecordsApartInAnyOrder(t *testing.T) {
	const (
		billing = `POST crm/tickets {"customer_id": "cus_8812", "subject": "Money", "category": "billing"}`
		other   = `POST crm/tickets {"customer_id": "cus_8812", "subject": "Rest", "category": "other"}`
	)
	g, dir := NewWithT(t), t.TempDir()
	chain := func(flag string, receiver ...string) *harness.Result {
		sender := steps("GET billing/invoices", `{"customer_id": "cus_8812", "invoice_id": "inv_41"}`)
		return trial{sender: sender, receiver: append(receiver, ok)}.run(t, dir, "chain", flag)
	}
	var noteOn []string
	for _, e := range chain("--update", billing, other).Events {
		if e.Call != nil && e.Call.Created != "" {
			noteOn = append(noteOn, strings.Replace(note, "tkt_7", e.Call.Created, 1))
		}
	}
	g.Expect(chain("--update", billing, other, noteOn[0])).To(harness.Pass())
	g.Expect(chain("--jobs=1", other, billing, noteOn[1])).To(harness.Pass())
	g.Expect(chain("--jobs=1", billing, other, noteOn[1])).To(harness.BreakRule("golden"))
}
