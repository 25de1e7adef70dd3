package main

import (
	"github.com/spf13/cobra"

	"example.com/baton/harness/internal/author"
)

func baselineCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "baseline",
		Short: "Accept the failures of the last run, until they get worse",
		Long: "Writes each failing case of the last `baton test` to baseline.yaml, with its findings and its " +
			"pass rate. It drops each case that passes now, and keeps the entry of one that did not run.",
		Example: `  baton test
  baton baseline --reason 'The model still guesses; see the backlog'`,
	}
	reason := cmd.Flags().String("reason", "", "why the new cases are accepted, as `TEXT` for the reviewer")
	return onProject(cmd, func(config string) (author.Notes, error) { return author.Baseline(config, *reason) })
}
