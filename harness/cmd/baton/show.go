package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"example.com/baton/harness/internal/author"
	"example.com/baton/harness/internal/report"
	"example.com/baton/harness/result"
)

// show returns a function that prints a call's notes, and passes its error on.
func show(cmd *cobra.Command) func(author.Notes, error) error {
	return func(notes author.Notes, err error) error {
		fmt.Fprint(cmd.OutOrStdout(), report.Labelled(notes))
		return err
	}
}

// showVerdict is [show] for a call that may find a contract broken, or a case stale.
func showVerdict(cmd *cobra.Command) func(author.Notes, result.Status, error) error {
	return func(notes author.Notes, status result.Status, err error) error {
		if err == nil && status == result.Stale {
			err = errStale
		} else if err == nil && status != result.Passed {
			err = errBroken
		}
		return show(cmd)(notes, err)
	}
}

// onProject makes cmd, which takes no argument, show the notes that run has about the project.
func onProject(cmd *cobra.Command, run func(config string) (author.Notes, error)) *cobra.Command {
	var config string
	addConfigFlag(cmd, &config)
	cmd.Args = cobra.NoArgs
	cmd.RunE = func(*cobra.Command, []string) error { return show(cmd)(run(config)) }
	return cmd
}

func addConfigFlag(cmd *cobra.Command, config *string) {
	cmd.Flags().StringVar(config, "config", "", "the project's `FILE` (default: the nearest baton.yaml)")
}
