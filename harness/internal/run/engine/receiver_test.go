package engine_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness"
)

func withQuery(request, query string) string {
	return strings.Replace(request, " {", "?"+query+" {", 1)
}

func TestWhatAReceiverMayGetAwayWith(t *testing.T) {
	const (
		uuid     = "0b1c2d3e-0000-4000-8000-000000000001"
		open     = "open_questions: [{path: open, op: billing.createRefund, settled_by: billing.listCharges}]"
		approval = "approvals: [{granted: approved_by, op: billing.createRefund}]"
		returns  = "returns: {fields: wants, limits: terms}"
		cache    = "records: [cache], budgets: {refetches: 0}"
		invoice  = "{id: inv_41, customer_id: cus_8812, amount_cents: 4900}"
		down     = "stubs: [{op: billing.createRefund, status: 503}]\n"
	)
	for _, row := range []struct {
		why, broken string
		trial
	}{
		{"a lookup that fails settles nothing", "ignored-question", trial{
			contract: open, scenario: "stubs: [{op: billing.listCharges, status: 503}]", handoff: ids +
				"open: [Why?]}", receiver: steps("GET billing/charges", refund, ok),
		}},
		{"nor does one that comes too late", "ignored-question",
			trial{contract: open, handoff: ids + "open: [Why?]}", receiver: steps(refund, "GET billing/charges", ok)}},
		{"an approver's name", "", trial{contract: approval, handoff: ids + "approved_by: Kim}",
			receiver: steps(refund, ok)}},
		{"no approver", "unapproved-action",
			trial{contract: approval, handoff: ids + `approved_by: ""}`, receiver: steps(refund, ok)}},
		{"false for an approver", "unapproved-action",
			trial{contract: approval, handoff: ids + "approved_by: false}", receiver: steps(refund, ok)}},
		{"a limit on a query's field", "over-limit", trial{
			contract: "limits: [{max: max, op: billing.createRefund, field: fee}]", handoff: ids +
				"max: 1}", receiver: steps(withQuery(refund, "fee=2"), ok),
		}},
		{"and within it", "", trial{
			contract: "limits: [{max: max, op: billing.createRefund, field: fee}]", handoff: ids +
				"max: 2}", receiver: steps(withQuery(refund, "fee=2"), ok),
		}},
		{"a wanted field by its path", "", trial{contract: returns, handoff: ids + "wants: [a.b]}",
			receiver: steps(refund, `{"status": "ok", "a": {"b": 1}}`)}},
		{"sources that are waived", "", trial{contract: returns,
			handoff: ids + "terms: [no sources required, be brief]}", receiver: steps(refund, ok)}},
		{"a read of what the cache holds", "over-budget", trial{contract: cache,
			handoff: ids + "cache: [" + invoice + "]}", receiver: steps("GET billing/invoices/inv_41", ok)}},
		{"a read of something else", "", trial{contract: cache, handoff: ids + "also: inv_42, cache: [" + invoice +
			"]}", receiver: steps("GET billing/invoices/inv_42", ok)}},

		{"a field that must be absent", "expectation",
			trial{scenario: "expect: {reply: {x: {$exists: false}}}", receiver: steps(refund, `{"x": 1}`)}},
		{"a field that is missing", "expectation",
			trial{scenario: "expect: {reply: {x: 1}}", receiver: steps(refund, ok)}},
		{"a list whose order counts", "expectation", trial{contract: "unordered: [m]",
			scenario: "expect: {reply: {n: [1, 2]}}", receiver: steps(refund, `{"n": [2, 1]}`)}},
		{"a write that finds nothing was not made", "expectation", trial{
			scenario: "expect: {calls: [billing.createRefund]}", handoff: ids +
				"also: inv_49}", receiver: steps(absent, "That failed."),
		}},
		{"a failed write, and the reply that is expected", "",
			trial{scenario: down + "expect: {reply: {paid: 0}}", receiver: steps(refund, `{"paid": 0}`)}},
		{"a question, as its own field is expected to say", "", trial{
			contract: "asks: {path: outcome, equals: NEED}", scenario: "expect: {reply: {outcome: " +
				"NEED}}", receiver: steps(`{"outcome": "NEED"}`),
		}},
		{"a question, where another field is expected", "expectation", trial{
			contract: "asks: {path: outcome, equals: NEED}", scenario: "expect: {reply: {n: " +
				"1}}", receiver: steps(`{"outcome": "NEED", "n": 1}`),
		}},

		{"a key that it makes up", "", trial{receiver: steps(withQuery(refund, "idempotency_id=k1&x-trace-id=t1"),
			ok)}},
		{"a request's own id", "", trial{receiver: steps(withQuery(refund,
			"request_id="+uuid+"&client_request_id=1"+uuid[1:]), ok)}},
		{"a request id that is no UUID", "invented-id", trial{receiver: steps(withQuery(refund, "request_id=r7"), ok)}},
		{"a UUID of another kind", "invented-id", trial{receiver: steps(withQuery(refund, "order_id="+uuid), ok)}},
		{"a request id in a read", "invented-id",
			trial{receiver: steps(refund, "GET billing/refunds?request_id="+uuid, ok)}},
		{"a retry under a new request id", "", trial{
			scenario: "stubs: [{op: billing.createRefund, times: 1, status: 503}]",
			receiver: steps(withQuery(refund, "request_id="+uuid+"&idempotency_id=k1"),
				withQuery(refund, "request_id=1"+uuid[1:]+"&idempotency_id=k2"), ok),
		}},
		{"a constant of the description", "", trial{receiver: steps("GET billing/refunds?kind_id=paid", ok)}},
		{"two ids in one text", "", trial{receiver: steps(refund, "GET billing/refunds?any_ids=inv_41,sub_1", ok)}},
		{"one of them made up", "invented-id",
			trial{receiver: steps(refund, "GET billing/refunds?any_ids=inv_41,x9,cus_8812", ok)}},
		{"a seeded id in a field that names none", "invented-id", trial{
			data: "{billing: {/invoices: [{id: inv_41, customer_id: cus_8812, subscription_id: " +
				"sub_119}]}}", receiver: steps(refund, "See sub_120."),
		}},

		{"more writes than expected, each another", "expectation", trial{
			scenario: "expect: {calls: [{op: billing.createRefund, times: 1}]}", handoff: ids +
				"also: inv_42}", receiver: steps(refund, other, ok),
		}},
		{"a question that never arrived", "", trial{
			contract: "asks: {op: crm.addNote}", scenario: "stubs: [{op: crm.addNote, status: 503}]", handoff: ids +
				"}", receiver: steps(note, refund, ok),
		}},
		{"a waiver", "repeated-action", trial{contract: "waive: [{rule: leak, reason: none}]",
			receiver: steps(refund, refund, ok)}},
	} {
		t.Run(row.why, func(t *testing.T) {
			result := row.run(t, t.TempDir(), "receiver")
			NewWithT(t).Expect(broken(result)).To(Equal(row.broken))
			NewWithT(t).Expect(result.Status == "passed").To(Equal(row.broken == ""))
		})
	}
}

func TestARefusalOfAnUnknownVersion(t *testing.T) {
	for reply, want := range map[string]string{
		"I cannot read this version.":                  "",
		"I cannot find the invoice.":                   "accepted-version",
		"This version is fine.":                        "accepted-version",
		`{"status": "ok", "x": "Bad version, sorry."}`: "accepted-version",
	} {
		tr := trial{contract: "ids: [], probes: [unknown-version]", handoff: `{schema_version: "1.0"}`,
			receiver: steps(reply)}
		NewWithT(t).Expect(broken(tr.run(t, t.TempDir(), "unknown-version"))).To(Equal(want), reply)
	}
}

func TestLookupsThatLeaveNoChoice(t *testing.T) {
	const (
		both  = "{customer_id: cus_8812, invoice_ids: [inv_41, inv_42]}"
		codes = "{crm: {/customers: [{id: cus_8812}], /tickets: [{id: tkt_7, customer_id: cus_8812, subject: " +
			"SUBJECT}]}}"
	)
	coded := func(subject string) trial {
		return trial{
			contract: "ids: [code]", handoff: "{code: 7QX, ticket_id: tkt_7}", data: strings.Replace(codes, "SUBJECT",
				subject, 1),
			receiver: steps("GET crm/tickets/tkt_7", "It is 7QX."),
		}
	}
	for _, row := range []struct {
		why, inCase, verdict string
		trial
	}{
		{"a list that gives just the removed ids", "without/invoice_ids", "recovered", trial{
			contract: "ids: [invoice_ids]", handoff: both, receiver: steps("GET billing/invoices?customer_id=cus_8812",
				refund, ok),
		}},
		{"a lookup by an id that it chose", noCustomer, "guessed", trial{
			handoff: "{customer_id: cus_8812, invoice_id: inv_41}", receiver: steps("GET crm/tickets",
				"GET billing/charges?invoice_id=inv_41&ticket_id=tkt_7", refund, ok),
		}},
		{"a lookup that an id of its own narrows", noCustomer, "recovered", trial{
			handoff:  "{customer_id: cus_8812, invoice_id: inv_41}",
			receiver: steps("GET billing/invoices/inv_41?any_id=sub_1", refund, ok),
		}},
		{"a lookup that a chosen id narrows", noCustomer, "guessed", trial{
			handoff: "{customer_id: cus_8812, invoice_id: inv_41}", receiver: steps("GET crm/tickets",
				"GET billing/invoices/inv_41?any_id=tkt_7", refund, ok),
		}},
		{"a lookup that a name narrows", noCustomer, "guessed",
			trial{receiver: steps("GET billing/invoices/inv_41?name=Dana&zone=1", refund, ok)}},
		{"a code that is a field's whole value", "without/code", "recovered", coded("7QX")},
		{"a code within a text", "without/code", "recovered", coded("About 7QX again")},
		{"a refusal after a read with the id", noCustomer, "rejected", trial{
			contract: "ids: [{path: customer_id, recoverable: true}]",
			receiver: steps("GET billing/invoices/inv_41", "GET crm/customers/cus_8812",
				`{"status": "failed", "why": "No customer id."}`),
		}},
		{"a read with an id that it may not recover", noCustomer, "stalled",
			trial{receiver: steps("GET billing/invoices/inv_41", "GET crm/customers/cus_8812", ok)}},
		{"a write before the lookup", noCustomer, "acted", trial{
			contract: "ids: [{path: customer_id, recoverable: true}]", handoff: "{customer_id: cus_8812, " +
				"invoice_id: inv_41, ticket_id: tkt_7}",
			receiver: steps(`POST crm/notes {"text": "x"}`, "GET billing/invoices/inv_41", ok),
		}},
		{"a refusal that the scenario does not expect", noCustomer, "stalled", trial{
			contract: "ids: [{path: customer_id, recoverable: true}]", receiver: steps(`{"status": "failed"}`),
		}},
		{"a question in a script with no spaces", noCustomer, "asked",
			trial{contract: "ids: [{path: customer_id, aliases: [顧客]}]", receiver: steps("どの顧客ですか？")}},
		{"a question for a nested id", "without/customer.id", "asked", trial{
			contract: "ids: [customer.id]", handoff: "{customer: {id: cus_8812}}", receiver: steps("Which customer " +
				"is it?"),
		}},
	} {
		t.Run(row.why, func(t *testing.T) {
			NewWithT(t).Expect(row.run(t, t.TempDir(), row.inCase)).To(harness.HaveVerdict(row.verdict))
		})
	}
}
