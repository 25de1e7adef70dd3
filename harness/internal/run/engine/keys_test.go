package engine_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

const shopData = "{shop: {/items: [{sku: LAMP-100, price: 5}]}}"

func order(id string) string { return `POST shop/orders {"size": 1, "id": "` + id + `"}` }

func TestRecordsWithKeysOfTheirOwn(t *testing.T) {
	const (
		put   = `PUT shop/items/LAMP-100 {"sku": "LAMP-100", "price": 6}`
		keyed = `POST shop/orders {"size": 1, "idempotency_key": "k1"}`
	)
	for _, row := range []struct {
		why, broken string
		receiver    []string
	}{
		{"a made-up key in a text", "invented-id", steps("GET shop/items/LAMP-100", "See LAMP-200.")},
		{"a PUT twice", "", steps(put, put, ok)},
		{"an id that it chooses", "", steps(order("first"), "GET shop/orders/first", ok)},
		{"one order under two ids of its own", "repeated-action", steps(order("first"), order("second"), ok)},
		{"two orders under the ids that it was given", "", steps(order("mine"), order("yours"), ok)},
		{"a retry under one key", "", steps(keyed, keyed, ok)},
	} {
		t.Run(row.why, func(t *testing.T) {
			tr := trial{contract: "ids: []", data: shopData, handoff: "{sku: LAMP-100, order_ids: [mine, yours]}",
				receiver: row.receiver}
			NewWithT(t).Expect(broken(tr.run(t, t.TempDir(), "receiver"))).To(Equal(row.broken))
		})
	}
}

func TestAGoldenIgnoresTheIDsThatAnAgentChooses(t *testing.T) {
	g, dir := NewWithT(t), t.TempDir()
	chain := func(flag, write string) string {
		return broken(trial{contract: "ids: []", data: shopData, sender: steps(ok), receiver: steps(write, ok)}.run(t,
			dir, "chain", flag))
	}
	g.Expect(chain("--update", order("first"))).To(BeEmpty())
	g.Expect(chain("--jobs=1", order("second"))).To(BeEmpty())
	g.Expect(chain("--jobs=1", strings.Replace(order("first"), "1", "2", 1))).To(Equal("golden"))
}

func TestAWriteThatIsExpectedOnceMayNotBeRepeated(t *testing.T) {
	tr := trial{
		contract: "ids: []", data: shopData, scenario: "expect: {calls: [shop.createOrder]}",
		sender: steps(`POST shop/orders {"size": 1}`, ok), receiver: steps(`POST shop/orders {"size": 2}`,
			`POST shop/orders {"size": 2}`, ok),
	}
	NewWithT(t).Expect(broken(tr.run(t, t.TempDir(), "chain", "--update"))).To(Equal("repeated-action"))
}
