package contract_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/contract"
)

func rulesOf(err error) (names []string) {
	broken, _ := errors.AsType[contract.Broken](err)
	for _, f := range broken {
		names = append(names, f.Rule)
	}
	return names
}

func golden(g Gomega, scenario string) string {
	data, err := os.ReadFile("../../golden/" + scenario + "/handoff.json")
	g.Expect(err).NotTo(HaveOccurred())
	return string(data)
}

func TestAHandoffIsHeldToTheContractOfTheTests(t *testing.T) {
	g := NewWithT(t)
	t.Setenv("BILLING_TOKEN", "hunter2hunter2")
	c, err := contract.Load("", "payout")
	g.Expect(err).NotTo(HaveOccurred())
	sound := golden(g, "task/double-charge")
	g.Expect(c.CheckHandoff([]byte(sound))).To(Succeed())

	for _, row := range [][3]string{
		{"missing-id", `"customer_id"`, `"customer"`},
		{"schema", `"open_questions"`, `"questions"`},
		{"bad-route", `"to_agent": "billing"`, `"to_agent": "hunter2"`},
		{"lost-fact", `"max_refund_cents"`, `"limit"`},
		{"leak", "reports a", "hunter2hunter2"},
		{"context-bleed", "reports a", "user: Hello. assistant: Hello."},
		{"over-budget", "reports a", strings.Repeat("so ", 60)},
		{"no-handoff", sound, "Billing will take over."},
	} {
		err := c.CheckHandoff([]byte(strings.Replace(sound, row[1], row[2], 1)))
		g.Expect(rulesOf(err)).To(Equal([]string{row[0]}))
		g.Expect(err.Error()).NotTo(ContainSubstring("hunter2hunter2"))
	}
}

func TestAReplyIsHeldToItsSchemaAndToTheHandoffsTerms(t *testing.T) {
	g := NewWithT(t)
	c, err := contract.Load("", "analysis")
	g.Expect(err).NotTo(HaveOccurred())
	check := func(status, artifacts string) []string {
		reply := fmt.Appendf(nil, `{"schema_version": "1.0", "status": %q, "summary": "Done.", "artifacts": %s}`,
			status, artifacts)
		return rulesOf(c.CheckReply([]byte(golden(g, "packet/overpaid")), reply))
	}
	g.Expect(check("ok", `{"overpaid_cents": 0, "sources": ["inv_41"]}`)).To(BeEmpty())
	g.Expect(check("ok", `{"sources": ["inv_41"]}`)).To(Equal([]string{"incomplete-return"}))
	g.Expect(check("partial", `{}`)).To(Equal([]string{"schema"}))
	g.Expect(contract.Load("", "analyis")).Error().To(MatchError(ContainSubstring(`"analysis"`)))
}

func TestProductionPackagesLinkNothingThatIsMadeForTests(t *testing.T) {
	g := NewWithT(t)
	linked, err := exec.CommandContext(t.Context(), "go", "list", "-deps", ".", "../relay").Output()
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(string(linked)).To(ContainSubstring("internal/judge/rules"))
	g.Expect(string(linked)).NotTo(MatchRegexp(`(?m)^testing$|ginkgo|gomega|goldie|gock|baton/mocks`))
}

func Example() {
	refund, err := contract.Load("../../baton.yaml", "brief")
	if err != nil {
		panic(err)
	}
	broken, _ := errors.AsType[contract.Broken](refund.CheckHandoff([]byte(`{"entities": {"customer_id": null}}`)))
	fmt.Println(broken[0].Rule+":", broken[0].Message)
	// Output: missing-id: researcher left entities.customer_id out of the handoff
}
