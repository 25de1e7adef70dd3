package main

import (
	"bytes"
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"example.com/baton/harness/internal/author"
	"example.com/baton/harness/internal/author/learn"
	"example.com/baton/harness/internal/observe/logs"
	"example.com/baton/internal/value"
)

func learnCommand() *cobra.Command {
	var (
		options learn.Options
		inputs  []string
		handoff string
		check   bool
		traces  []string
		traceID string
	)
	cmd := &cobra.Command{
		Use:   "learn [APP | SENDER RECEIVER]",
		Short: "Draft contracts and scenarios from what an app, or two agents, do",
		Long: `Runs an app to find its agents, its handoffs and the ids that cross them. Of two separate agents, it runs
the receiver once without each field, to find what it needs. It drafts from the runs that agree,
tries each probe, and keeps those that the receiver passes. It adds each contract to baton.yaml unless
there is one, and writes a new scenario for it. An app's model answers are kept as the recordings.`,
		Example: `  baton learn --live --input 'I want to change the seat on booking LL0EZ6' --input '14C, please'
  baton learn --input '{"ticket_id": "tkt_7"}'
  baton learn research billing --handoff incident.json --name lost-customer
  baton learn --trace spans.jsonl --case 3d0c4f1a
  baton learn --check`,
		Args: cobra.MaximumNArgs(2),
		RunE: func(cmd *cobra.Command, agents []string) error {
			if check {
				return showVerdict(cmd)(learn.CheckIDs(cmd.Context(), options.Options))
			}
			options.Agents, options.Progress = agents, cmd.ErrOrStderr()
			if traces != nil {
				return show(cmd)(learnTrace(cmd.Context(), options, traces, traceID))
			}
			for _, input := range inputs {
				options.Inputs = append(options.Inputs, jsonOrText([]byte(input)))
			}
			if handoff != "" {
				data, err := value.ReadFile(handoff, handoff)
				if err != nil {
					return err
				}
				options.Handoff = jsonOrText(data)
				options.Name = cmp.Or(options.Name, "incident")
			}
			return show(cmd)(learn.FromRuns(cmd.Context(), options))
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&inputs, "input", nil,
		"what the app or the sender is given, as JSON or `TEXT`; repeat it for each turn of a conversation")
	flags.StringVar(&handoff, "handoff", "", "start from the logged handoff in `FILE`, and run only the receiver")
	flags.StringArrayVar(&traces, "trace", nil,
		"repeat a trace from the spans or the log in `FILE`, and run nothing; give it once for each file")
	flags.StringVar(&traceID, "case", "", "with --trace, the trace's `ID` or the start of it")
	flags.BoolVar(&check, "check", false,
		"write nothing, and fail if a contract's ids are not those that its receiver needs")
	flags.StringArrayVar(&options.Data, "data", nil,
		"a `FILE` of records, by API and collection (default: all fixtures, or else records that are made up)")
	flags.StringVar(&options.Name, "name", "", "the scenario's `NAME` (default: the contract's)")
	flags.BoolVar(&options.Live, "live", false, "pass model calls on to the real endpoint")
	flags.IntVar(&options.MaxModelCalls, "max-model-calls", 0, "stop passing model calls on after `N`")
	addConfigFlag(cmd, &options.Config)
	cmd.MarkFlagsOneRequired("input", "handoff", "trace", "check")
	cmd.MarkFlagsMutuallyExclusive("input", "handoff", "trace", "check")
	cmd.MarkFlagsRequiredTogether("trace", "case")
	return cmd
}

func learnTrace(ctx context.Context, options learn.Options, names []string, id string) (author.Notes, error) {
	files, closeAll, err := openLogs(names)
	defer closeAll()
	if err != nil {
		return nil, err
	}
	found, err := logs.Find(ctx, files, id)
	if err != nil {
		return nil, err
	}
	return learn.FromTrace(ctx, options, found.ID, found.Session)
}

func jsonOrText(data []byte) any {
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	if v, err := value.ParseJSON(data); err == nil {
		return v
	}
	return string(data)
}
