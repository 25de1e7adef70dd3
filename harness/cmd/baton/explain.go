package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"example.com/baton/harness/internal/judge/rules"
	"example.com/baton/harness/internal/report"
)

func explainCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "explain [RULE]",
		Short:     "Say what a rule or a verdict means, and how to cure the agent",
		Example:   "  baton explain did-not-ask\n  baton explain",
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: append(rules.Names(), rules.VerdictNames()...),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			text := report.ExplainAll()
			if len(args) > 0 {
				if text, err = report.Explain(args[0]); err != nil {
					return err
				}
			}
			_, err = fmt.Fprint(cmd.OutOrStdout(), text)
			return err
		},
	}
}
