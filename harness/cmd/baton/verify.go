package main

import (
	"cmp"
	"context"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/git"
	"example.com/baton/internal/value"
)

func verifyCommand() *cobra.Command {
	var run testRun
	cmd := &cobra.Command{
		Use:   "verify FOLDER|URL[#REF]",
		Short: "Test this project's agents as the receivers of another project's contracts",
		Long: `Runs all the receiver's cases on the other project's scenarios, records and goldens.
Agents are matched by name. None of the other project's commands is run, and none of its files is changed.`,
		Example: "  baton verify ../triage\n  baton verify https://git.example.com/support/triage.git#main",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := run.files.Prepare(); err != nil {
				return err
			}
			scratch, err := os.MkdirTemp("", "baton-verify-")
			if err != nil {
				return err
			}
			defer os.RemoveAll(scratch)
			if run.options.Other, err = openOther(cmd.Context(), args[0], scratch); err != nil {
				return err
			}
			defer run.options.Other.Root.Close()
			return run.run(cmd, "baton verify "+value.ShellWord(withoutCredentials(args[0])))
		},
	}
	run.addFlags(cmd)
	cmd.Flags().Lookup("update").Hidden = true
	return cmd
}

// openOther opens the project in a folder, or else fetches it from a git repository into scratch.
func openOther(ctx context.Context, source, scratch string) (*project.Other, error) {
	dir := source
	address := source
	if info, err := os.Stat(source); err != nil || !info.IsDir() {
		var ref string
		address, ref, _ = strings.Cut(source, "#")
		if address, err = repositoryAt(address); err != nil {
			return nil, err
		}
		if err := git.Fetch(ctx, address, ref, scratch); err != nil {
			return nil, err
		}
		dir = scratch
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, value.Usage("%v", err)
	}
	if dir != scratch {
		address = dir
	}
	return &project.Other{Name: projectName(address), Root: root}, nil
}

// repositoryAt returns an address that git understands from any folder.
func repositoryAt(address string) (string, error) {
	if info, err := os.Stat(address); err == nil && info.IsDir() {
		return filepath.Abs(address)
	}
	if !strings.Contains(address, ":") {
		return "", value.Usage("%q is neither a folder nor a git URL", address).
			WithFix("give the folder that holds the other project's baton.yaml")
	}
	return address, nil
}

// projectName returns the last part of a path or a URL, so that a clone and its origin have the same name.
func projectName(address string) string {
	address = strings.TrimSuffix(strings.TrimRight(address, `/\`), ".git")
	last := address[strings.LastIndexAny(address, `/\:@`)+1:]
	return cmp.Or(strings.Trim(url.QueryEscape(last), "."), "other")
}

// withoutCredentials takes the user and the password out of a web address, since either may be a token.
func withoutCredentials(source string) string {
	address, err := url.Parse(source)
	if err != nil || address.User == nil || !strings.HasPrefix(address.Scheme, "http") {
		return source
	}
	address.User = nil
	return address.String()
}
