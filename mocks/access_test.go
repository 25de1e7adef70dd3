package mocks_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/mocks"
)

// serveAs serves one mock state to callers that each have a listener.
func serveAs(t *testing.T, callers ...mocks.Caller) (m *mocks.Mock, clients []*client) {
	g := NewWithT(t)
	api, err := mocks.Load(billing, mocks.Config{Name: "billing"})
	g.Expect(err).NotTo(HaveOccurred())
	seed, err := api.Seed(invoices)
	g.Expect(err).NotTo(HaveOccurred())
	m = seed.New(mocks.Options{Journal: 3})
	for _, caller := range callers {
		server := httptest.NewServer(m.Handler(caller))
		t.Cleanup(server.Close)
		clients = append(clients, &client{WithT: g, origin: server.URL, url: server.URL + api.Description().BasePath})
	}
	return m, clients
}

func TestEachAgentHasItsOwnTokenAndScopes(t *testing.T) {
	m, clients := serveAs(t,
		mocks.Caller{Agent: "reader", Token: "key", Scopes: []string{"billing.read"}},
		mocks.Caller{Agent: "payer", Token: "other", Scopes: []string{"billing.createRefund"}})
	reader, payer := clients[0], clients[1]
	payer.expect("POST /refunds "+refund, "^401")
	reader.expect("GET /invoices", "^200", "POST /refunds "+refund, "^403")
	payer.Expect(payer.send("POST /refunds "+refund, "Authorization", "Bearer other")).To(HavePrefix("201"))
	payer.Expect(m.Journal()).To(
		HaveExactElements(HaveField("Status", 200), HaveField("Status", 403), HaveField("Status", 201)),
		"it keeps three",
	)
}

// FuzzRequest wants an answer that is no server error, whatever is sent.
func FuzzRequest(f *testing.F) {
	f.Add("/v1/customers?limit=1&expand[]=a", "metadata[a][0]=1&preferred_locales[]=en")
	f.Add("/v1/refunds", "charge=ch_1&amount=1e999")
	api, err := mocks.Load("sdktest/payments.yaml", mocks.Config{})
	NewWithT(f).Expect(err).NotTo(HaveOccurred())
	seed, err := api.Seed(nil)
	NewWithT(f).Expect(err).NotTo(HaveOccurred())
	f.Fuzz(func(t *testing.T, target, form string) {
		m := seed.New(mocks.Options{})
		for _, method := range []string{http.MethodPost, http.MethodGet} {
			r, err := http.NewRequest(method, "http://mock/"+strings.TrimPrefix(target, "/"), strings.NewReader(form))
			if err != nil {
				return
			}
			r.Header = http.Header{
				"Authorization": {"Bearer key"}, "Content-Type": {"application/x-www-form-urlencoded"},
			}
			answer := httptest.NewRecorder()
			m.Handler(mocks.Caller{}).ServeHTTP(answer, r)
			NewWithT(t).Expect(answer.Code).To(BeNumerically("<", 500))
		}
	})
}

func TestTheJournalHoldsIDHeadersButNoCredential(t *testing.T) {
	c, server := serve(t, load(t, `
openapi: 3.0.3
components: {securitySchemes: {app: {type: apiKey, in: header, name: X-App-ID}}}
paths: {/ping: {get: {parameters: [{name: shop-id, in: header}], responses: {204: {}}}}}`), "")
	c.send("GET /ping", "Shop-Id", "sho_1", "X-Customer-Id", "cus_1", "X-Request-Id", "r1", "X-App-Id", "secret")
	c.Expect(server.Journal()[0].Header).To(Equal(object{"shop-id": "sho_1", "X-Customer-Id": "cus_1"}))
}
