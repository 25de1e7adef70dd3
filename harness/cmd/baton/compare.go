package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"example.com/baton/harness/internal/compare"
	"example.com/baton/harness/internal/report"
	"example.com/baton/internal/value"
)

func compareCommand() *cobra.Command {
	var markdown bool
	var page string
	cmd := &cobra.Command{
		Use:   "compare A B",
		Short: "Set the JSON reports of two runs side by side",
		Long: "Gives the pass rates by boundary and by case, with their verdicts and costs. " +
			"It exits 1 only if B is worse than chance explains, and 3 if B could not run a case that A has judged.",
		Example: `  baton test --live --repeat 10 --json-report now.json
  baton test --live --repeat 10 --model small-model --json-report small.json
  baton compare now.json small.json`,
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, files []string) error {
			a, badA := report.Read(files[0])
			b, badB := report.Read(files[1])
			if err := errors.Join(badA, badB); err != nil {
				return err
			}
			shown := report.Comparison{
				Comparison: compare.Runs(a, b), A: report.RunName(files[0], a), B: report.RunName(files[1], b),
			}
			if len(shown.Cases) == 0 {
				return value.Pos{File: files[1]}.Errorf("no case was judged both here and in %s", files[0]).
					WithFix("compare two runs of the same scenarios")
			}
			if markdown {
				fmt.Fprint(cmd.OutOrStdout(), shown.Markdown())
			} else {
				fmt.Fprint(cmd.OutOrStdout(), shown.Text())
			}
			if page != "" {
				if err := shown.SaveHTML(page); err != nil {
					return err
				}
			}
			if shown.Has(compare.Worse) {
				return errBroken
			}
			if shown.BrokeDown {
				return errors.New("a case that the first run has judged could not run in the second")
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&markdown, "markdown", false, "print Markdown, for a pull request")
	cmd.Flags().StringVar(&page, "html-report", "", "write a page with a plot of the rates to `FILE`")
	return cmd
}
