package rules_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/judge/provenance"
	"example.com/baton/harness/internal/judge/rules"
	"example.com/baton/harness/internal/judge/snapshot"
	"example.com/baton/harness/internal/judge/tracetest"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// A row is a small trace of a handoff from a to b, with the rules that it breaks.
type row struct {
	name   string
	broken string // in the order of the findings
	script string // see tracetest.Parse

	contract string // more keys; with no ids among them, the order's id is required
	expect   string // the keys under expect
	orders   string // the seeded orders, as a JSON list
	golden   *snapshot.Snapshot
	edit     func(*trace.Trace, *trace.Handoff) // adds what a script cannot say
}

// These lines begin or make up most scripts.
const (
	handed = `b given {"order_id": "ord_41", "amount_cents": 4900}` + "\n"
	asked  = `a given {"order_id": "ord_41"}` + "\n"
	refund = `b write shop.createRefund {"order_id": "ord_41", "amount_cents": 4900} -> {"id": "re_1"}` + "\n"
	listed = `b read shop.listOrders {} -> [{"id": "ord_41"}, {"id": "ord_42"}]` + "\n"
	done   = "b reply Done.\n"
)

const projectFile = `
version: 1
apis: {shop: {spec: shop.yaml, private: [phone]}}
agents: {a: {}, b: {knows: [$5]}}
contracts:
  c: {from: a, to: b, %s}
workflows:
  w: {start: a, max_hops: 3, roles: {a: {next: b}, b: {}}}
`

func (r row) judge(t *testing.T) *rules.Judgement {
	t.Helper()
	g := NewWithT(t)
	keys := r.contract
	if !strings.Contains(keys, "ids:") {
		keys = "ids: [order_id], " + keys
	}
	file := filepath.Join(t.TempDir(), "baton.yaml")
	g.Expect(os.WriteFile(file, fmt.Appendf(nil, projectFile, keys), 0o600)).To(Succeed())
	p, err := project.Load(file)
	g.Expect(err).NotTo(HaveOccurred())

	node, err := value.Parse("scenario.yaml", []byte("{"+r.expect+"}"))
	g.Expect(err).NotTo(HaveOccurred())
	terms := rules.Terms{Contracts: []*project.Contract{p.Contracts["c"]}, Expect: &project.Expect{}, Golden: r.golden}
	g.Expect(value.Decode(node, terms.Expect)).To(Succeed())

	evidence, h := tracetest.Pair(r.script)
	if r.edit != nil {
		r.edit(evidence, h)
	}
	c := rules.Contracts{Project: p, Handoffs: map[*trace.Handoff]rules.Terms{h: terms}}
	c.Secrets.Project = p
	c.Operations = func() (writes []trace.Action) {
		for _, op := range []string{"createRefund", "sendEmail", "cancelOrder", "archiveOrder"} {
			writes = append(writes, trace.Action{Name: "shop." + op, Writes: true})
		}
		return writes
	}
	if orders, isSeeded := tracetest.Value(r.orders).([]any); isSeeded {
		data := map[string]map[string][]any{"shop": {"/orders": orders}}
		c.Records = provenance.NewRecords(p, data, func(string, string) string { return "id" })
	}
	return rules.Judge(evidence, c)
}

// check runs each row as a subtest.
func check(t *testing.T, rows ...row) {
	t.Helper()
	for _, r := range rows {
		t.Run(r.name, func(t *testing.T) {
			findings := r.judge(t).Findings
			var broken []string
			for _, f := range findings {
				if f.Waived == "" && !slices.Contains(broken, f.Rule) {
					broken = append(broken, f.Rule)
				}
			}
			NewWithT(t).Expect(strings.Join(broken, " ")).To(Equal(r.broken), "%+v", findings)
		})
	}
}

// under returns an edit that marks the handoff as changed by a probe.
func under(probe trace.Probe) func(*trace.Trace, *trace.Handoff) {
	return func(_ *trace.Trace, h *trace.Handoff) { h.Probe = probe }
}

// without returns the edit for a handoff from which ord_41 was taken, at a path that is order_id by default.
func without(path ...string) func(*trace.Trace, *trace.Handoff) {
	removed := &trace.Removal{Path: cmp.Or(append(path, "order_id")...), Values: []string{"ord_41"}}
	return under(trace.Probe{Kind: trace.RemoveID, Path: removed.Path, Removed: removed})
}
