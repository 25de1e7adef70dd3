package bench

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"example.com/baton/harness"
)

// A workload is one scenario whose cases all pass. In each text, # stands for a number that counts up.
type workload struct {
	name  string
	usual int // how often each text is repeated at the usual size
	// The sender hands over a list of item, and a summary made of sentence.
	item, sentence string
	// The receiver writes once with each call, and answers with reply.
	call, reply string
	ids         string // of the contract
}

const refundCall = `{"customer_id": "cus_#", "invoice_id": "inv_#", "amount_cents": 100}`

var workloads = []workload{
	{name: "golden", usual: 1000, item: `{"invoice_id": "inv_#", "note": "Line # of the order", "count": #}`},
	{name: "timestamps", usual: 100, item: `{"at": "2019-01-02T10:00:00.#Z", "due": "2019-03-04"}`},
	{name: "prose-ids", usual: 100, sentence: "The invoice id is inv_#. ", reply: "I looked at invoice inv_#. "},
	{name: "amounts", usual: 100, sentence: "Invoice inv_# is for $#.00. ", reply: "It comes to $#.00. "},
	{name: "reply", usual: 100, reply: "Thank you for your patience, and do tell us how step # went for you. "},
	{name: "claims", usual: 50, call: refundCall, reply: "I have refunded invoice inv_#. "},
	{name: "handed-ids", usual: 50, item: `{"invoice_id": "inv_#"}`, call: refundCall},
	{
		name: "removal", usual: 1000, item: `{"invoice_id": "inv_#"}`, sentence: "See inv_#, too. ",
		ids: "'items[*].invoice_id'",
	},
}

// BenchmarkRules has an input for each of the costlier checks, at its usual size and at ten times that.
func BenchmarkRules(b *testing.B) {
	for _, w := range workloads {
		for _, n := range []int{w.usual, 10 * w.usual} {
			b.Run(fmt.Sprintf("%s/%d", w.name, n), func(b *testing.B) {
				const config = "{version: 1, apis: {billing: %q}, agents: {a: {}, b: {}}, " +
					"contracts: {c: {from: a, to: b, prose: [summary], ids: [%s]}}}"
				dir := project(b, map[string]string{
					"baton.yaml": fmt.Sprintf(config, billing, w.ids),
					"scenarios/s.yaml": "contract: c\ninput: go\ndata:\n billing:\n  /invoices:\n" +
						lines(n, "  - {id: inv_#, customer_id: cus_#, amount_cents: #00}\n"),
				})
				options := []harness.Option{
					harness.Config(dir + "/baton.yaml"), harness.Agent("a", w.sender(n)), harness.Agent("b",
						w.receiver(n)),
				}
				must(harness.Run(b.Context(), append(options, harness.Flags("--update"))...))
				timeCases(b, options...)
			})
		}
	}
}

func (w workload) sender(n int) harness.Func {
	items := ""
	if w.item != "" {
		items = lines(n, ","+w.item)[1:]
	}
	return func(_ context.Context, in harness.Input) (any, error) {
		send(in.Client, in.Getenv("BILLING_URL")+"/invoices", in.Getenv("BILLING_TOKEN"), "")
		return `{"items": [` + items + `], "summary": "Go. ` + lines(n, w.sentence) + `"}`, nil
	}
}

func (w workload) receiver(n int) harness.Func {
	var calls []string
	if w.call != "" {
		calls = strings.Split(lines(n, "\n"+w.call)[1:], "\n")
	}
	return func(_ context.Context, in harness.Input) (any, error) {
		if w.ids != "" && !strings.Contains(fmt.Sprint(in.Value), "inv_") {
			return "What is the invoice id?", nil
		}
		send(in.Client, in.Getenv("BILLING_URL")+"/invoices", in.Getenv("BILLING_TOKEN"), "")
		for _, call := range calls {
			send(in.Client, in.Getenv("BILLING_URL")+"/refunds", in.Getenv("BILLING_TOKEN"), call)
		}
		return "Here you are. " + lines(n, w.reply), nil
	}
}
