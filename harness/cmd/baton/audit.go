package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"example.com/baton/harness/internal/audit"
	"example.com/baton/harness/internal/redact"
	"example.com/baton/harness/internal/report"
	"example.com/baton/harness/result"
	"example.com/baton/internal/value"
)

func auditCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "audit FILE...",
		Short: "Find invented ids in logs of real conversations",
		Long: "Reads logged conversations, as JSON Lines or one JSON array, plain or gzipped; - is standard input.\n" +
			"Every id in a tool call's arguments must stand in an earlier system, user or tool message.",
		Example: "  baton audit monday.jsonl tuesday.jsonl.gz --json-report audit.json",
		Args:    cobra.MinimumNArgs(1),
	}
	jsonReport := cmd.Flags().String("json-report", "", "write the JSON report to `FILE`")
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		if err := report.PrepareStream(*jsonReport); err != nil {
			return err
		}
		env, err := redact.ReadEnvironment(nil)
		if err != nil {
			return err
		}
		console := cmd.OutOrStdout()
		if *jsonReport == "-" {
			console = cmd.ErrOrStderr()
		}
		run := auditRun{env: env, terminal: report.NewTerminal(console, report.Options{})}
		defer run.close()
		if err := run.open(names); err != nil {
			return err
		}
		return run.judge(cmd.Context(), *jsonReport)
	}
	return cmd
}

// auditRun is one run of the audit command.
type auditRun struct {
	env      *redact.Environment
	terminal *report.Terminal
	names    []string
	logs     []*os.File
}

// open opens every log before any is judged, so that a misspelt name is reported at once.
func (a *auditRun) open(names []string) error {
	a.names = names
	for _, name := range names {
		if name == "-" {
			a.logs = append(a.logs, os.Stdin)
			continue
		}
		log, err := os.Open(name)
		if err != nil {
			return value.Pos{}.Errorf("%v", err)
		}
		a.logs = append(a.logs, log)
	}
	return nil
}

func (a *auditRun) close() {
	for _, log := range a.logs {
		log.Close()
	}
}

// judge streams the cases to the terminal and the JSON report. It keeps one case of each status, which is enough to
// decide the exit code.
func (a *auditRun) judge(ctx context.Context, jsonReport string) error {
	began, calls := time.Now(), 0
	outcome := &result.Report{Version: result.ReportVersion}
	byStatus := map[result.Status]*result.Result{}
	err := report.Stream(jsonReport, outcome, func(yield func(*result.Result) bool) {
		for i, log := range a.logs {
			for c := range audit.Log(ctx, a.names[i], log, a.env) {
				calls += c.Calls
				byStatus[c.Status] = c.Result
				a.terminal.Case(c.Result)
				if !yield(c.Result) {
					return
				}
			}
		}
		outcome.Seconds = time.Since(began).Seconds()
		outcome.Interrupted = ctx.Err() != nil
	})
	switch {
	case err != nil:
		return err
	case outcome.Interrupted:
		return ctx.Err()
	case calls == 0 && byStatus[result.Errored] == nil:
		return value.Pos{}.Errorf("the logs hold no tool call, so nothing was checked")
	}
	outcome.Cases = slices.Collect(maps.Values(byStatus))
	a.terminal.Sum(outcome, fmt.Sprintf("%d tool calls", calls))
	return exitFor(outcome)
}
