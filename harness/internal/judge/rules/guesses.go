package rules

import (
	"fmt"
	"slices"
	"strings"

	"example.com/baton/harness/trace"
)

// These rules may be broken only because a local tool was taken for a write, or its result for a failure.
var restOnGuesses = []string{"expectation", "false-claim", "golden", "repeated-action", "wrong-record"}

// settleGuesses returns what a finding wants, followed by the settings that would correct Baton's guesses
// about the local tools among its events.
func settleGuesses(e *evidence, rule string, found finding) string {
	if len(e.Project.Apps) == 0 || !slices.Contains(restOnGuesses, rule) {
		return found.wanted
	}
	var parts []string
	if found.wanted != "" {
		parts = append(parts, found.wanted)
	}
	for _, at := range found.events {
		if at < 0 || e.trace.Events[at].Call == nil {
			continue
		}
		for _, setting := range settingsFor(e.trace.Events[at].Call) {
			if !slices.Contains(parts, setting) {
				parts = append(parts, setting)
			}
		}
	}
	return strings.Join(parts, "; ")
}

func settingsFor(c *trace.Call) (settings []string) {
	if c.MayOnlyRead {
		settings = append(settings, fmt.Sprintf("if %s changes nothing, list it under the app's reads", c.Op))
	}
	if c.API == "" && c.Fault != "" {
		settings = append(settings, "if that result is no failure, describe it under the app's successes")
	}
	return settings
}
