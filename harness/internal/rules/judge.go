package rules

import (
	"example.com/baton/internal/event"
	"example.com/baton/internal/value"
)

// Outcome is the judgement of one case.
type Outcome struct {
	Findings []event.Finding
	Verdict  string // only for a removal case
	Sources  []event.Source
}

// Judge applies every rule to a case.
func Judge(*Case) Outcome { panic("rules: not written") }

// Record returns a case's handoff and writes as its golden holds them.
func Record(*Case) (handoff any, writes []Write) { panic("rules: not written") }

// Compare lists how a case's handoff and writes differ from a golden.
func Compare(*Case, *Golden) (handoff, writes []value.Difference) { panic("rules: not written") }

// Redactor hides the secrets of a case.
func Redactor(c *Case) *value.Redactor { return value.NewRedactor(c.World.Tokens...) }

// Names lists the rules.
func Names() []string { panic("rules: not written") }

// VerdictNames lists the verdicts.
func VerdictNames() []string { panic("rules: not written") }
