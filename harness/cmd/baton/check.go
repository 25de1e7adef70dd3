package main

import (
	"github.com/spf13/cobra"

	"example.com/baton/harness/internal/author"
)

func checkCommand() *cobra.Command {
	var config string
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Validate the project's files, and run nothing",
		Long: `Reads baton.yaml, the descriptions, every scenario with its data, and every golden and recording.
A mistake in any of them exits 2. Goldens that are missing, or have no scenario, are listed.`,
		Example: "  baton check",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return show(cmd)(author.Check(config)) },
	}
	addConfigFlag(cmd, &config)
	return cmd
}
