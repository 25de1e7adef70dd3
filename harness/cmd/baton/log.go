package main

import (
	"github.com/spf13/cobra"

	"example.com/baton/harness/internal/report"
	"example.com/baton/harness/relay"
	"example.com/baton/internal/value"
)

func logCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "log TASK",
		Short:   "Print a task's handoffs",
		Example: "  baton log task_1\n  baton log task_1 --json",
		Args:    cobra.ExactArgs(1),
	}
	asJSON := cmd.Flags().Bool("json", false, "print each hop's whole audit record, with its packet and reply")
	return onRelay(cmd, func(r *relay.Relay, args []string) error {
		task, err := r.Task(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		hops, err := r.History(cmd.Context(), task.ID)
		if err != nil {
			return err
		}
		text := []byte(report.History(task, hops))
		if *asJSON {
			text = value.Pretty(hops)
		}
		_, err = cmd.OutOrStdout().Write(text)
		return err
	})
}
