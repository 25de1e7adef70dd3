package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/baton/harness/internal/author/starter"
)

// ownProjectFlags describe what the user already has. With none of them, init writes the sample project.
var ownProjectFlags = []string{"app", "http", "body", "agent", "api", "url-env", "token-env"}

func initCommand() *cobra.Command {
	var (
		language, body string
		have           starter.Existing
	)
	cmd := &cobra.Command{
		Use:   "init [DIR]",
		Short: "Start a project",
		Long: `Writes a small project that passes at once. Given your own app, or agents and descriptions, it writes
a baton.yaml for those instead, which "baton learn" completes. It never overwrites a file.`,
		Example: `  baton init
  baton init demo --lang typescript
  baton init --app 'python3 app.py'
  baton init --app 'node server.js' --http /chat --body '{"message": "{{text}}", "thread": "{{session}}"}'
  baton init --api shop.yaml --agent 'python3 support.py' --agent 'python3 credits.py'`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir := "."
			if len(args) > 0 {
				dir = args[0]
			}
			if body != "" {
				have.Body = jsonOrText([]byte(body))
			}
			if slices.ContainsFunc(ownProjectFlags, cmd.Flags().Changed) {
				return show(cmd)(starter.Adopt(dir, have))
			}
			return show(cmd)(starter.Sample(dir, language))
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&language, "lang", "",
		"the sample agents' `LANGUAGE`: "+strings.Join(starter.Languages(), ", ")+
			" (default: the first that is installed)")
	flags.StringVar(&have.App, "app", "", "your program that holds several agents, as `[NAME=]COMMAND`")
	flags.StringVar(&have.HTTP, "http", "", "for an app that serves on $PORT: the `PATH` to POST each turn to")
	flags.StringVar(&body, "body", "", "what to send to the app, as `JSON` in which {{text}} stands for the turn")
	flags.StringArrayVar(&have.Agents, "agent", nil,
		"one of your agents, as `[NAME=]COMMAND`; give the sender, then the receiver")
	flags.StringArrayVar(&have.APIs, "api", nil, "an OpenAPI description to mock, as `[NAME=]FILE`")
	flags.StringArrayVar(&have.URLEnvs, "url-env", nil,
		"the `VARIABLE` from which the agents take an API's URL, in the order of --api (default: NAME_URL)")
	flags.StringArrayVar(&have.TokenEnvs, "token-env", nil,
		"the `VARIABLE` from which they take its token (default: NAME_TOKEN)")
	cmd.MarkFlagsMutuallyExclusive("lang", "agent", "app")
	languages := cobra.FixedCompletions(starter.Languages(), cobra.ShellCompDirectiveNoFileComp)
	_ = cmd.RegisterFlagCompletionFunc("lang", languages) // It fails only for a flag that does not exist.
	return cmd
}
