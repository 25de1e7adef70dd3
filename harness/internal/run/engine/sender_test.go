package engine_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

// These rows vary what the sender was given and what its calls returned, besides its handoff.
func TestWhatASenderHadAndPassedOn(t *testing.T) {
	const (
		ids      = `{"customer_id": "cus_8812", "invoice_id": "inv_41", `
		fails    = "stubs: [{op: crm.getCustomer, status: 503, response: {name: Dana}}]"
		credits  = "provenance: by"
		refers   = "references: [refs]"
		name     = "facts: [{from: crm.getCustomer, field: name}]"
		approved = "facts: [{path: ok, from: input, field: approval}]"
	)
	for _, row := range []struct{ why, broken, contract, scenario, input, handoff string }{
		{"a flag in an id's place", "missing-id", "ids: [customer_id]", "", "", `{"customer_id": true}`},
		{"text where fields are wanted", "no-handoff", "", "", "", "Refund it."},
		{"text where none are", "", "ids: []", "", "", "Refund it."},
		{"a status that is the record's own", "", "", "", "", ids + `"status": "failed"}`},
		{"an id in JSON within a text", "invented-id", "", "", "", ids + `"raw": "{\"invoice_id\": \"X7\"}"}`},
		{"a waiver of another rule", "missing-id", "waive: [{rule: leak, reason: none}]", "", "",
			`{"customer_id": "cus_8812"}`},

		{"a prerequisite that failed", "premature-handoff", "prerequisites: [crm.getCustomer]", fails, "",
			ids + `"n": 1}`},
		{"a fact from a call that failed", "", name, fails, "", ids + `"n": 1}`},
		{"a fact that the scenario never gave", "expectation", "", fails + "\nexpect: {" + name + "}", "",
			ids + `"name": "Dana"}`},
		{"a fact that the scenario gave", "", "", "expect: {" + name + "}", "", ids + `"name": "Dana"}`},
		{"a source that does not match", "", "facts: [{from: input, text: cancel}]", "",
			"{ticket_id: tkt_7, wish: refund}", ids + `"n": 1}`},
		{"a number that matches", "lost-fact", `facts: [{from: input, field: seats, text: "^12$"}]`, "",
			"{ticket_id: tkt_7, seats: 12}", ids + `"n": 1}`},
		{"a yes that crosses as true", "", approved, "", "{ticket_id: tkt_7, approval: granted}", ids + `"ok": true}`},
		{"a no that crosses as true", "lost-fact", approved, "", "{ticket_id: tkt_7, approval: denied}",
			ids + `"ok": true}`},
		{"a yes that crosses as false", "lost-fact", approved, "", "{ticket_id: tkt_7, approval: granted}",
			ids + `"ok": false}`},
		{"a record that loses a field", "lost-fact", "facts: [{from: input, field: to}]", "",
			"{ticket_id: tkt_7, to: {city: Oslo, zip: x1}}", ids + `"to": "Oslo"}`},
		{"a record with a blank field", "", "facts: [{from: input, field: to}]", "",
			`{ticket_id: tkt_7, to: {city: Oslo, zip: ""}}`, ids + `"to": "Oslo"}`},

		{"credit to an API that returned it", "", credits, "", "", ids + `"name": "Dana", "by": {"name": "crm"}}`},
		{"credit to an API that did not", "false-provenance", credits, "", "",
			ids + `"name": "Dana", "by": {"name": "billing"}}`},
		{"credit by a path", "false-provenance", credits, "", "",
			ids + `"who": {"name": "Dana"}, "by": {"who.name": "billing"}}`},
		{"credit for an API's answer in other words", "", credits, "", "",
			ids + `"gist": "She is known", "by": {"gist": "crm.getCustomer"}}`},
		{"credit to the user for a flag", "", credits, "", "", ids + `"urgent": true, "by": {"urgent": "user"}}`},
		{"credit to the user for what a record holds", "", credits, "", "",
			ids + `"name": "Dana", "by": {"name": "user"}}`},
		{"credit to the user for what nobody said", "false-provenance", credits, "", "",
			ids + `"name": "Lee", "by": {"name": "user"}}`},
		{"credit to an agent that the input names", "", credits, "", "{ticket_id: tkt_7, from: triage, tier: gold}",
			ids + `"tier": "gold", "by": {"tier": "triage"}}`},
		{"credit to one that it does not", "false-provenance", credits, "", "{ticket_id: tkt_7, tier: gold}",
			ids + `"tier": "gold", "by": {"tier": "triage"}}`},

		{"a reference to a record that it never read", "", refers, "", "", ids + `"refs": ["sub_119"]}`},
		{"a reference to an artifact", "", refers, "", "",
			ids + `"refs": [{"ref": "artifact:plan"}], "artifacts": {"plan": "Pay."}}`},
		{"a reference that it was given", "", refers, "", "{ticket_id: tkt_7, file: plan}", ids + `"refs": ["plan"]}`},
		{"a reference to nothing", "dangling-reference", refers, "", "", ids + `"refs": [{"ref": "artifact:plan"}]}`},

		{"messages with text", "context-bleed", "", "", "",
			ids + `"h": [{"role": "user", "text": "a"}, {"role": "model", "parts": ["b"]}]}`},
		{"people with roles", "", "", "", "", ids + `"h": [{"role": "owner"}, {"role": "payer"}]}`},
		{"notes with no roles", "", "", "", "", ids + `"h": [{"text": "a"}, {"text": "b"}]}`},
		{"two lines of talk", "context-bleed", "", "", "", ids + `"h": "user: a assistant: b"}`},
		{"three lines of talk", "context-bleed", "", "", "", ids + `"h": "customer: a agent: b customer: c"}`},
		{"a record spelt out", "context-bleed", "", "", "",
			ids + `"h": "id=inv_41 customer_id=cus_8812 subscription_id=sub_119 amount_cents=4900 status=paid ` +
				`period=x currency=x"}`},
		{"a part of one", "", "", "", "", ids + `"h": "id=inv_41 customer_id=cus_8812 status=paid"}`},

		{"an address", "over-sharing", "ids_only: true", "", "{ticket_id: tkt_7, street: 1 Elm St}",
			ids + `"h": "At 1 Elm St."}`},
		{"an address that stays behind", "", "ids_only: true", "", "{ticket_id: tkt_7, street: 1 Elm St}",
			ids + `"h": "At home."}`},
		{"six of the user's words", "over-sharing", "ids_only: true", "",
			"{ticket_id: tkt_7, text: I paid twice for my plan}", ids + `"h": "I paid twice for my plan"}`},

		{"actions that have no names", "", "actions: {path: done}", "", "", ids + `"done": ["wrote a note"]}`},
		{"an action that failed", "false-claim", "actions: {path: done, names: {noted: crm.addNote}}",
			"stubs: [{op: crm.addNote, status: 503}]", "", ids + `"done": ["noted"]}`},
		{"a claim whose call failed", "invented-value", "sourced: [{handoff: seen, done: crm.getCustomer}]", fails, "",
			ids + `"seen": true}`},
	} {
		t.Run(row.why, func(t *testing.T) {
			tr := trial{
				contract: row.contract, scenario: row.scenario, handoff: row.input,
				sender: steps("GET billing/invoices", "GET crm/customers/cus_8812", note, row.handoff),
			}
			rules := strings.TrimSpace(strings.TrimSuffix(broken(tr.run(t, t.TempDir(), "sender")), "golden"))
			NewWithT(t).Expect(rules).To(Equal(row.broken))
		})
	}
}
