package mocks_test

import (
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/mocks"
)

type object = map[string]any

const (
	billing = "../openapi/billing.yaml"
	refund  = `{"customer_id": "cus_1", "invoice_id": "inv_1", "amount_cents": 4900}`
)

var invoices = mocks.Data{"/invoices": {
	object{"id": "inv_1", "customer_id": "cus_1", "status": "paid"},
	object{"id": "inv_2", "customer_id": "cus_2", "status": "open"},
}}

// client sends requests to one mock, and gives each answer as "STATUS BODY".
type client struct {
	*WithT
	origin, url string
	header      http.Header // of the last response
}

func start(t *testing.T, spec string, data mocks.Data, stubs ...mocks.Stub) (*client, *mocks.Server) {
	server, err := mocks.Start(spec, data, stubs...)
	c := &client{WithT: NewWithT(t)}
	c.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(server.Close)
	c.url = server.URL
	return c, server
}

func (c *client) send(request string, headers ...string) string {
	parts := append(strings.SplitN(request, " ", 3), "")
	r, err := http.NewRequest(parts[0], c.url+parts[1], strings.NewReader(parts[2]))
	c.Expect(err).NotTo(HaveOccurred())
	r.Header, r.Close = http.Header{"Authorization": {"Bearer key"}, "Content-Type": {"application/json"}}, true
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	response, err := http.DefaultClient.Do(r)
	if err != nil {
		return "dropped"
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	c.header = response.Header
	return response.Status[:4] + string(body)
}

// expect sends each request, which is followed by a pattern for its answer. What the last pattern with a group has
// captured takes the place of $1 in later requests and patterns.
func (c *client) expect(pairs ...string) {
	c.THelper()
	captured := ""
	for i := 0; i < len(pairs); i += 2 {
		request, pattern := strings.ReplaceAll(pairs[i], "$1", captured), strings.ReplaceAll(pairs[i+1], "$1", captured)
		answer := c.send(request)
		c.Expect(answer).To(MatchRegexp(pattern), request)
		if groups := regexp.MustCompile(pattern).FindStringSubmatch(answer); len(groups) > 1 {
			captured = groups[1]
		}
	}
}

func TestAMockHoldsState(t *testing.T) {
	c, server := start(t, billing, invoices)
	c.expect(
		"GET /invoices/inv_1", `^200 .*"amount_cents":\d+.*"customer_id":"cus_1"`,
		"GET /invoices/inv_9", `^404 .*inv_9`,
		"GET /invoices?status=open", `^200 {"data":\[{[^{]*"inv_2"[^{]*}\]}`,
		"GET /invoices?status=lost", `^400 .*status`,
		"DELETE /invoices/inv_1", `^405`,
		`POST /refunds {"amount_cents": "lots"}`, `^400 .*amount_cents`,
		"POST /refunds "+strings.Replace(refund, "inv_1", "inv_9", 1), `^404 .*inv_9`,
		"POST /refunds "+refund, `^201 .*"id":"re_\d+"`,
	)
	journal := server.Journal()
	c.Expect(journal).To(HaveLen(8))
	c.Expect(journal[:7]).To(HaveEach(HaveField("Effect", false)))
	c.expect("GET /refunds/"+journal[7].Created, `^200 .*"amount_cents":4900`)
	c.Expect(c.send("GET /invoices", "Authorization", "")).To(HavePrefix("401"))
}

func TestTheSameCallsGiveTheSameBytes(t *testing.T) {
	a, _ := start(t, billing, invoices)
	b, _ := start(t, billing, invoices)
	const create = "POST /refunds " + refund
	for _, request := range []string{"GET /invoices", create, create, "GET /refunds"} {
		a.Expect(a.send(request)).To(And(HavePrefix("20"), Equal(b.send(request))))
	}
}

func TestIdempotencyKeys(t *testing.T) {
	c, server := start(t, billing, invoices)
	c.Expect(c.send("POST /refunds {}", "Idempotency-Key", "k")).
		To(HavePrefix("400"), "a refused request does not take the key")
	first := c.send("POST /refunds "+refund, "Idempotency-Key", "k")
	c.Expect(c.send("POST /refunds "+refund, "Idempotency-Key", "k")).To(And(HavePrefix("201"), Equal(first)))
	c.Expect(c.header.Get("Idempotent-Replayed")).To(Equal("true"))
	c.Expect(c.send("POST /refunds "+strings.Replace(refund, "4900", "1", 1), "Idempotency-Key", "k")).
		To(MatchRegexp(`^40[09] .*(?i:idempoten)`))
	c.Expect(server.Journal()).To(HaveExactElements(
		HaveField("Effect", false), HaveField("Effect", true), HaveField("Replay", true), HaveField("Effect", false)))
}

func TestStubs(t *testing.T) {
	c, server := start(t, billing, invoices,
		mocks.Stub{Op: "getInvoice", Params: object{"invoice_id": "inv_2"}, Response: object{"id": "other"}},
		mocks.Stub{Op: "listInvoices", Times: 2, RetryAfter: 3},
		mocks.Stub{Op: "createRefund", Times: 1, Drop: true},
		mocks.Stub{Op: "createRefund", Times: 1, Lose: true},
		mocks.Stub{Op: "createRefund", Body: object{"amount_cents": 1}, Status: 503},
	)
	c.expect(
		"GET /invoices/inv_1", `"inv_1"`, "GET /invoices/inv_2", `^200 {"id":"other"}`, "GET /invoices", `^429`,
		"GET /invoices", `^429`,
	)
	c.Expect(c.header.Get("Retry-After")).To(Equal("3"))
	c.expect(
		"GET /invoices", `^200`,
		"POST /refunds "+refund, `dropped`, "GET /refunds", `"data":\[\]`,
		"POST /refunds "+refund, `dropped`, "GET /refunds", `"re_\d+"`,
	)
	c.Expect(server.Unfired()).To(HaveExactElements(HaveField("Status", 503)))

	other, _ := start(t, billing, invoices)
	other.expect("GET /invoices/inv_2", `"inv_2"`)
	c.Expect(mocks.Start(billing, nil, mocks.Stub{Op: "getInvoce", Status: 503})).Error().
		To(MatchError(ContainSubstring("getInvoice")))
}

func TestResourcesAreInferred(t *testing.T) {
	c, _ := start(t, "testdata/stores.yaml", mocks.Data{
		"/stores": {
			object{"StoreID": 9007199254740993, "name": "North"}, object{"StoreID": 2, "name": "South"},
			object{"StoreID": 3},
		},
		"/stores/{store_id}/orders": {object{"code": "A/1", "storeId": 2, "state": "open"}},
	})
	c.expect(
		"GET /stores/9007199254740993", `^200 {"store":{"StoreID":9007199254740993,"name":"North"`,
		"GET /stores?per_page=2&page=2", `^200 {"results":\[{"StoreID":3[^{]*}\],"total":3}`,
		"GET /stores?name=South", `"total":1}`,
		"GET /stores?name=", `"total":3}`,
		`POST /stores {"store": {"name": "East"}}`, `^201 {"store":{"StoreID":\d+,"name":"East"`,
		`PATCH /stores/2 {"rent": 0.10000000000000000001}`, `"name":"South","rent":0.10000000000000000001`,
		"GET /stores/2/orders", `^200 \[{"code":"A/1"`,
		"GET /stores/3/orders", `^200 \[\]`,
		"GET /stores/3/orders/A%2F1", `^404`,
		"GET /stores/4/orders", `^404`,
		"POST /stores/2/orders/A%2F1/void", `^200 .*"state":"void"`,
		`POST /stores/3/orders {"code": "B2"}`, `^201 .*"code":"B2"`,
		`POST /stores/3/orders {"code": "B2"}`, `^40[09]`,
		"DELETE /stores/3/orders/B2", `^204`,
		"GET /stores/3/orders/B2", `^404`,
	)
}

func BenchmarkStart(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		server, err := mocks.Start(billing, invoices)
		if err != nil {
			b.Fatal(err)
		}
		(&client{WithT: NewWithT(b), url: server.URL}).expect("GET /invoices/inv_1", "^200")
		server.Close()
	}
}
