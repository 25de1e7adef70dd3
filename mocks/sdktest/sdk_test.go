// Package sdktest runs a vendor's own client against a mock. It is a module of its own, so that users
// of Baton do not inherit that client.
package sdktest

import (
	"errors"
	"flag"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/stripe/stripe-go/v85"

	"example.com/baton/mocks"
)

var spec = flag.String("spec", "payments.yaml", "the description to serve, such as Stripe's own")

func TestStripesClient(t *testing.T) {
	g, ctx := NewWithT(t), t.Context()
	server, err := mocks.Start(*spec, mocks.Data{"/v1/charges": {map[string]any{"id": "ch_1", "amount": 4900}}})
	g.Expect(err).NotTo(HaveOccurred())
	defer server.Close()
	client := stripe.NewClient("sk_test_any", stripe.WithBackends(stripe.NewBackendsWithConfig(&stripe.BackendConfig{
		URL: &server.URL, MaxNetworkRetries: new(int64(0)), EnableTelemetry: new(false),
		LeveledLogger: &stripe.LeveledLogger{},
	})))

	var created, listed []string
	for _, name := range []string{"Ada", "Bo", "Cy", "Di", "Ed"} {
		customer, err := client.V1Customers.Create(ctx, &stripe.CustomerCreateParams{
			Name: &name, Metadata: map[string]string{"tier": "gold"},
			PreferredLocales: stripe.StringSlice([]string{"de"}),
		})
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(customer).To(And(
			HaveField("Name", name), HaveField("ID", HavePrefix("cus_")),
			HaveField("Metadata", HaveKeyWithValue("tier", "gold")),
		))
		created = append(created, customer.ID)
	}
	inPairs := &stripe.CustomerListParams{ListParams: stripe.ListParams{Limit: new(int64(2))}}
	for customer, err := range client.V1Customers.List(ctx, inPairs).All(ctx) {
		g.Expect(err).NotTo(HaveOccurred())
		listed = append(listed, customer.ID)
	}
	g.Expect(listed).To(ConsistOf(created))
	g.Expect(server.Journal()).To(HaveLen(5+3), "five customers fill three pages")

	refund, err := client.V1Refunds.Create(
		ctx, &stripe.RefundCreateParams{Charge: new("ch_1"), Amount: new(int64(900))},
	)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(refund).To(And(HaveField("Amount", int64(900)), HaveField("Charge.ID", "ch_1")))

	_, noCustomer := client.V1Customers.Retrieve(ctx, "cus_1234", nil)
	_, noCharge := client.V1Refunds.Create(ctx, &stripe.RefundCreateParams{Charge: new("ch_2")})
	for _, err := range []error{noCustomer, noCharge} {
		typed, _ := errors.AsType[*stripe.Error](err)
		g.Expect(typed).To(And(HaveField("HTTPStatusCode", 404), HaveField("Type", stripe.ErrorTypeInvalidRequest)))
	}
}
