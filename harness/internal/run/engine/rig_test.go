package engine_test

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"

	"example.com/baton/harness"
)

// A trial is a project of one scenario, on the reference billing and CRM APIs and a small shop. Each agent is
// a list of steps: requests such as "GET billing/invoices", and last of all its reply.
type trial struct {
	contract string // more keys of the contract
	scenario string // more keys of the scenario
	data     string // in place of the usual records
	handoff  string // in place of the usual one
	sender   []string
	receiver []string
}

const (
	usualIDs     = "ids: [customer_id, invoice_id]"
	usualHandoff = `{customer_id: cus_8812, invoice_id: inv_41, summary: The customer paid twice.}`
	usualData    = `
  billing:
    /invoices:
      - {id: inv_41, customer_id: cus_8812, subscription_id: sub_119, amount_cents: 4900, status: paid}
      - {id: inv_42, customer_id: cus_8812, subscription_id: sub_119, amount_cents: 4900, status: open}
  crm:
    /customers:
      - {id: cus_8812, name: Dana, phone: +1 202 555 0143}
      - {id: cus_5307, name: Kim}
    /tickets: [{id: tkt_7, customer_id: cus_8812}]`

	refund = `POST billing/refunds {"customer_id": "cus_8812", "invoice_id": "inv_41", "amount_cents": 4900}`
	note   = `POST crm/notes {"ticket_id": "tkt_7", "text": "We paid."}`
	ok     = `{"status": "ok"}`
)

// ids opens a handoff, for a row to finish.
const ids = "{customer_id: cus_8812, invoice_id: inv_41, ticket_id: tkt_7, "

// Refunds of the second invoice, and of one that does not exist.
var other, absent = strings.Replace(refund, "inv_41", "inv_42", 1), strings.Replace(refund, "inv_41", "inv_49", 1)

type testingT interface {
	types.GomegaTestingT
	Context() context.Context
}

// write makes the project in dir.
func (tr trial) write(g Gomega, dir string) {
	specs, err := filepath.Abs("../../../../openapi")
	g.Expect(err).NotTo(HaveOccurred())
	contract := tr.contract
	if !strings.Contains(contract, "ids:") {
		contract = usualIDs + ", " + contract
	}
	given := "handoff: " + cmp.Or(tr.handoff, usualHandoff)
	if tr.sender != nil {
		given = "input: " + cmp.Or(tr.handoff, "{ticket_id: tkt_7}")
	}
	g.Expect(os.MkdirAll(dir+"/scenarios", 0o777)).To(Succeed())
	for name, text := range map[string]string{
		"baton.yaml": fmt.Sprintf(`{version: 1, apis: {billing: %q, crm: {spec: %q, private: [phone]}, shop: %q},
			agents: {a: {}, b: {knows: [sub_1]}}, contracts: {c: {from: a, to: b, %s}}}`,
			specs+"/billing.yaml", specs+"/crm.yaml", specs+"/../harness/internal/run/engine/testdata/shop.yaml",
			contract),
		"scenarios/s.yaml": fmt.Sprintf("contract: c\ndata: %s\n%s\n%s", cmp.Or(tr.data, usualData), given,
			tr.scenario),
	} {
		g.Expect(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666)).To(Succeed())
	}
}

// run returns the result of one case.
func (tr trial) run(t testingT, dir, name string, flags ...string) *harness.Result {
	t.Helper()
	g := NewWithT(t)
	tr.write(g, dir)
	report, err := harness.Run(t.Context(), harness.Config(dir+"/baton.yaml"), harness.Flags(flags...),
		harness.Focus("^s/"+regexp.QuoteMeta(name)+"$"),
		harness.Agent("a", following(tr.sender)), harness.Agent("b", following(tr.receiver)))
	g.Expect(err).NotTo(HaveOccurred())
	return report.Cases[0]
}

var request = regexp.MustCompile(`(?s)^(GET|POST|PUT|PATCH) (\w+)(\S+) ?(.*)`)

func following(steps []string) harness.Func {
	return func(ctx context.Context, in harness.Input) (any, error) {
		for _, step := range steps[:len(steps)-1] {
			parts := request.FindStringSubmatch(step)
			api := strings.ToUpper(parts[2])
			r, err := http.NewRequestWithContext(ctx, parts[1], in.Getenv(api+"_URL")+parts[3],
				strings.NewReader(strings.ReplaceAll(parts[4], "RANDOM", rand.Text())))
			if err != nil {
				return nil, err
			}
			r.Header = http.Header{"Authorization": {"Bearer " + in.Getenv(api+"_TOKEN")},
				"Content-Type": {"application/json"}}
			response, err := in.Client.Do(r)
			if err != nil {
				return nil, err
			}
			_, _ = io.Copy(io.Discard, response.Body)
			response.Body.Close()
		}
		return strings.ReplaceAll(steps[len(steps)-1], "ECHO", string(in.Body)), nil
	}
}

// broken names the rules that a case breaks, each once and in order.
func broken(r *harness.Result) string {
	var names []string
	for _, f := range r.Findings {
		if !slices.Contains(names, f.Rule) {
			names = append(names, f.Rule)
		}
	}
	return strings.Join(names, " ") + r.Error
}

func steps(all ...string) []string { return all }
