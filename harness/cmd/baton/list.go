package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"example.com/baton/harness/internal/report"
	"example.com/baton/harness/internal/run/engine"
)

func listCommand() *cobra.Command {
	options, long := engine.Options{PlanOnly: true}, false
	cmd := &cobra.Command{
		Use:   "list [PATH...]",
		Short: "List the cases that baton test would run",
		Example: `  baton list
  baton list scenarios/refund --label-filter without --long`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			options.Paths = paths
			suite, err := engine.Load(options)
			if err != nil {
				return err
			}
			defer suite.Close()
			rows := make([][]string, len(suite.Cases))
			for i, c := range suite.Cases {
				rows[i] = []string{c.ID}
				if long {
					rows[i] = append(rows[i], strings.Join(c.Labels(), ","), c.Pos().String(), c.Scenario.Description)
				}
			}
			_, err = fmt.Fprint(cmd.OutOrStdout(), report.Table(rows))
			return err
		},
	}
	addFlags(cmd, options.SelectionFlags)
	cmd.Flags().BoolVarP(&long, "long", "l", false, "add each case's labels, file and description")
	return cmd
}
