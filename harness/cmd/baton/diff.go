package main

import (
	"github.com/spf13/cobra"

	"example.com/baton/harness/internal/author"
	"example.com/baton/harness/internal/engine"
)

func diffCommand() *cobra.Command {
	var options engine.Options
	cmd := &cobra.Command{
		Use:   "diff BASE",
		Short: "Say what changed in the goldens since a git ref, and what that breaks",
		Long: `Describes each real change to a golden. It also gives today's receivers the base's handoffs, since those
are in flight during a rolling deploy, and exits 1 if a receiver fails on an old or a new one.
In an app, it exits 1 if an id no longer reaches a receiver whose tools still take it.`,
		Example: "  baton diff origin/main",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return showVerdict(cmd)(author.Diff(cmd.Context(), options, args[0]))
		},
	}
	addConfigFlag(cmd, &options.Config)
	cmd.Flags().BoolVar(&options.Live, "live", false, "pass model calls on to the real endpoint")
	return cmd
}
