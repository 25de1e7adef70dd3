package main

import (
	"strings"

	"github.com/spf13/cobra"

	"example.com/baton/harness/internal/author"
)

func initCommand() *cobra.Command {
	var (
		language string
		have     author.Existing
	)
	cmd := &cobra.Command{
		Use:   "init [DIR]",
		Short: "Start a project",
		Long: `Writes a small project that passes at once. Given your own agents and descriptions, it writes
a baton.yaml for those instead, which "baton learn" completes. It never overwrites a file.`,
		Example: `  baton init
  baton init demo --lang typescript
  baton init --api shop.yaml --agent 'python3 support.py' --agent 'python3 credits.py'`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir := "."
			if len(args) > 0 {
				dir = args[0]
			}
			if len(have.APIs)+len(have.Agents)+len(have.URLEnvs)+len(have.TokenEnvs) > 0 {
				return show(cmd)(author.Adopt(dir, have))
			}
			return show(cmd)(author.Starter(dir, language))
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&language, "lang", "",
		"the sample agents' `LANGUAGE`: "+strings.Join(author.Languages(), ", ")+
			" (default: the first that is installed)")
	flags.StringArrayVar(&have.Agents, "agent", nil,
		"one of your agents, as `[NAME=]COMMAND`; give the sender, then the receiver")
	flags.StringArrayVar(&have.APIs, "api", nil, "an OpenAPI description to mock, as `[NAME=]FILE`")
	flags.StringArrayVar(&have.URLEnvs, "url-env", nil,
		"the `VARIABLE` from which the agents take an API's URL, in the order of --api (default: NAME_URL)")
	flags.StringArrayVar(&have.TokenEnvs, "token-env", nil,
		"the `VARIABLE` from which they take its token (default: NAME_TOKEN)")
	cmd.MarkFlagsMutuallyExclusive("lang", "agent")
	languages := cobra.FixedCompletions(author.Languages(), cobra.ShellCompDirectiveNoFileComp)
	_ = cmd.RegisterFlagCompletionFunc("lang", languages) // It fails only for a flag that does not exist.
	return cmd
}
