package harness

import (
	"cmp"
	"context"
	"flag"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"
	"github.com/onsi/gomega"

	"example.com/baton/harness/internal/config/scenario"
	"example.com/baton/harness/internal/golden"
	"example.com/baton/harness/internal/report"
	"example.com/baton/harness/internal/run/engine"
	"example.com/baton/harness/result"
	"example.com/baton/internal/value"
)

const (
	flagPrefix = "baton."
	suiteName  = "Baton"
	entryName  = "baton result"
)

// commandLine holds the flags given to the test binary, as `baton test` spells them.
var commandLine []string

func init() {
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	new(settings).define(flags, "")
	flags.VisitAll(func(f *flag.Flag) {
		define := flag.Func
		if _, isSwitch := f.Value.(interface{ IsBoolFlag() bool }); isSwitch {
			define = flag.BoolFunc
		}
		define(flagPrefix+f.Name, f.Usage, func(text string) error {
			commandLine = append(commandLine, "--"+f.Name+"="+text)
			return nil
		})
	})
}

// Suite runs the project as the test binary's Ginkgo suite, with one spec a case. The spec's text is
// the case's id, its labels are the case's, and its place is the scenario's file. Ginkgo's filters
// and `ginkgo -p` work, and the package's other specs run too. -update records the goldens.
func Suite(t *testing.T, options ...Option) {
	t.Helper()
	options = append(slices.Clone(options), Flags(commandLine...))
	if golden.UpdateFlagGiven() {
		options = append(options, Flags("--update"))
	}
	s, suite, err := load(options)
	if err != nil {
		t.Fatalf("\n%v", err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	specs := &specs{settings: s, suite: suite, ctx: ctx, command: s.Rerun("go test "+ownPackage(), "-"+flagPrefix)}
	defer func() {
		cancel()
		specs.ahead.wait()
		suite.Close()
	}()
	specs.declare()

	config, _ := ginkgo.GinkgoConfiguration()
	config.FailOnEmpty = len(suite.Cases) > 0 // Only a shard may have none.
	gomega.RegisterFailHandler(ginkgo.Fail)
	if !config.DryRun && (config.ParallelTotal == 1 || config.ParallelProcess == 1 && !suite.SideBySide()) {
		specs.ahead = runAhead(ctx, suite, specs.selected(config))
	}
	ginkgo.RunSpecs(t, suiteName, config)
}

// ownPackage returns the import path of the package under test, which `go test` takes from any folder
// of its module.
func ownPackage() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return strings.TrimSuffix(info.Path, ".test")
	}
	return "."
}

// specs turns a suite's cases into Ginkgo specs.
type specs struct {
	*settings
	suite   *engine.Suite
	ctx     context.Context
	command string
	ahead   *ahead // nil when Ginkgo's processes share the cases out
}

func (s *specs) declare() {
	serial := !s.suite.SideBySide()
	ginkgo.Describe("case", ginkgo.Offset(2), func() {
		for _, c := range s.suite.Cases {
			place := types.CodeLocation{FileName: s.suite.Project.Abs(c.Pos().File), LineNumber: c.Pos().Line}
			args := []any{place, ginkgo.Labels(c.Labels()), func(ctx ginkgo.SpecContext) { s.spec(ctx, c) }}
			if serial {
				args = append(args, ginkgo.Serial)
			}
			ginkgo.It(c.ID, args...)
		}
	})
	ginkgo.ReportAfterSuite("Baton's failures", s.remember)
	if s.reports.Wanted() {
		ginkgo.ReportAfterSuite("Baton's reports", s.saveReports)
	}
}

// selected returns the cases that Ginkgo's own filters leave.
func (s *specs) selected(config types.SuiteConfig) []*scenario.Case {
	chosen := map[string]bool{}
	for _, spec := range ginkgo.PreviewSpecs(suiteName, config).SpecReports {
		chosen[spec.LeafNodeText] = spec.State == types.SpecStatePassed
	}
	return s.suite.Narrow(s.suite.Cases, func(c *scenario.Case) bool { return chosen[c.ID] })
}

func (s *specs) spec(ctx context.Context, c *scenario.Case) {
	var res *Result
	if s.ahead != nil {
		res = s.ahead.result(ctx, c)
	} else {
		res = s.suite.Run(ctx, []*scenario.Case{c}, nil).Cases[0]
	}
	// Only report entries travel between Ginkgo's processes.
	if s.reports.Wanted() || res.Status != result.Passed || res.Baseline != nil {
		ginkgo.AddReportEntry(entryName, string(value.JSON(res)), ginkgo.ReportEntryVisibilityNever)
	}
	if notes := report.Notes(res); notes != "" {
		ginkgo.AddReportEntry("notes", plainText(notes))
	}
	if res.Status == result.Known {
		ginkgo.Skip(plainText("known: " + res.Baseline.Reason))
	}
	if res.Status != result.Passed {
		ginkgo.Fail(plainText(report.Failure(res, s.command)))
	}
	s.check(res)
}

// plainText keeps Ginkgo from reading an agent's text as colour tags.
func plainText(text string) string { return strings.ReplaceAll(text, "{{", "{ {") }

// remember notes the specs' outcomes for -baton.failed and `baton baseline`, once all of Ginkgo's processes are done.
func (s *specs) remember(ran ginkgo.Report) {
	if ran.SuiteConfig.DryRun {
		return
	}
	var results []*Result
	for _, spec := range ran.SpecReports {
		res := resultIn(spec)
		isOwn := slices.Equal(spec.ContainerHierarchyTexts, []string{"case"})
		if isOwn && spec.State != types.SpecStateSkipped && (res == nil || res.Status == result.Passed) {
			res = cmp.Or(res, &Result{ID: spec.LeafNodeText, Status: result.Passed})
			if spec.State != types.SpecStatePassed { // An assertion of the user's has failed.
				res.Status = result.Failed
			}
		}
		if res != nil {
			results = append(results, res)
		}
	}
	if err := s.suite.Failures.Note(results); err != nil {
		ginkgo.AddReportEntry("warning", plainText(err.Error()))
	}
}

// resultIn returns the result that a spec has passed on, or nil.
func resultIn(spec types.SpecReport) (res *Result) {
	for _, entry := range spec.ReportEntries {
		if entry.Name == entryName {
			gomega.Expect(value.Unmarshal([]byte(entry.StringRepresentation()), &res)).To(gomega.Succeed())
		}
	}
	return res
}

func (s *specs) saveReports(ran ginkgo.Report) {
	byID := map[string]*Result{}
	for _, spec := range ran.SpecReports {
		if res := resultIn(spec); res != nil {
			byID[res.ID] = res
		}
	}
	var results []*Result
	for _, c := range s.suite.Cases {
		if byID[c.ID] != nil {
			results = append(results, byID[c.ID])
		}
	}
	outcome := s.suite.Report(results)
	outcome.Command, outcome.Seconds = s.command, ran.RunTime.Seconds()
	outcome.Interrupted = outcome.Interrupted || len(ran.SpecialSuiteFailureReasons) > 0
	gomega.Expect(s.reports.Save(outcome)).To(gomega.Succeed())
}
