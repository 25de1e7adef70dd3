package main

import (
	"github.com/spf13/cobra"

	"example.com/baton/harness/internal/author"
)

func checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Validate the project's files, and run nothing",
		Long: `Reads baton.yaml, the descriptions, every scenario with its data, and every golden and recording.
A mistake in any of them exits 2. Goldens that are missing, or have no scenario, are listed.`,
		Example: "  baton check",
	}
	return onProject(cmd, author.Check)
}
