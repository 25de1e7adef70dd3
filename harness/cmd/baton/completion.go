package main

import (
	"regexp"
	"slices"

	"github.com/spf13/cobra"

	"example.com/baton/harness/internal/config/scenario"
	"example.com/baton/harness/internal/run/engine"
)

// addCompletion adds `baton completion`, and teaches the shell the project's case ids and labels.
func addCompletion(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	root.InitDefaultHelpCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "completion":
			cmd.Example = "  source <(baton completion bash)"
			for _, shell := range cmd.Commands() {
				shell.Example = "  baton completion " + shell.Name() + " > baton." + shell.Name()
			}
		case "help":
			cmd.Example = "  baton help test"
		}
		// A command that lacks the flag gives an error, and needs no completion for it.
		_ = cmd.RegisterFlagCompletionFunc("focus", fromCases(focusPattern))
		_ = cmd.RegisterFlagCompletionFunc("label-filter", fromCases((*scenario.Case).Labels))
	}
}

func focusPattern(c *scenario.Case) []string { return []string{regexp.QuoteMeta(c.ID)} }

// fromCases completes a flag with the words of each case, each word once.
func fromCases(words func(*scenario.Case) []string) cobra.CompletionFunc {
	return func(cmd *cobra.Command, _ []string, _ string) (all []string, _ cobra.ShellCompDirective) {
		config, _ := cmd.Flags().GetString("config")
		suite, err := engine.Load(engine.Options{Config: config, PlanOnly: true})
		if err != nil {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		defer suite.Close()
		for _, c := range suite.Cases {
			all = append(all, words(c)...)
		}
		slices.Sort(all)
		return slices.Compact(all), cobra.ShellCompDirectiveNoFileComp
	}
}
