package main

import (
	"cmp"
	"errors"
	"flag"

	"github.com/spf13/cobra"

	"example.com/baton/harness/internal/report"
	"example.com/baton/harness/internal/run/engine"
	"example.com/baton/harness/result"
	"example.com/baton/internal/value"
)

func testCommand() *cobra.Command {
	var run testRun
	var watch bool
	cmd := &cobra.Command{
		Use:   "test [PATH...]",
		Short: "Run the scenarios' cases",
		Long:  "Runs the cases of every scenario, or of those in the given files and folders.",
		Example: `  baton test
  baton test scenarios/refund --update
  baton test --focus 'double-charge/chain' --verbose
  baton test scenarios/refund --watch
  baton test --shard 1/4 --junit-report junit.xml`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if err := run.files.Prepare(); err != nil {
				return err
			}
			run.options.Paths = paths
			if watch {
				return run.watch(cmd)
			}
			return run.run(cmd, "baton test")
		},
	}
	run.addFlags(cmd)
	cmd.Flags().BoolVar(&watch, "watch", false, "run the cases again after each save, failures first")
	return cmd
}

// A testRun holds the flags that `baton test` and `baton verify` share.
type testRun struct {
	options engine.Options
	files   report.Files
	verbose bool
}

func (r *testRun) addFlags(cmd *cobra.Command) {
	addFlags(cmd, r.options.SelectionFlags, r.options.RunFlags, r.files.Flags)
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error { return errors.Join(err, r.files.Prepare()) })
	cmd.Flags().BoolVarP(&r.verbose, "verbose", "v", false, "show every case, with its timeline")
}

// run runs the cases and reports them. program is how a rerun's command line starts.
func (r *testRun) run(cmd *cobra.Command, program string) error {
	suite, err := engine.Load(r.options)
	if err != nil {
		return err
	}
	defer suite.Close()
	outcome, err := r.runSuite(cmd, suite, program)
	if err != nil {
		return err
	}
	return exitFor(outcome)
}

// runSuite shows the cases as they end, and saves the reports. The error is that of saving.
func (r *testRun) runSuite(cmd *cobra.Command, suite *engine.Suite, program string) (*result.Report, error) {
	command := r.options.Rerun(program, "--")
	console := r.files.Console(cmd.OutOrStdout(), cmd.ErrOrStderr())
	shown := report.Options{Command: command, Total: len(suite.Cases), Verbose: r.verbose}
	terminal := report.NewTerminal(console, shown)
	suite.OnHeldBack = terminal.HeldBack
	outcome := suite.RunAll(cmd.Context(), terminal.Case)
	outcome.Command = command
	suite.Failures.NoteReport(outcome)
	terminal.Finish(outcome)
	return outcome, r.files.Save(outcome)
}

// addFlags gives a command flags that it shares with the Ginkgo adapter.
func addFlags(cmd *cobra.Command, definers ...func(flags *flag.FlagSet, prefix string)) {
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	for _, define := range definers {
		define(flags, "")
	}
	cmd.Flags().AddGoFlagSet(flags)
}

// exitFor returns the error that gives a report's exit code: nil only if it has cases and all are green.
func exitFor(outcome *result.Report) (err error) {
	if len(outcome.Cases) == 0 && outcome.Shard == nil { // A shard may be empty, since merge counts all cases.
		return value.Usage("no case ran")
	}
	if outcome.Interrupted {
		err = errors.New("the run was interrupted")
	}
	for _, res := range outcome.Cases {
		switch {
		case res.BadInput:
			return value.Usage("%s could not run on its files", res.ID)
		case res.Status == result.Errored, res.Status == result.Skipped:
			err = errors.New("not every case could run")
		case res.Status == result.Stale:
			err = cmp.Or(err, errStale)
		case !res.Status.IsGreen() && (err == nil || errors.Is(err, errStale)):
			err = errBroken
		}
	}
	return err
}
