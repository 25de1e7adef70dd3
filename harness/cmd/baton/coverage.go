package main

import (
	"github.com/spf13/cobra"

	"example.com/baton/harness/internal/author"
)

func coverageCommand() *cobra.Command {
	var config string
	cmd := &cobra.Command{
		Use:     "coverage",
		Short:   "List the contracts, ids, routes, writes and probes that no scenario exercises",
		Example: "  baton coverage",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return show(cmd)(author.Coverage(config)) },
	}
	addConfigFlag(cmd, &config)
	return cmd
}
