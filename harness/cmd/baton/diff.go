package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"example.com/baton/harness/internal/author/diff"
	"example.com/baton/harness/internal/report"
	"example.com/baton/harness/internal/run/engine"
	"example.com/baton/harness/result"
)

func diffCommand() *cobra.Command {
	var options engine.Options
	var markdown bool
	cmd := &cobra.Command{
		Use:   "diff BASE",
		Short: "Say what changed in the goldens since a git ref, and what that breaks",
		Long: `Describes each real change to a golden. It also gives today's receivers the base's handoffs, since those
are in flight during a rolling deploy, and exits 1 if a receiver fails on an old or a new one.
It exits 1 too if a sender no longer matches its golden.
In an app, it exits 1 if an id no longer reaches a receiver whose tools still take it.
It exits 4 if nothing breaks, but a recording that it needs is stale.`,
		Example: "  baton diff origin/main\n  baton diff origin/main --markdown > comment.md",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			notes, status, err := diff.Since(cmd.Context(), options, args[0])
			if markdown && err == nil {
				const title = "Baton: what changed in the handoffs"
				fmt.Fprint(cmd.OutOrStdout(), report.LabelledMarkdown(title, status == result.Passed, notes))
				notes = nil
			}
			return showVerdict(cmd)(notes, status, err)
		},
	}
	addConfigFlag(cmd, &options.Config)
	cmd.Flags().BoolVar(&options.Live, "live", false, "pass model calls on to the real endpoint")
	cmd.Flags().BoolVar(&markdown, "markdown", false, "print Markdown, for a pull request")
	return cmd
}
