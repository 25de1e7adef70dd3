package author

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"

	"example.com/baton/harness/internal/author/yaml"
	"example.com/baton/harness/internal/baseline"
	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/config/scenario"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// Baseline brings a project's baseline up to date with its last run.
func Baseline(config, reason string) (notes Notes, err error) {
	suite, err := open(config)
	if err != nil {
		return nil, err
	}
	defer suite.Close()
	outcomes, err := suite.Failures.LastRun()
	if err != nil {
		return nil, value.Usage("the last run cannot be read: %v", err).WithFix("run `baton test` again")
	}
	before := baselineText(suite.Baseline)
	// A project that only verifies others has no scenarios to list.
	if scenarios, err := scenario.IDs(suite.Project); err == nil {
		notes = suite.Baseline.DropGone(scenarios, outcomes)
	}
	accepted, err := suite.Baseline.Accept(outcomes, reason)
	if err != nil {
		return nil, err
	}
	notes = append(notes, accepted...)
	after := baselineText(suite.Baseline)
	if after == before {
		return append(notes, [2]string{"kept", "the last `baton test` gives the baseline nothing to add or drop"}), nil
	}
	path := suite.Project.Abs(project.BaselineFile)
	old, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = createFile(path, []byte(after))
	} else if err == nil {
		err = RewriteFile(path, old, []byte(after))
	}
	if err != nil {
		return nil, err
	}
	notes.Add("wrote", "%s, with %s", project.BaselineFile, naming.Counted(len(suite.Baseline), "case"))
	return notes, nil
}

// baselineText gives each finding one line, for the reviewer.
func baselineText(known baseline.Baseline) string {
	var text strings.Builder
	text.WriteString("# Failures that are accepted for now. `baton baseline` writes this file.\n")
	fmt.Fprintf(&text, "version: %d\nknown:\n", baseline.Version)
	for _, id := range project.Names(known) {
		e := known[id]
		fmt.Fprintf(&text, "  %s:\n    reason: %s\n", yaml.Flow(id), yaml.Flow(e.Reason))
		fmt.Fprintf(&text, "    passes: %d\n    runs: %d\n", e.Passes, e.Runs)
		if e.Recordings != "" {
			fmt.Fprintf(&text, "    recordings: %s\n", strconv.Quote(e.Recordings))
		}
		text.WriteString("    findings:\n")
		for _, f := range e.Findings {
			text.WriteString("      - {rule: " + f.Rule)
			for _, key := range [][2]string{{"agent", f.Agent}, {"operation", f.Operation}, {"field", f.Field}} {
				if key[1] != "" {
					text.WriteString(", " + key[0] + ": " + yaml.Flow(key[1]))
				}
			}
			text.WriteString("}\n")
		}
	}
	return text.String()
}
