package scenario_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/config/scenario"
)

const config = `version: 1
agents: {a: {run: a}, b: {run: b}}
apps: {shop: {run: shop, agents: {triage: {prompt: triage}, refunds: {prompt: refunds}}}}
contracts:
  pair: {from: a, to: b, ids: [order_id]}
  changing: {from: a, to: b, probes: [stale]}
  watched: {from: shop.triage, to: shop.refunds, ids: [order_id]}
`

// plan returns the cases of one scenario.
func plan(t *testing.T, text string) ([]*scenario.Case, error) {
	g, dir := NewWithT(t), t.TempDir()
	g.Expect(os.Mkdir(filepath.Join(dir, "scenarios"), 0o777)).To(Succeed())
	for name, text := range map[string]string{project.FileName: config, "scenarios/s.yaml": text} {
		g.Expect(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666)).To(Succeed())
	}
	p, err := project.Load(dir)
	g.Expect(err).NotTo(HaveOccurred())
	loader, err := scenario.NewLoader(p)
	g.Expect(err).NotTo(HaveOccurred())
	scenarios, err := loader.ReadAll(nil, nil)
	if err != nil {
		return nil, err
	}
	return scenarios[0].Cases, nil
}

func namesOf(cases []*scenario.Case) (names []string) {
	for _, c := range cases {
		names = append(names, c.Name())
	}
	return names
}

func TestTheCasesOfAScenario(t *testing.T) {
	const removals = " without/order_id null/order_id empty/order_id"
	for text, want := range map[string]string{
		"{contract: pair, input: Hello}":                                        "sender receiver chain" + removals,
		"{contract: pair, handoff: {order_id: o_1}}":                            "receiver" + removals,
		"{contract: watched, input: Hello, expect: {handoff: {order_id: o_1}}}": "chain without/order_id",
	} {
		cases, err := plan(t, text)
		NewWithT(t).Expect(namesOf(cases), err).To(Equal(strings.Fields(want)), text)
	}
}

func TestAMistakeIsReportedAtItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"contract: pair":                                            `1:.*gives its agents nothing`,
		"input: Hello":                                              `1:.*"contract" is missing`,
		"input: Hello\ncontract: pear":                              `2:.*"pear".*pair`,
		"contract: pair\ninput: Hello\nhandoff: Hi":                 `3:.*not both`,
		"contract: pair\ninput: Hello\nlabels: [a|b]":               `3:.*cannot be a label`,
		"contract: pair\ninput: Hello\nexpect: {calls: [shop.pay]}": `3:.*"shop.pay"`,

		"contract: changing\ninput: Hello\nstale: {data: {}, expect: {output: Done}}": `3:.*nothing would check`,
		"contract: changing\ninput: Hello\nstale: {data: {}, expect: {task: {a: b}}}": `3:.*nothing would check`,
	} {
		_, err := plan(t, text)
		NewWithT(t).Expect(err).To(MatchError(MatchRegexp(`(?s)^scenarios/s.yaml:`+want)), text)
	}
}

func TestAnUpdateAlsoSelectsTheCaseThatRecords(t *testing.T) {
	g := NewWithT(t)
	cases, err := plan(t, "{contract: pair, input: Hello, labels: [smoke]}")
	g.Expect(err).NotTo(HaveOccurred())
	keep, err := scenario.Filter("sender|without", "smoke && !without")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(namesOf(scenario.Narrow(cases, keep, false))).To(HaveExactElements("sender"))
	g.Expect(namesOf(scenario.Narrow(cases, keep, true))).To(HaveExactElements("sender", "chain"))
}

func TestShardsDivideTheCasesEvenly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var cases []*scenario.Case
		for _, id := range rapid.SliceOfDistinct(rapid.String(), rapid.ID).Draw(t, "ids") {
			cases = append(cases, &scenario.Case{ID: id, Scenario: &scenario.Scenario{}})
		}
		g, count := NewWithT(t), rapid.IntRange(1, 9).Draw(t, "count")
		var all []*scenario.Case
		for i := range count {
			own, _, err := scenario.Shard(cases, fmt.Sprintf("%d/%d", i+1, count))
			g.Expect(len(own), err).To(BeElementOf(len(cases)/count, (len(cases)+count-1)/count))
			all = append(all, own...)
		}
		g.Expect(all).To(ConsistOf(cases))
	})
}

func init() {
	_ = flag.Set("rapid.seed", "1") // The command line still overrides these.
	_ = flag.Set("rapid.nofailfile", "true")
}
