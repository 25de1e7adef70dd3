package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/redact"
	"example.com/baton/harness/relay"
	"example.com/baton/internal/secrets"
	"example.com/baton/internal/value"
)

// requestGrace is how long a server that stops waits for the requests that it is answering.
const requestGrace = 5 * time.Second

// onRelay makes cmd open the project's task store, and call run with it.
func onRelay(cmd *cobra.Command, run func(r *relay.Relay, args []string) error) *cobra.Command {
	var config relay.Config
	addConfigFlag(cmd, &config.File)
	cmd.Flags().StringVar(&config.Store, "store", "",
		"a SQLite `FILE` or a postgres:// URL (default: $BATON_STORE, or .baton/tasks.db)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		hide, err := redactorOf(config.File)
		if err != nil {
			return err
		}
		// A store may hold a secret from a time when it was not known to be one.
		cmd.SetOut(hide.Writer(cmd.OutOrStdout()))
		cmd.SetErr(hide.Writer(cmd.ErrOrStderr()))
		r, err := relay.Open(cmd.Context(), config)
		if err != nil {
			return err
		}
		err = run(r, args)
		if errors.Is(err, relay.ErrNotFound) || errors.Is(err, relay.ErrInvalid) || errors.Is(err, relay.ErrConflict) {
			err = value.Usage("%v", err)
		}
		return errors.Join(err, r.Close())
	}
	return cmd
}

// redactorOf returns what hides the secrets of a project, or those of the working folder if no project loads.
func redactorOf(config string) (*secrets.Redactor, error) {
	p, _ := project.Load(config) // A command that needs the project reports its mistakes.
	environment, err := redact.ReadEnvironment(p)
	return environment.Redactor(), err
}

func serveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the workflows' tasks, and serve the task API",
		Long: "Serves the API of openapi/tasks.yaml and prints its URL. " +
			"Runs every task of the store that has a hop to make,\n" +
			"with the real agents and no mocks, including tasks that another process left behind.\n" +
			"After SIGTERM or Ctrl-C it lets the running hops finish, and exits with 0. " +
			"A second signal ends it at once.",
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
		return serve(cmd.Context(), r, listener, int(*jobs), slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil)))
	})
}

// serve answers requests and runs tasks until ctx ends or the listener fails.
// The API stays up until the last hop has been recorded.
func serve(ctx context.Context, r *relay.Relay, listener net.Listener, jobs int, log *slog.Logger) error {
	serving, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	server := &http.Server{Handler: r, ReadHeaderTimeout: time.Minute}
	defer server.Close()
	go func() { stop(server.Serve(listener)) }()
	context.AfterFunc(ctx, func() {
		signal.Reset(os.Interrupt, syscall.SIGTERM)
		log.Info("stopping once the running hops have finished; a second signal stops at once")
	})

	if jobs > 0 {
		r.Work(serving, jobs, func(t relay.Task, err error) {
			if err != nil {
				log.Error("could not run", "task", t.ID, "error", err)
				return
			}
			log.Info(string(t.Status), "task", t.ID, "hops", t.Hops, "reason", t.Reason)
		})
	}
	<-serving.Done()
	if ctx.Err() == nil {
		return context.Cause(serving)
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), requestGrace)
	defer cancel()
	_ = server.Shutdown(grace) // A request that takes longer is cut off by Close.
	return nil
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
			_, err = fmt.Fprintln(cmd.Root().OutOrStdout(), token) // This secret is what was asked for.
		}
		return err
	})
}
