package main

import (
	"github.com/spf13/cobra"

	"example.com/baton/harness/internal/author/coverage"
)

func coverageCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "coverage",
		Short:   "List the contracts, ids, routes, writes and probes that no scenario exercises",
		Example: "  baton coverage",
	}
	return onProject(cmd, coverage.Gaps)
}
