package main

import (
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"example.com/baton/harness/internal/audit"
	"example.com/baton/harness/internal/report"
	"example.com/baton/harness/result"
	"example.com/baton/internal/value"
)

func auditCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "audit FILE...",
		Short: "Find invented ids in logs of real conversations",
		Long: `Reads JSON Lines of {"id", "messages"} in OpenAI's chat format; - is standard input. Every id in a tool
call's arguments must stand in an earlier system, user or tool message.`,
		Example: "  baton audit monday.jsonl tuesday.jsonl --json-report audit.json",
		Args:    cobra.MinimumNArgs(1),
	}
	jsonReport := cmd.Flags().String("json-report", "", "write the JSON report to `FILE`")
	cmd.RunE = func(cmd *cobra.Command, names []string) (err error) {
		logs := make([]*os.File, len(names))
		for i, name := range names {
			if logs[i] = os.Stdin; name != "-" {
				if logs[i], err = os.Open(name); err != nil {
					return value.Pos{}.Errorf("%v", err)
				}
				defer logs[i].Close()
			}
		}
		console := cmd.OutOrStdout()
		if *jsonReport == "-" {
			console = cmd.ErrOrStderr()
		}
		terminal, began, calls := report.NewTerminal(console, report.Options{}), time.Now(), 0
		outcome := &result.Report{Version: result.ReportVersion}
		worst := map[result.Status]*result.Result{} // one case of each status decides the exit code
		err = report.Stream(*jsonReport, outcome, func(yield func(*result.Result) bool) {
			for i, log := range logs {
				for c := range audit.Log(cmd.Context(), names[i], log) {
					calls, worst[c.Status] = calls+c.Calls, c.Result
					if terminal.Case(c.Result); !yield(c.Result) {
						return
					}
				}
			}
			outcome.Seconds, outcome.Interrupted = time.Since(began).Seconds(), cmd.Context().Err() != nil
		})
		for _, res := range worst {
			outcome.Cases = append(outcome.Cases, res)
		}
		switch {
		case err != nil:
			return err
		case outcome.Interrupted:
			return cmd.Context().Err()
		case calls == 0 && worst[result.Errored] == nil:
			return value.Pos{}.Errorf("the logs hold no tool call, so nothing was checked")
		}
		terminal.Sum(outcome, fmt.Sprintf("%d tool calls", calls))
		return exitFor(outcome)
	}
	return cmd
}
