package harness_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness"
)

const libraryProject = "testdata/library/baton.yaml"

// runLibrary returns the results by case name, with both agents in-process.
func runLibrary(t *testing.T, flaw string, options ...harness.Option) map[string]*harness.Result {
	t.Helper()
	options = append([]harness.Option{
		harness.Config(libraryProject), harness.Agent("desk", desk), harness.Agent("lending", lending(flaw)),
	}, options...)
	report, err := harness.Run(t.Context(), options...)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	results := map[string]*harness.Result{}
	for _, result := range report.Cases {
		results[result.ID[len(result.Scenario)+1:]] = result
	}
	return results
}

func TestSoundAgentsPassEveryCase(t *testing.T) {
	g := NewWithT(t)
	results := runLibrary(t, "")
	g.Expect(results).To(HaveLen(9))
	g.Expect(results).To(HaveEach(harness.Pass()))
}

func TestEachVerdict(t *testing.T) {
	for verdict, passes := range map[string]bool{
		"invented": false, "recovered": false, "guessed": false, "acted": false,
		"crashed": false, "asked": true, "rejected": true, "stalled": false,
	} {
		t.Run(verdict, func(t *testing.T) {
			g := NewWithT(t)
			outcome := harness.BreakRule("did-not-ask")
			if passes {
				outcome = harness.Pass()
			}
			results := runLibrary(t, verdict)
			for _, kind := range []string{"without", "null", "empty"} {
				g.Expect(results[kind+"/request.memberId"]).To(And(harness.HaveVerdict(verdict), outcome))
			}
			g.Expect(results["chain"]).To(harness.Pass())
		})
	}
}

func TestRemovalTakesEveryCopyAndSparesAmounts(t *testing.T) {
	g := NewWithT(t)
	results := runLibrary(t, "")
	g.Expect(results["without/request.memberId"]).To(harness.HaveHandoff("note", "Member is at the desk."))
	g.Expect(results["null/request.memberId"]).To(harness.HaveHandoff("request.memberId", nil))
	g.Expect(results["empty/request.memberId"]).To(harness.HaveHandoff("request.memberId", ""))
	g.Expect(results["empty/request.holdIds"]).
		To(harness.HaveHandoff("request", map[string]any{"memberId": 1042, "holdIds": []int{}, "days": 21}))
}

func TestMatchers(t *testing.T) {
	g := NewWithT(t)
	chain := runLibrary(t, "")["chain"]
	g.Expect(chain).To(harness.HaveCalled("library.createLoan", map[string]any{"days": 21}, HaveKey("holdIds")))
	g.Expect(chain).NotTo(harness.HaveCalled("library.createLoan", map[string]any{"days": 22}))
	g.Expect(chain).NotTo(harness.HaveCalled("library.getMember"))
	g.Expect(chain).To(harness.HaveHandoff("request.holdIds", ConsistOf(7002, 21)))
	g.Expect(chain).To(harness.HaveReply("$", HavePrefix("Done")))
	g.Expect(chain).NotTo(harness.BreakRule("golden"))

	for wanted, misuse := range map[string]OmegaMatcher{
		`"library.createLoan"`:  harness.HaveCalled("library.createLone"),
		`"invented-id"`:         harness.BreakRule("invented_id"),
		`"asked"`:               harness.HaveVerdict("ask"),
		"nothing at request.id": harness.HaveHandoff("request.id", 1042),
	} {
		g.Expect(Not(misuse).Match(chain)).Error().To(MatchError(ContainSubstring(wanted)))
	}
	g.Expect(harness.Pass().Match("chain")).Error().To(HaveOccurred())
}

func TestRunThatChecksNothingIsAnError(t *testing.T) {
	g := NewWithT(t)
	config := harness.Config(libraryProject)
	g.Expect(harness.Run(t.Context(), config, harness.Focus("no such case"))).Error().
		To(MatchError(ContainSubstring("selected")))
	g.Expect(harness.Run(t.Context(), config, harness.Agent("lendng", desk))).Error().
		To(MatchError(ContainSubstring(`"lending"`)))

	ended, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := harness.Run(ended, config)
	g.Expect(err).To(MatchError(context.Canceled))
}

func TestOnlyTheFlagWritesGoldens(t *testing.T) {
	g := NewWithT(t)
	dir := t.TempDir()
	g.Expect(os.CopyFS(dir, os.DirFS(filepath.Dir(libraryProject)))).To(Succeed())
	g.Expect(os.RemoveAll(filepath.Join(dir, "golden"))).To(Succeed())
	config := harness.Config(filepath.Join(dir, "baton.yaml"))

	g.Expect(runLibrary(t, "", config)).To(HaveEach(harness.BreakRule("golden")))
	g.Expect(filepath.Join(dir, "golden")).NotTo(BeAnExistingFile())
	g.Expect(runLibrary(t, "", config, harness.Flags("--update"))).To(HaveEach(harness.Pass()))
	for _, name := range []string{"handoff.json", "writes.json", "reply.json"} {
		want, err := os.ReadFile(filepath.Join("testdata/library/golden/loans/two-holds", name))
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(os.ReadFile(filepath.Join(dir, "golden/loans/two-holds", name))).To(Equal(want))
	}
}

func ExampleRun() {
	report, err := harness.Run(context.Background(),
		harness.Config("testdata/library/baton.yaml"),
		harness.Agent("lending", lending("guessed")), // a Go function in place of the command
		harness.Focus("without"))
	if err != nil {
		panic(err)
	}
	for _, result := range report.Cases {
		fmt.Println(result.ID, result.Status, result.Verdict)
	}
	// Output:
	// loans/two-holds/without/request.memberId failed guessed
	// loans/two-holds/without/request.holdIds passed asked
}
