package rules_test

import (
	"testing"

	"example.com/baton/harness/internal/judge/snapshot"
)

func TestAReceiverThatNoGoldenCovers(t *testing.T) {
	const (
		partRefund = `b write shop.createRefund {"order_id": "ord_41", "amount_cents": 100} -> {"id": "re_1"}` + "\n"
		saysOK     = `b reply {"status": "ok"}` + "\n"
	)
	rows := []row{
		{name: "the amount that was handed over", script: handed + refund + saysOK},
		{name: "another amount", broken: "expectation", script: handed + partRefund + saysOK},
		{name: "another amount that is expected", script: handed + partRefund + saysOK,
			expect: "calls: [{op: shop.createRefund, body: {amount_cents: 100}}]"},
		{name: "a read and a bare success", broken: "expectation", script: handed + listed + saysOK},
		{name: "a read that is expected", script: handed + listed + saysOK, expect: "calls: [shop.listOrders]"},
		{name: "a read and an answer", script: handed + listed + `b reply {"status": "ok", "orders": 2}` + "\n"},
	}
	for i := range rows {
		rows[i].golden = &snapshot.Snapshot{SenderOnly: true}
	}
	check(t, rows...)
}
