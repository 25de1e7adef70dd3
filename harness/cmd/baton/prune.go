package main

import (
	"github.com/spf13/cobra"

	"example.com/baton/harness/internal/author"
)

func pruneCommand() *cobra.Command {
	var config string
	cmd := &cobra.Command{
		Use:   "prune",
		Short: "Remove goldens and recordings that have no scenario",
		Long:  "Removes the files that `baton check` lists as orphans. Other files under golden/ stay.",
		Example: `  baton check
  baton prune`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return show(cmd)(author.Prune(config)) },
	}
	addConfigFlag(cmd, &config)
	return cmd
}
