// Command baton tests the handoffs between AI agents. Run it with --help.
package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"example.com/baton/harness/internal/report"
	"example.com/baton/internal/parallel"
	"example.com/baton/internal/value"
)

// The exit codes, besides 0.
const (
	exitBroken      = 1
	exitBadInput    = 2
	exitCouldNotRun = 3
	exitStale       = 4
	exitInterrupted = 130
)

// errBroken says that a contract is broken, and that the command has already shown how.
var errBroken = errors.New("a contract is broken")

// errStale says that nothing is broken but some cases are stale, and that the command has already shown why.
var errStale = errors.New("some cases are stale")

func commands() []*cobra.Command {
	return []*cobra.Command{
		initCommand(),
		learnCommand(),
		testCommand(),
		baselineCommand(),
		compareCommand(),
		verifyCommand(),
		listCommand(),
		checkCommand(),
		coverageCommand(),
		diffCommand(),
		mergeCommand(),
		explainCommand(),
		auditCommand(),
		pruneCommand(),
		schemaCommand(),
		serveCommand(),
		taskCommand(),
		tokenCommand(),
		logCommand(),
		mockCommand(),
	}
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	code := execute(ctx)
	stop()
	os.Exit(code)
}

func execute(ctx context.Context) int {
	started := false // Before a command starts, every error is one of usage.
	root := &cobra.Command{
		Use:   "baton",
		Short: "Contract tests for handoffs between AI agents",
		Example: `  baton init            write a small project
  baton test --update   record its goldens
  baton test            run every case`,
		Version:       release(),
		Args:          cobra.NoArgs,
		SilenceUsage:  true,
		SilenceErrors: true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
			started = err == nil
			if cmd.Name() == "mock" {
				paceGC(math.MaxInt) // All that it stores stays alive, so collecting often gains little.
			} else {
				paceGC(300 << 20)
			}
			return err
		},
		RunE: func(cmd *cobra.Command, _ []string) error { // A bare `baton` in CI must not be green.
			return errors.Join(cmd.Help(), value.Usage("name a command"))
		},
	}
	root.AddCommand(commands()...)
	addCompletion(root)
	cmd := root
	err := parallel.Catch(func() (err error) {
		cmd, err = root.ExecuteContextC(ctx)
		return err
	})
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		return exitInterrupted
	case errors.Is(err, errBroken):
		return exitBroken
	case errors.Is(err, errStale):
		return exitStale
	}
	fmt.Fprintln(os.Stderr, report.Lines(err.Error()))
	if !started {
		fmt.Fprintf(os.Stderr, "  see `%s --help`\n", cmd.CommandPath())
	}
	if _, badInput := errors.AsType[*value.Error](err); badInput || !started {
		return exitBadInput
	}
	return exitCouldNotRun
}
