package harness_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness"
)

// TestLibrary is a user's suite. The tests below also run it from outside.
func TestLibrary(t *testing.T) {
	harness.Suite(t, harness.Config(libraryProject), harness.Each(func(result *harness.Result) {
		if result.Kind == "chain" {
			Expect(result).To(harness.HaveReply("$", ContainSubstring("is open"+os.Getenv("EXPECT_MORE"))))
		}
	}))
}

// outside runs a program with more variables, and returns its output.
func outside(t *testing.T, env []string, program string, args ...string) (string, error) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Env = append(os.Environ(), append(env, "NO_COLOR=1")...)
	output, err := cmd.CombinedOutput()
	return string(output), err
}

func runSuite(t *testing.T, env []string, args ...string) (string, error) {
	t.Helper()
	return outside(t, env, os.Args[0], append([]string{"-test.run=^TestLibrary$", "-ginkgo.no-color"}, args...)...)
}

type reportedCase struct {
	ID, Status, Verdict string
	Findings            []map[string]any
}

func reportedCases(g Gomega, file string) []reportedCase {
	var report struct{ Cases []reportedCase }
	content, err := os.ReadFile(file)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(json.Unmarshal(content, &report)).To(Succeed())
	return report.Cases
}

func TestFrontEndsAgree(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	flawed, dir := []string{"LENDING_FLAW=invented"}, t.TempDir()
	cli, goTest, parallel := filepath.Join(dir, "cli.json"), filepath.Join(dir, "go.json"), filepath.Join(dir,
		"ginkgo.json")

	output, err := outside(t, flawed, "go", "run", "./cmd/baton", "test", "--config", libraryProject, "--json-report",
		cli)
	g.Expect(err).To(HaveOccurred(), output)
	want := reportedCases(g, cli)
	g.Expect(want).To(ContainElements(HaveField("Status", "passed"), HaveField("Verdict", "invented")))

	output, err = outside(t, flawed, "go", "test", ".", "-run=^TestLibrary$", "-baton.json-report", goTest)
	g.Expect(err).To(HaveOccurred(), output)
	g.Expect(reportedCases(g, goTest)).To(Equal(want))
	g.Expect(output).To(ContainSubstring(filepath.FromSlash("scenarios/loans/two-holds.yaml") + ":"))

	binary := filepath.Join(dir, "harness.test") // Ginkgo runs a binary of this name from its folder.
	g.Expect(os.Symlink(os.Args[0], binary)).To(Succeed())
	config, err := filepath.Abs(libraryProject)
	g.Expect(err).NotTo(HaveOccurred())
	output, err = outside(t, flawed, "go", "tool", "ginkgo", "--procs=2", binary, "--",
		"-test.run=^TestLibrary$", "-baton.config", config, "-baton.json-report", parallel)
	g.Expect(err).To(HaveOccurred(), output)
	g.Expect(output).To(ContainSubstring("Running in parallel across"))
	g.Expect(reportedCases(g, parallel)).To(Equal(want))
}

func TestGoTestNeverReplaysAPass(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	output, err := outside(t, nil, "go", "test", "-run=^TestLibrary$", ".")
	g.Expect(err).NotTo(HaveOccurred(), output)
	// Only the agent's process reads this variable, so the cache knows nothing of it.
	output, err = outside(t, []string{"LENDING_FLAW=stalled"}, "go", "test", "-run=^TestLibrary$", ".")
	g.Expect(err).To(HaveOccurred(), output)
	g.Expect(output).To(ContainSubstring("without/request.memberId"))
}

func TestGoTestSkipsAKnownCaseAndFailsAStaleOne(t *testing.T) {
	t.Parallel()
	g, dir := NewWithT(t), t.TempDir()
	g.Expect(os.CopyFS(dir, os.DirFS(filepath.Dir(libraryProject)))).To(Succeed())
	write := func(name, text string) {
		g.Expect(os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700)).To(Succeed())
		g.Expect(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600)).To(Succeed())
	}
	report := filepath.Join(dir, "report.json")
	args := []string{
		"-baton.config", filepath.Join(dir, "baton.yaml"), "-baton.json-report", report,
		"-ginkgo.focus=two-holds/without/request.memberId",
	}

	write("baseline.yaml", `{version: 1, known: {loans/two-holds/without/request.memberId: {
    reason: Later, passes: 0, runs: 1, findings: [{rule: did-not-ask, agent: lending, field: request.memberId}]}}}`)
	output, err := runSuite(t, []string{"LENDING_FLAW=stalled"}, args...)
	g.Expect(err).NotTo(HaveOccurred(), output)
	g.Expect(reportedCases(g, report)).To(ConsistOf(HaveField("Status", "known")))
	output, err = runSuite(t, []string{"LENDING_FLAW=invented"}, args...)
	g.Expect(err).To(HaveOccurred(), output)

	write("golden/loans/two-holds/models/without/request.memberId.json", `{"version": 3, "calls": []}`)
	output, err = runSuite(t, []string{"LENDING_PROMPT=Lend."}, args...)
	g.Expect(err).To(HaveOccurred(), output)
	g.Expect(reportedCases(g, report)).To(ConsistOf(HaveField("Status", "stale")))
	g.Expect(output).To(ContainSubstring("baton.record-changed"))
}

func TestSuiteObeysGinkgo(t *testing.T) {
	t.Parallel()
	for _, row := range []struct {
		why       string
		env, args []string
		passes    bool
		output    string
	}{
		{"focus", nil, []string{"-ginkgo.focus=two-holds/null/"}, true, "Ran 2 of 9"},
		{"labels", nil, []string{"-ginkgo.label-filter=smoke && chain"}, true, "Ran 1 of 9"},
		{"nothing selected", nil, []string{"-ginkgo.focus=no such case"}, false, "no specs ran"},
		{"no retry until green", []string{"LENDING_FLAW=acted"}, []string{"-ginkgo.flake-attempts=2"}, false,
			"3 Failed"},
		{"the user's own check", []string{"EXPECT_MORE=!"}, nil, false, "1 Failed"},
		{"a misspelt path", nil, []string{"-baton.config=baton.yml"}, false, "baton.yml"},
	} {
		t.Run(row.why, func(t *testing.T) {
			g := NewWithT(t)
			output, err := runSuite(t, row.env, row.args...)
			g.Expect(output).To(ContainSubstring(row.output))
			g.Expect(err == nil).To(Equal(row.passes), output)
		})
	}
}
