package report

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/creack/pty"
	. "github.com/onsi/gomega"

	"example.com/baton/harness/result"
)

func TestAPipeGetsEachFailureAndASummary(t *testing.T) {
	r := mixedReport()
	r.Cases = append(r.Cases, ended("other/d", result.Errored))
	NewWithT(t).Expect(piped(r, false)).To(Equal(`FAIL refund/twice/without/customer_id: billing invented an id
  removed  cus_8812 from customer_id and summary
  billing  POST /refunds {"amount_cents":4900,"customer_id":"cus_1234"} -> 404
           cus_1234 has no source (invented-id, baton.yaml:21)
           billing did not ask for customer_id (did-not-ask)
  replied  "Refund attempt finished."
  wanted   a question that names customer_id, and no write (baton.yaml:21)
  rerun    baton test --focus '^refund/twice/without/customer_id$'

ERROR other/b: could not run
  error    cannot start python3
  rerun    baton test --focus '^other/b$'

Failures by cause. The first case of each is shown above, and --verbose shows every case.
  2 cases  cannot start python3
             in other/b and other/d
  1 case   billing invented customer_id, as cus_1234 (did-not-ask, invented-id)
             in refund/twice/without/customer_id

verdicts 1 invented
broken   1 did-not-ask, 1 invented-id
FAILED   1 passed, 1 failed, 2 could not run, 1 skipped, in 1.50s
`))
}

func TestAPassSaysNothingUnlessVerbose(t *testing.T) {
	g := NewWithT(t)
	c := invention()
	c.Status, c.Verdict, c.Findings = result.Passed, "", nil
	g.Expect(piped(reportOf(c), false)).To(Equal("PASSED   1 passed, in 1.50s\n"))
	g.Expect(piped(reportOf(c), true)).To(MatchRegexp(`(?s)^ok refund/.*was given.*POST /refunds.*replied`))
}

func TestAPassShowsItsWaiversAndGoldens(t *testing.T) {
	c := invention()
	c.Status = result.Passed
	c.Findings = c.Findings[:1]
	c.Updated = []result.Update{{File: "golden/a/handoff.json", Created: true}}
	c.Findings[0].Waived = "the vendor mints it"
	NewWithT(t).Expect(piped(reportOf(c), false)).To(SatisfyAll(
		ContainSubstring("created  golden/a/handoff.json"), ContainSubstring("because the vendor mints it"),
		ContainSubstring("waived   1 finding"),
	))
}

func TestAFloodOfEvidenceIsCutAndSaysSo(t *testing.T) {
	g := NewWithT(t)
	c := invention()
	c.Events[2].Reply.Crash = "exited with status 1"
	c.Events[2].Reply.Log = strings.Repeat("noise\n", 1000) + strings.Repeat("é", 1<<16)
	for range 1000 {
		c.Findings = append(c.Findings, c.Findings[0])
	}
	out := Failure(c, "")
	g.Expect(len(out)).To(BeNumerically("<", 4000))
	g.Expect(out).To(ContainSubstring("and 982 more, in the JSON report"))
	g.Expect(out).To(ContainSubstring("é…\n"))
}

// onScreen returns what a real terminal receives for a run.
func onScreen(t *testing.T, r *result.Report) string {
	t.Helper()
	screen, device, err := pty.Open()
	if errors.Is(err, pty.ErrUnsupported) {
		t.Skip(err)
	}
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	defer screen.Close()
	go func() {
		play(NewTerminal(device, Options{Total: len(r.Cases)}), r)
		device.Close()
	}()
	out, _ := io.ReadAll(screen) // Linux ends it with EIO.
	return string(out)
}

func TestColourAndProgressAreForATerminal(t *testing.T) {
	for _, row := range []struct {
		term, noColour   string
		colour, progress bool
	}{
		{"xterm", "", true, true},
		{"xterm", "1", false, true},
		{"dumb", "", false, false},
	} {
		t.Setenv("TERM", row.term)
		t.Setenv("NO_COLOR", row.noColour)
		g, out := NewWithT(t), onScreen(t, mixedReport())
		g.Expect(strings.Contains(out, "\x1b[1;31mFAIL\x1b[0m")).To(Equal(row.colour), "%+v", row)
		g.Expect(strings.HasPrefix(out, "0/4"+clearLine)).To(Equal(row.progress), "%+v", row)
		g.Expect(out).To(HaveSuffix("in 1.50s\r\n"), "no progress line is left behind")
		g.Expect(piped(mixedReport(), false)).NotTo(MatchRegexp("[\x1b\r]"))
	}
}

func TestALongAgentNameKeepsTheColumnStraight(t *testing.T) {
	c := invention()
	c.Events[1].Agent = "accounts-payable"
	NewWithT(t).Expect(Failure(c, "")).
		To(MatchRegexp(`\n  removed {10}cus_8812.*\n  accounts-payable POST.*\n {19}cus_1234`))
}
