package main

import (
	"github.com/spf13/cobra"

	"example.com/baton/harness/internal/author"
)

func pruneCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "prune",
		Short: "Remove goldens and recordings that have no scenario",
		Long:  "Removes the files that `baton check` lists as orphans. Other files under golden/ stay.",
		Example: `  baton check
  baton prune`,
	}
	return onProject(cmd, author.Prune)
}
