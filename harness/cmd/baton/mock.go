package main

import (
	"cmp"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/config/scenario"
	"example.com/baton/harness/internal/report"
	"example.com/baton/harness/internal/run/listen"
	"example.com/baton/internal/secrets"
	"example.com/baton/internal/value"
	"example.com/baton/mocks"
)

// journalPath is where `baton mock` shows its latest calls.
const journalPath = "/_baton/journal"

type mockOptions struct {
	config, data, host string
	port               uint16
	journal            uint32
	describe           bool
}

func mockCommand() *cobra.Command {
	var options mockOptions
	cmd := &cobra.Command{
		Use:   "mock SPEC",
		Short: "Serve one API description as a stateful mock",
		Long: `Serves an OpenAPI or Swagger description until it is interrupted, and prints its URL.
SPEC is a file, or the name of an API in baton.yaml, whose corrections then apply.
Any credential of the described kind is accepted.`,
		Example: `  baton mock openapi/billing.yaml --port 8080 --data records.yaml
  baton mock billing --data scenarios/fixtures/accounts.yaml
  baton mock billing --describe`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			api, err := options.load(args[0])
			if err != nil {
				return err
			}
			if options.describe {
				fmt.Fprint(cmd.OutOrStdout(), api.Describe())
				warn(cmd, api.Warnings(), nil)
				return nil
			}
			seed, err := options.seed(api, args[0])
			if err != nil {
				return err
			}
			return options.serve(cmd, api, seed)
		},
	}
	flags := cmd.Flags()
	flags.Uint16Var(&options.port, "port", 0, "listen on port `N` (default: any free one)")
	flags.StringVar(&options.host, "host", "127.0.0.1", "listen on this `ADDRESS`; the mock has no access control")
	flags.StringVar(&options.data, "data", "",
		"start with the records in `FILE`, a YAML or JSON map from collection path to records")
	flags.Uint32Var(&options.journal, "journal", 200, "keep the last `N` calls at "+journalPath)
	flags.BoolVar(&options.describe, "describe", false, "show what is inferred from the description, and serve nothing")
	flags.StringVar(&options.config, "config", "",
		"look for the API's name in this project `FILE` (default: the nearest baton.yaml)")
	return cmd
}

// load reads spec as a file if it is one or looks like one, and else as the name of a project's API.
func (o mockOptions) load(spec string) (*mocks.API, error) {
	info, err := os.Stat(spec)
	isFile := err == nil && !info.IsDir()
	looksLikeFile := filepath.Ext(spec) != "" || filepath.Base(spec) != spec
	if o.config == "" && (isFile || looksLikeFile) {
		return mocks.Load(spec, mocks.Config{})
	}
	p, err := project.Load(o.config)
	if err != nil {
		return nil, fmt.Errorf("%s is no file, and no project names it: %w", spec, err)
	}
	if p.APIs[spec] == nil {
		return nil, value.Name{Text: spec}.Unknown("API", project.Names(p.APIs))
	}
	return scenario.LoadAPI(p, p.APIs[spec])
}

// seed reads the data file. A scenario's fixture, which has the paths under the API's name, serves too.
func (o mockOptions) seed(api *mocks.API, name string) (*mocks.Seed, error) {
	if o.data == "" {
		return api.Seed(nil)
	}
	file, err := value.Read(o.data, o.data)
	if err != nil {
		return nil, err
	}
	return scenario.SeedAPI(api, cmp.Or(file.Get(name), file))
}

func (o mockOptions) serve(cmd *cobra.Command, api *mocks.API, seed *mocks.Seed) error {
	mock := seed.New(mocks.Options{Journal: int(o.journal)})
	hide, err := redactorOf(o.config)
	if err != nil {
		return err
	}
	cmd.SetErr(hide.Writer(cmd.ErrOrStderr()))
	listener, err := net.Listen("tcp", net.JoinHostPort(o.host, strconv.Itoa(int(o.port))))
	if err != nil {
		return err
	}
	origin := "http://" + listener.Addr().String()
	fmt.Fprintln(cmd.OutOrStdout(), origin+api.Description().BasePath)
	fmt.Fprintf(cmd.ErrOrStderr(), "MCP tools are at %s, and the latest calls at %s\n",
		origin+mocks.MCPPath, origin+journalPath)
	known := api.Warnings()
	warn(cmd, known, nil)

	if err := listen.Serve(cmd.Context(), listener, withJournal(mock, hide)); err != nil {
		return err
	}
	warn(cmd, api.Warnings(), known)
	return cmd.Context().Err()
}

func withJournal(mock *mocks.Mock, hide *secrets.Redactor) http.Handler {
	api := mock.Handler(mocks.Caller{})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != journalPath {
			api.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = hide.Writer(w).Write(value.JSON(mock.Journal())) // A caller that has gone needs no answer.
	})
}

func warn(cmd *cobra.Command, warnings, shown []string) {
	for _, warning := range warnings {
		if !slices.Contains(shown, warning) {
			fmt.Fprintln(cmd.ErrOrStderr(), "warning:", report.Lines(warning))
		}
	}
}
