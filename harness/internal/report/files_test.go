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
	g.Expect(files.Save(mixedReport())).To(MatchError(MatchRegexp(`cannot write --json-report file/run.json: .*\ncannot write --html-report \.: `)))
	g.Expect("junit.xml").To(BeARegularFile())
}

func TestAWriteThatFailsHalfwayLeavesTheOldFile(t *testing.T) {
	t.Chdir(t.TempDir())
	g, full := NewWithT(t), errors.New("no space left")
	g.Expect(os.WriteFile("run.json", []byte("old"), 0o600)).To(Succeed())
	failing := format{write: func(w io.Writer, _ *result.Report) error {
		_, _ = w.Write(make([]byte, 1<<20))
		return full
	}}
	g.Expect(save(failing, "run.json", nil)).To(MatchError(full))
	g.Expect(os.ReadFile("run.json")).To(BeEquivalentTo("old"))
	g.Expect(os.ReadDir(".")).To(HaveLen(1))
}

func TestTwoReportsCannotShareAFile(t *testing.T) {
	g := NewWithT(t)
	g.Expect(filesFrom("--json-report", "out", "--junit-report", "./out")).Error().To(MatchError(ContainSubstring("json-report is written to that file")))
	g.Expect(filesFrom("--json-report", "-", "--junit-report", "-")).Error().To(HaveOccurred())
	g.Expect(filesFrom("--json-report", "")).Error().To(MatchError(ContainSubstring("name a file")))
}
