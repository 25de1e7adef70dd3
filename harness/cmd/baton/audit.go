package main

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"example.com/baton/harness/internal/audit"
	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/observe/logs"
	"example.com/baton/harness/internal/observe/spans"
	"example.com/baton/harness/internal/redact"
	"example.com/baton/harness/internal/report"
	"example.com/baton/harness/result"
	"example.com/baton/internal/value"
)

func auditCommand() *cobra.Command {
	var (
		run    auditRun
		config string
	)
	cmd := &cobra.Command{
		Use:   "audit FILE...",
		Short: "Find and judge the handoffs in traces and logs from production",
		Long: "Reads OpenTelemetry spans in OTLP JSON, or logged conversations, plain or gzipped; " +
			"- is standard input.\n" +
			"Each trace or conversation is one case. It needs no project; inside one, its contracts apply too.",
		Example: `  baton audit spans.json --html-report audit.html
  baton audit monday.jsonl tuesday.jsonl.gz --json-report audit.json`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, names []string) error {
			if err := run.prepare(config); err != nil {
				return err
			}
			files, closeAll, err := openLogs(names)
			defer closeAll()
			if err != nil {
				return err
			}
			console := run.files.Console(cmd.OutOrStdout(), cmd.ErrOrStderr())
			run.terminal = report.NewTerminal(console, report.Options{})
			return run.judge(cmd.Context(), files)
		},
	}
	addFlags(cmd, run.files.Flags)
	cmd.Flags().BoolVar(&run.showsAll, "all", false, "show every failure, and not only the first three of each kind")
	cmd.Flags().StringSliceVar(&run.options.Tools.Reads, "reads", nil,
		"a `TOOL` that changes nothing, although its name does not say so")
	addConfigFlag(cmd, &config)
	return cmd
}

// openLogs opens every file before any is judged, so that a misspelt name is reported at once.
func openLogs(names []string) (files []logs.File, closeAll func(), err error) {
	var opened []io.Closer
	closeAll = func() {
		for _, file := range opened {
			file.Close()
		}
	}
	for _, name := range names {
		file := os.Stdin
		if name != "-" {
			if file, err = os.Open(name); err != nil {
				return nil, closeAll, value.Usage("%v", err)
			}
			opened = append(opened, file)
		}
		files = append(files, logs.File{Name: name, Reader: file})
	}
	return files, closeAll, nil
}

// auditRun is one run of the audit command.
type auditRun struct {
	options  audit.Options
	files    report.Files
	showsAll bool
	terminal *report.Terminal

	groups    report.Grouper
	byStatus  map[result.Status]*result.Result // one case of each, which is enough to decide the exit code
	causes    map[string]int                   // how many traces each kept from being judged
	problems  map[spans.Problem]bool           // those that have been shown
	contracts map[string]bool                  // those that covered some handoff
	calls     int
	hasTraces bool
}

func (a *auditRun) prepare(config string) (err error) {
	a.byStatus, a.causes, a.contracts = map[result.Status]*result.Result{}, map[string]int{}, map[string]bool{}
	a.problems = map[spans.Problem]bool{}
	if a.files.WantsHTML() {
		a.options.ShownPasses = 100
	}
	if err := a.files.Prepare(); err != nil {
		return err
	}
	if a.options.Project, err = project.LoadIfAny(config); err != nil {
		return err
	}
	a.options.Environment, err = redact.ReadEnvironment(a.options.Project)
	return err
}

// judge streams the cases to the terminal and the reports.
func (a *auditRun) judge(ctx context.Context, files []logs.File) error {
	began := time.Now()
	outcome := &result.Report{Version: result.ReportVersion}
	err := a.files.Stream(outcome, func(yield func(*result.Result, bool) bool) {
		for c := range audit.Run(ctx, files, a.options) {
			if !yield(c.Result, a.add(c)) {
				return
			}
		}
		outcome.Seconds, outcome.Interrupted = time.Since(began).Seconds(), ctx.Err() != nil
		outcome.Groups, outcome.Warnings = a.groups.Groups(), a.warnings()
	})
	switch {
	case err != nil:
		return err
	case outcome.Interrupted:
		return ctx.Err()
	case a.calls == 0 && !a.hasTraces && a.byStatus[result.Errored] == nil:
		return value.Usage("the files hold no tool call and no span of a model call, so nothing was checked")
	}
	outcome.Cases = slices.Collect(maps.Values(a.byStatus))
	a.terminal.Sum(outcome, fmt.Sprintf("%d tool calls", a.calls))
	if a.byStatus[result.Errored] != nil {
		return value.Usage("not all of the input could be judged")
	}
	return exitFor(outcome)
}

// add counts a case, and shows it if it is among the first of its kind. It reports whether it is a group's example.
func (a *auditRun) add(c audit.Case) (isExample bool) {
	a.calls += c.Calls
	a.hasTraces = a.hasTraces || c.Kind == logs.KindTrace
	a.byStatus[c.Status] = c.Result
	for _, name := range c.Contracts {
		a.contracts[name] = true
	}
	isNewProblem := c.Status == result.Errored && !a.problems[c.Problem]
	if c.Problem.Cause != "" {
		a.causes[c.Problem.Cause]++
		a.problems[c.Problem] = true
	}
	isExample = a.groups.Add(c.Result)
	if a.showsAll || isExample || isNewProblem {
		a.terminal.Case(c.Result)
	} else {
		a.terminal.Count(c.Result)
	}
	return isExample
}

// warnings says what a reader might take for checked, and was not.
func (a *auditRun) warnings() (all []string) {
	for _, cause := range project.Names(a.causes) {
		all = append(all, fmt.Sprintf("%d not judged: %s", a.causes[cause], cause))
	}
	if p := a.options.Project; p != nil && a.hasTraces {
		for _, name := range project.Names(p.Contracts) {
			if c := p.Contracts[name]; !a.contracts[name] {
				all = append(all, fmt.Sprintf("no handoff goes from %s to %s, so the contract %s was not applied",
					c.From, c.To, name))
			}
		}
	}
	return all
}
