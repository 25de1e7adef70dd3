package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/spf13/cobra"

	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/relay"
	"example.com/baton/internal/value"
)

// onRelay makes cmd open the project's task store, and call run with it.
func onRelay(cmd *cobra.Command, run func(r *relay.Relay, args []string) error) *cobra.Command {
	var config relay.Config
	addConfigFlag(cmd, &config.File)
	cmd.Flags().StringVar(&config.Store, "store", "",
		"a SQLite `FILE` or a postgres:// URL (default: $BATON_STORE, or .baton/tasks.db)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		r, err := relay.Open(cmd.Context(), config)
		if err != nil {
			return err
		}
		err = run(r, args)
		if errors.Is(err, relay.ErrNotFound) {
			err = value.Pos{}.Errorf("%v", err)
		}
		return errors.Join(err, r.Close())
	}
	return cmd
}

func serveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the workflows' tasks, and serve the task API",
		Long: "Serves the API of openapi/tasks.yaml and prints its URL. " +
			"Runs every task of the store that has a hop to make,\n" +
			"with the real agents and no mocks, including tasks that another process left behind.",
		Example: `  baton serve
  curl -H "Authorization: Bearer $(baton token operator)" --json '{"workflow": "refund"}' 127.0.0.1:7433/tasks`,
		Args: cobra.NoArgs,
	}
	address := cmd.Flags().String("listen", "127.0.0.1:7433", "the `HOST:PORT` to serve on; port 0 is any")
	jobs := cmd.Flags().Uint("jobs", 8, "run up to `N` tasks at a time; with 0, only serve the API")
	return onRelay(cmd, func(r *relay.Relay, _ []string) error {
		listener, err := net.Listen("tcp", *address)
		if err != nil {
			return err
		}
		fmt.Fprintf(cmd.OutOrStdout(), "http://%s\n", listener.Addr())
		ctx, stop := context.WithCancelCause(cmd.Context())
		defer stop(nil)
		server := &http.Server{Handler: r, ReadHeaderTimeout: time.Minute}
		defer server.Close()
		go func() { stop(server.Serve(listener)) }()

		if *jobs > 0 {
			log := slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil))
			r.Work(ctx, int(*jobs), func(t relay.Task, err error) {
				if err != nil {
					log.Error("could not run", "task", t.ID, "error", err)
					return
				}
				log.Info(string(t.Status), "task", t.ID, "hops", t.Hops, "reason", t.Reason)
			})
		}
		<-ctx.Done()
		return context.Cause(ctx)
	})
}

func tokenCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "token ROLE",
		Short:   "Print a role's token for the task API",
		Long:    "Prints the token of a workflow's role, or of " + project.Operator + ", who starts and steers tasks.",
		Example: "  baton token operator",
		Args:    cobra.ExactArgs(1),
	}
	return onRelay(cmd, func(r *relay.Relay, args []string) error {
		token, err := r.Token(args[0])
		if err == nil {
			_, err = fmt.Fprintln(cmd.OutOrStdout(), token)
		}
		return err
	})
}
