package report

import (
	"errors"
	"flag"
	"io"
	"os"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/result"
)

func filesFrom(args ...string) (*Files, error) {
	files, flags := new(Files), flag.NewFlagSet("", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	files.Flags(flags, "")
	if err := flags.Parse(args); err != nil {
		return nil, err
	}
	return files, nil
}

func TestASavedReportGivesTheSameOutputAsTheLiveRun(t *testing.T) {
	t.Chdir(t.TempDir())
	g, live := NewWithT(t), reportSaying("é \x1b\n")
	live.Cases = append(live.Cases, mixedReport().Cases...)
	files, err := filesFrom("--json-report", "new folder/run.json")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(files.Save(live)).To(Succeed())

	saved, err := Read("new folder/run.json")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(piped(saved, true)).To(Equal(piped(live, true)))
	for _, format := range formats {
		g.Expect(render(g, format.flag, saved)).To(Equal(render(g, format.flag, live)), format.flag)
	}
}

func TestReadRefusesWhatIsNoWholeReport(t *testing.T) {
	t.Chdir(t.TempDir())
	g := NewWithT(t)
	whole := render(g, "json-report", mixedReport())
	for text, cause := range map[string]string{
		whole[:len(whole)/2]:                                 "not a whole JSON report",
		`{"version": 2, "cases": []}`:                        "version is 2",
		`{"version": 1, "cases": [null]}`:                    "case 1",
		strings.ReplaceAll(whole, `"skipped"`, `"finished"`): "case 4",
	} {
		g.Expect(os.WriteFile("run.json", []byte(text), 0o600)).To(Succeed())
		g.Expect(Read("run.json")).Error().To(MatchError(MatchRegexp("^run.json: .*" + cause)))
	}
}

func TestAReportThatCannotBeWrittenIsAnErrorAndStopsNoOther(t *testing.T) {
	t.Chdir(t.TempDir())
	g := NewWithT(t)
	g.Expect(os.WriteFile("file", nil, 0o600)).To(Succeed())
	files, err := filesFrom("--json-report", "file/run.json", "--junit-report", "junit.xml", "--html-report", ".")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(files.Save(mixedReport())).To(MatchError(MatchRegexp(
		`cannot write --json-report file/run.json: .*\ncannot write --html-report \.: `,
	)))
	g.Expect("junit.xml").To(BeARegularFile())
}

func TestAWriteThatFailsHalfwayLeavesTheOldFile(t *testing.T) {
	t.Chdir(t.TempDir())
	g, full := NewWithT(t), errors.New("no space left")
	g.Expect(os.WriteFile("run.json", []byte("## ✅ Baton: old"), 0o600)).To(Succeed())
	failing := format{write: func(w io.Writer, _ *result.Report) error {
		_, _ = w.Write(make([]byte, 1<<20))
		return full
	}}
	g.Expect(save(failing, "run.json", nil)).To(MatchError(full))
	g.Expect(os.ReadFile("run.json")).To(BeEquivalentTo("## ✅ Baton: old"))
	g.Expect(os.ReadDir(".")).To(HaveLen(1))
}

func TestAnOldReportIsRemovedBeforeARun(t *testing.T) {
	for _, format := range formats {
		for _, old := range []*result.Report{mixedReport(), {Version: 1, Warnings: []string{"no case"}}} {
			t.Run(format.flag, func(t *testing.T) {
				t.Chdir(t.TempDir())
				g := NewWithT(t)
				files, _ := filesFrom("--"+format.flag, "out")
				g.Expect(files.Save(old)).To(Succeed())
				g.Expect(files.Prepare()).To(Succeed())
				g.Expect("out").NotTo(BeAnExistingFile())
			})
		}
	}
}

func TestAReportReplacesNoOtherFile(t *testing.T) {
	for why, text := range map[string]string{
		"a log":                 `{"messages": []}` + "\n",
		"a scenario":            "contract: refund\n",
		"a set of test cases":   `{"version":1,"cases":[` + "\n" + `{"id":"a","input":"hi"}]}`,
		"another tool's report": `<?xml version="1.0"?><testsuites name="pytest"/>`,
		"notes":                 "## Baton: what it found\n",
	} {
		for _, name := range []string{"file", "link"} {
			t.Run(why+" as a "+name, func(t *testing.T) {
				t.Chdir(t.TempDir())
				g := NewWithT(t)
				g.Expect(os.WriteFile("file", []byte(text), 0o600)).To(Succeed())
				g.Expect(os.Symlink("file", "link")).To(Succeed())
				files, _ := filesFrom("--json-report", name)
				g.Expect(files.Prepare()).To(MatchError(ContainSubstring("is not a report")))
				g.Expect(files.Save(mixedReport())).To(MatchError(ContainSubstring("is not a report")))
				g.Expect(os.ReadFile("file")).To(BeEquivalentTo(text))
			})
		}
	}
}

func TestGitHubsStepSummaryKeepsWhatItHolds(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("GITHUB_STEP_SUMMARY", "summary")
	g := NewWithT(t)
	g.Expect(os.WriteFile("summary", []byte("# Build\n"), 0o600)).To(Succeed())
	files, _ := filesFrom("--markdown-report", "./summary")
	g.Expect(files.Prepare()).To(Succeed())
	g.Expect(files.Save(mixedReport())).To(Succeed())
	g.Expect(os.ReadFile("summary")).To(HavePrefix("# Build\n## ❌ Baton: "))
}

func TestTwoReportsCannotShareAFile(t *testing.T) {
	g := NewWithT(t)
	g.Expect(filesFrom("--json-report", "out", "--junit-report", "./out")).Error().
		To(MatchError(ContainSubstring("json-report is written to that file")))
	g.Expect(filesFrom("--json-report", "-", "--junit-report", "-")).Error().To(HaveOccurred())
	g.Expect(filesFrom("--json-report", "")).Error().To(MatchError(ContainSubstring("name a file")))
}
