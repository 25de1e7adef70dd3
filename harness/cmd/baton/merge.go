package main

import (
	"github.com/spf13/cobra"

	"example.com/baton/harness/internal/report"
)

func mergeCommand() *cobra.Command {
	var files report.Files
	cmd := &cobra.Command{
		Use:   "merge REPORT...",
		Short: "Join the JSON reports of a run's shards",
		Long: "Ends as the whole run would have. " +
			"It exits 2 if a shard is missing, is given twice, or ran other scenarios.",
		Example: "  baton merge shard-*.json --html-report report.html",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, shards []string) error {
			if err := files.PrepareMerge(); err != nil {
				return err
			}
			outcome, err := report.Merge(shards)
			if err != nil {
				return err
			}
			console := files.Console(cmd.OutOrStdout(), cmd.ErrOrStderr())
			terminal := report.NewTerminal(console, report.Options{Command: outcome.Command})
			for _, result := range outcome.Cases {
				terminal.Case(result)
			}
			terminal.Finish(outcome)
			if err := files.Save(outcome); err != nil {
				return err
			}
			return exitFor(outcome)
		},
	}
	addFlags(cmd, files.Flags)
	return cmd
}
