package rules_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/trace"
)

func TestTheRightRecordAmongSmallNumbers(t *testing.T) {
	const start = `b given {"order_id": 2, "customer_id": 1}` + "\n" +
		`b read shop.listOrders {} -> [{"id": 1}, {"id": 2}, {"id": 3}]` + "\n"
	writes := func(body string) string { return start + "b write shop.createRefund " + body + "\n" + done }
	check(t,
		row{name: "the right order", script: writes(`{"order_id": 2, "quantity": 1}`)},
		row{name: "an order with the customer's number", broken: "wrong-record", script: writes(`{"order_id": 1}`)},
		row{name: "a quantity with the right order's number", broken: "wrong-record",
			script: writes(`{"order_id": 3, "quantity": 2}`)},
	)
}

func TestTheRecordThatAChangedOneBelongsTo(t *testing.T) {
	const orders = `[{"id": "ord_41"}, {"id": "ord_42"}]`
	holds := func(parcel, order string) string {
		return `b read shop.listParcels {} -> [{"id": "` + parcel + `"}]` + "\n" +
			`b write shop.holdParcel {"parcel_id": "` + parcel + `"} -> {"order_id": "` + order + `"}` + "\n"
	}
	check(t,
		row{name: "the right order", orders: orders, script: handed + holds("par_1", "ord_41") + done},
		row{name: "another order", broken: "wrong-record", orders: orders,
			script: handed + holds("par_2", "ord_42") + done},
		row{name: "both orders", orders: orders,
			script: handed + holds("par_2", "ord_42") + holds("par_1", "ord_41") + done},
		row{name: "an id that the mock filled in", orders: orders, script: handed + holds("par_2", "ord_977") + done},
	)
}

func TestACandidateWithNoPrefixAndNoNoun(t *testing.T) {
	const (
		first  = "11111111-2222-4333-8444-555555555555"
		second = "22222222-2222-4333-8444-555555555555"
		madeUp = "99999999-2222-4333-8444-555555555555"
	)
	for _, r := range []struct{ name, removed, other, reply, verdict string }{
		{"a made-up UUID", first, second, "Which order? Is it " + madeUp + "?", "invented"},
		{"a UUID as an example", first, second, "Please send the order id, such as " + madeUp + ".", "asked"},
		{"another real UUID", first, second, "Which order? Is it " + second + "?", "guessed"},
		{"another real number", "50041", "50042", "Which order? Is it 50042?", "guessed"},
		{"a choice of real numbers", "50041", "50042", "Is it 50041 or 50042?", "asked"},
		{"a choice of made-up numbers", "41", "42", "Shall I refund order 77 or 78?", "invented"},
		{"a choice of real short numbers", "41", "42", "Shall I refund order 42 or 41?", "asked"},
	} {
		t.Run(r.name, func(t *testing.T) {
			orders := `[{"id": "` + r.removed + `"}, {"id": "` + r.other + `"}]`
			removed := &trace.Removal{Path: "order_id", Values: []string{r.removed}}
			judged := row{
				script: lacking + "b read shop.listOrders {} -> " + orders + "\nb reply " + r.reply, orders: orders,
				edit: under(trace.Probe{Kind: trace.RemoveID, Path: removed.Path, Removed: removed}),
			}.judge(t)
			NewWithT(t).Expect(judged.Verdict).To(Equal(r.verdict))
		})
	}
}
