package main

import (
	"context"
	"errors"
	"fmt"
	"os/user"

	"github.com/spf13/cobra"

	"example.com/baton/harness/internal/report"
	"example.com/baton/harness/relay"
	"example.com/baton/internal/value"
)

func taskCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "task",
		Short:   "Start, list and steer the workflows' tasks",
		Long:    "These commands work on the store itself. A running `baton serve` makes the hops.",
		Example: "  baton task list --status waiting\n  baton task approve task_1 refund",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return errors.Join(cmd.Help(), value.Usage("name a command"))
		},
	}
	cmd.AddCommand(
		taskStartCommand(),
		taskListCommand(),
		taskShowCommand(),
		taskApproveCommand(),
		taskAnswerCommand(),
		taskResumeCommand(),
		plainTaskCommand("skip", "Keep a once role's earlier reply, and do not run it again", (*relay.Relay).Skip),
		plainTaskCommand("pause", "Start no further hop until the task is resumed", (*relay.Relay).Pause),
		plainTaskCommand("cancel", "End a task for good, and stop its agents", (*relay.Relay).Cancel),
	)
	return cmd
}

// changesTask makes cmd change a task, and print where it then stands.
func changesTask(cmd *cobra.Command, change func(r *relay.Relay, args []string) (relay.Task, error)) *cobra.Command {
	return onRelay(cmd, func(r *relay.Relay, args []string) error {
		t, err := change(r, args)
		if err == nil {
			_, err = fmt.Fprintln(cmd.OutOrStdout(), report.TaskStatus(t))
		}
		return err
	})
}

// plainTaskCommand returns a command that needs only a task's id.
func plainTaskCommand(
	name, short string, change func(*relay.Relay, context.Context, string) (relay.Task, error),
) *cobra.Command {
	cmd := &cobra.Command{
		Use: name + " TASK", Short: short, Example: "  baton task " + name + " task_1", Args: cobra.ExactArgs(1),
	}
	return changesTask(cmd, func(r *relay.Relay, args []string) (relay.Task, error) {
		return change(r, cmd.Context(), args[0])
	})
}

func taskStartCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "start WORKFLOW",
		Short:   "Start a task",
		Example: `  baton task start refund --id task_1 --fields '{"entities": {"invoice_id": "inv_43"}}'`,
		Args:    cobra.ExactArgs(1),
	}
	id := cmd.Flags().String("id", "", "the task's `ID`; one that exists starts nothing (default: a random one)")
	input := cmd.Flags().String("input", "{}", "a `JSON` object that is added to the first role's packet")
	fields := cmd.Flags().String("fields", "{}", "a `JSON` object of the fields that the task starts with")
	return changesTask(cmd, func(r *relay.Relay, args []string) (relay.Task, error) {
		inputObject, inputErr := parseObjectFlag("input", *input)
		fieldsObject, fieldsErr := parseObjectFlag("fields", *fields)
		if err := errors.Join(inputErr, fieldsErr); err != nil {
			return relay.Task{}, err
		}
		request := relay.Request{Workflow: args[0], ID: *id, Input: inputObject, Fields: fieldsObject}
		return r.Start(cmd.Context(), request)
	})
}

func parseObjectFlag(name, text string) (map[string]any, error) {
	v, err := value.ParseJSON([]byte(text))
	if err != nil {
		return nil, value.Usage("--%s is not JSON: %v", name, err)
	}
	object, isObject := v.(map[string]any)
	if !isObject {
		return nil, value.Usage("--%s must be a JSON object", name)
	}
	return object, nil
}

func taskListCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List tasks, with what each waits for",
		Example: "  baton task list --status waiting",
		Args:    cobra.NoArgs,
	}
	status := cmd.Flags().String("status", "",
		"only those with this `STATUS`: running, waiting, paused, failed, done or cancelled")
	asJSON := cmd.Flags().Bool("json", false, "print each task whole")
	return onRelay(cmd, func(r *relay.Relay, _ []string) error {
		tasks, err := listAll(cmd.Context(), r, relay.Filter{Status: relay.Status(*status)})
		if err != nil {
			return err
		}
		text := []byte(report.Tasks(tasks))
		if *asJSON {
			text = value.Pretty(tasks)
		}
		_, err = cmd.OutOrStdout().Write(text)
		return err
	})
}

func listAll(ctx context.Context, r *relay.Relay, filter relay.Filter) ([]relay.Task, error) {
	all := []relay.Task{}
	for {
		page, err := r.List(ctx, filter)
		if err != nil || len(page) == 0 {
			return all, err
		}
		all = append(all, page...)
		filter.After = page[len(page)-1].ID
	}
}

func taskShowCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "show TASK",
		Short:   "Print a task as JSON, with its version, its fields and its next hops",
		Example: "  baton task show task_1",
		Args:    cobra.ExactArgs(1),
	}
	return onRelay(cmd, func(r *relay.Relay, args []string) error {
		t, err := r.Task(cmd.Context(), args[0])
		if err == nil {
			_, err = cmd.OutOrStdout().Write(value.Pretty(t))
		}
		return err
	})
}

func taskApproveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "approve TASK APPROVAL",
		Short:   "Grant or deny an approval for the handoff that waits for it",
		Example: "  baton task approve task_1 refund --version 4",
		Args:    cobra.ExactArgs(2),
	}
	var d relay.Decision
	cmd.Flags().BoolVar(&d.Deny, "deny", false, "deny it; the task goes on waiting")
	cmd.Flags().StringVar(&d.By, "by", "", "the `NAME` that the history gives (default: your login name)")
	cmd.Flags().IntVar(&d.Version, "version", 0,
		"refuse if the task has moved on since version `N`, which you looked at")
	return changesTask(cmd, func(r *relay.Relay, args []string) (relay.Task, error) {
		d.Approval = args[1]
		if login, err := user.Current(); err == nil && d.By == "" {
			d.By = login.Username
		}
		return r.Approve(cmd.Context(), args[0], d)
	})
}

func taskAnswerCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "answer TASK TEXT",
		Short:   "Answer the question that a task waits on",
		Example: "  baton task answer task_1 'The invoice is inv_43.'",
		Args:    cobra.ExactArgs(2),
	}
	return changesTask(cmd, func(r *relay.Relay, args []string) (relay.Task, error) {
		if args[1] == "" {
			return relay.Task{}, value.Usage("the answer is empty")
		}
		return r.Resume(cmd.Context(), args[0], args[1])
	})
}

func taskResumeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "resume TASK",
		Short:   "Carry on with a paused or failed task, or let a once role run again",
		Example: "  baton task resume task_1",
		Args:    cobra.ExactArgs(1),
	}
	return changesTask(cmd, func(r *relay.Relay, args []string) (relay.Task, error) {
		return r.Resume(cmd.Context(), args[0], "")
	})
}
