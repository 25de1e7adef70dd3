//go:build frameworks

package main

import (
	"maps"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestLearnOnFrameworks goes from each bare app under specialists/frameworks to a suite that catches its flaw.
// It needs the frameworks installed. Run it with `make test-frameworks`.
func TestLearnOnFrameworks(t *testing.T) {
	root, err := filepath.Abs(repo)
	if err != nil {
		t.Fatal(err)
	}
	commands := maps.Clone(scriptCommands)
	commands["agrees"] = agrees
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/frameworks",
		RequireExplicitExec: true,
		Cmds:                commands,
		Setup: func(env *testscript.Env) error {
			apps := filepath.Join(root, "specialists", "frameworks")
			env.Setenv("APPS", apps)
			env.Setenv("BILLING", filepath.Join(root, "openapi", "billing.yaml"))
			env.Setenv("INVOICES", filepath.Join(apps, "scenarios", "fixtures", "invoices.yaml"))
			env.Setenv("HOME", filepath.Join(env.WorkDir, ".tmp")) // CrewAI keeps files there.
			return nil
		},
	})
}
