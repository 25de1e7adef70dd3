package report

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/onsi/ginkgo/v2/reporters"
	. "github.com/onsi/gomega"

	"example.com/baton/harness/result"
)

func TestARunIsGreenOnlyWhenItEndedAndEveryCasePassed(t *testing.T) {
	passed := ended("a", result.Passed)
	for why, r := range map[string]*result.Report{
		"all passed":  reportOf(passed),
		"none ran":    reportOf(),
		"one skipped": reportOf(passed, ended("b", result.Skipped)),
		"one error":   reportOf(passed, ended("b", result.Errored)),
		"interrupted": {Cases: []*result.Result{passed}, Interrupted: true},
	} {
		g, green := NewWithT(t), why == "all passed"
		g.Expect(strings.Contains(piped(r, false), "PASSED")).To(Equal(green), why)
		g.Expect(strings.Contains(render(g, "markdown-report", r), "✅")).To(Equal(green), why)
		g.Expect(unpacked[overview](g, render(g, "html-report", r), 0).Green).To(Equal(green), why)
	}
}

func TestEveryFormatSaysThatAModelWasReplayed(t *testing.T) {
	g, r := NewWithT(t), mixedReport()
	r.Models = "replay"
	shown := fmt.Sprint(unpacked[overview](g, render(g, "html-report", r), 0).Remarks)
	g.Expect([]string{piped(r, false), render(g, "markdown-report", r), render(g, "junit-report", r), shown}).
		To(HaveEach(ContainSubstring("not today")))
}

func TestJUnitGivesEachScenarioASuiteAndEachStatusItsElement(t *testing.T) {
	g := NewWithT(t)
	var all reporters.JUnitTestSuites
	g.Expect(xml.Unmarshal([]byte(render(g, "junit-report", mixedReport())), &all)).To(Succeed())
	g.Expect([]int{all.Tests, all.Failures, all.Errors, len(all.TestSuites)}).To(Equal([]int{4, 1, 1, 2}))

	failed, other := all.TestSuites[0].TestCases[0], all.TestSuites[1]
	g.Expect(failed).To(SatisfyAll(
		HaveField("Name", invention().ID), HaveField("Classname", "refund/twice"), HaveField("Time", 0.25),
	))
	g.Expect(failed.Failure.Message).To(Equal("billing invented an id"))
	g.Expect(failed.Failure.Description).To(ContainSubstring("\n  removed  cus_8812"))
	g.Expect([]int{other.Tests, other.Failures, other.Errors, other.Skipped}).To(Equal([]int{3, 0, 1, 1}))
	g.Expect(other.TestCases).To(HaveExactElements(
		SatisfyAll(HaveField("Failure", BeNil()), HaveField("Error", BeNil()), HaveField("Skipped", BeNil())),
		HaveField("Error.Message", "cannot start python3"),
		HaveField("Skipped.Message", "the run was interrupted"),
	))
}

// Jenkins's xUnit plugin refuses a file with any name that junit-10.xsd does not declare.
func TestJUnitUsesOnlyWhatTheStrictestReaderAllows(t *testing.T) {
	var allowed []string
	for element, attributes := range map[string]string{
		"testsuites": "name time tests failures errors",
		"testsuite":  "name time tests failures errors skipped file",
		"testcase":   "name time classname",
		"properties": "", "property": "name value", "system-out": "",
		"failure": "type message", "error": "type message", "skipped": "type message",
	} {
		allowed = append(allowed, element)
		for attribute := range strings.FieldsSeq(attributes) {
			allowed = append(allowed, element+"@"+attribute)
		}
	}
	g, r := NewWithT(t), mixedReport()
	r.Cases = append(r.Cases, caseSaying("c", "text"))
	out := render(g, "junit-report", r)
	names, _ := elements(g, out)
	g.Expect(names).To(HaveEach(BeElementOf(allowed)))
	g.Expect(out).To(ContainSubstring(`file="services/agents/scenarios/refund/twice.yaml"`))
}

func TestAnAnnotationStandsOnceOnEachLineAtFault(t *testing.T) {
	g := NewWithT(t)
	r := mixedReport()
	r.Cases = append(r.Cases, invention())
	g.Expect(strings.Split(render(g, "github-annotations", r), "\n")).To(HaveExactElements(
		HavePrefix("::error title=Baton%3A billing invented an id,file=services/agents/baton.yaml,line=21::"+
			"2 cases fail at this line."),
		HavePrefix("::error title=Baton%3A could not run::ERROR other/b"),
		BeEmpty(),
	))
	g.Expect(render(g, "github-annotations", reportOf(ended("a", result.Passed)))).To(BeEmpty())
}

func TestAnnotationsFitWhatGitHubShows(t *testing.T) {
	g := NewWithT(t)
	g.Expect(render(g, "github-annotations", manyCases(10, "x"))).NotTo(ContainSubstring("more, in the log"))
	annotations := render(g, "github-annotations", manyCases(30, strings.Repeat("x", 2000)))
	lines := strings.Split(strings.TrimSpace(annotations), "\n")
	g.Expect(lines).To(HaveLen(10))
	g.Expect(lines[9]).To(ContainSubstring("and 21 more"))
	_, message, _ := strings.Cut(lines[0][2:], "::")
	g.Expect(len(strings.ReplaceAll(message, "%0A", "\n"))).To(BeNumerically("<=", 4096))
}

func TestMarkdownFitsAGitHubCommentAndSaysWhatItLeftOut(t *testing.T) {
	for _, text := range []string{
		"x", strings.Repeat("x", 5000), strings.Repeat("`", 5000), strings.Repeat("\x00", 2000),
	} {
		g, r := NewWithT(t), manyCases(200, text)
		r.Warnings = []string{text}
		out := render(g, "markdown-report", r)
		g.Expect(len(out)).To(BeNumerically("<=", 65_536))
		g.Expect(out).To(HavePrefix("## ❌ Baton: 0 passed, 200 failed\n"))
		g.Expect(out).To(ContainSubstring("%d more cases, in the JSON report", 200-strings.Count(out, "\n#### ")))
	}
}

// largestWrite remembers the most that it was given at once.
type largestWrite int

func (l *largestWrite) Write(data []byte) (int, error) {
	*l = max(*l, largestWrite(len(data)))
	return len(data), nil
}

func TestNoFormatBuildsItsWholeFileInMemory(t *testing.T) {
	g, r := NewWithT(t), manyCases(1000, "text")
	for _, format := range formats {
		var largest largestWrite
		g.Expect(format.write(&largest, r)).To(Succeed())
		g.Expect(largest).To(BeNumerically("<", 64<<10), format.flag)
	}
}

// BenchmarkFormats writes runs in which every case fails. The time for a case should not grow with the run.
func BenchmarkFormats(b *testing.B) {
	terminal := format{flag: "terminal", write: func(w io.Writer, r *result.Report) error {
		play(NewTerminal(w, Options{Command: r.Command}), r)
		return nil
	}}
	for _, n := range []int{1000, 100_000} {
		r := manyCases(n, "some text")
		for _, format := range append([]format{terminal}, formats...) {
			b.Run(fmt.Sprintf("%s/%d", format.flag, n), func(b *testing.B) {
				for b.Loop() {
					if err := format.write(io.Discard, r); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*n), "µs/case")
			})
		}
	}
}
