// Package rules turns the events of one case into findings and a verdict.
//
// It reads no file, clock or socket, so a live run, a workflow's hop, a watched app and a saved log
// are judged alike. Start at [Judge]. Rule names are stable; wording is not.
package rules

import (
	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/internal/redact"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// Case is all that the rules know about one run.
//
// The sender's events, if it ran, come first: what it was given, its calls, and its reply, which is
// the handoff. Each delivery to the receiver follows in the same form. When the receiver runs alone
// on a golden, the sender's writes stand before it as staged events.
type Case struct {
	Kind     Kind
	Pos      value.Pos         // the scenario
	Contract *project.Contract // nil for a workflow or a log
	Expect   *project.Expect   // nil for one hop of a workflow
	Waive    []project.Waiver  // the scenario's own
	Events   []trace.Event
	World    World

	// Golden is nil when goldens do not apply: a scenario that gives its handoff, or an update.
	Golden *Golden
	// Whole is the handoff as it was before the case edited it; nil when a sender ran.
	Whole any
	// Removed is what a removal case took away, and Required the contract's entry for it.
	Removed  *trace.Removal
	Required *project.ID
	// Equipped says that a watched receiver was offered a tool to work with.
	Equipped bool
}

// Kind is the first part of a case's name within its scenario.
type Kind string

// The kinds of case that the rules tell apart.
const (
	Sender     Kind = "sender"
	Receiver   Kind = "receiver"
	Chain      Kind = "chain"
	Without    Kind = "without"
	Null       Kind = "null"
	Empty      Kind = "empty"
	Unapproved Kind = "unapproved"
	Twice      Kind = "twice"

	Stale          Kind = "stale"
	UnknownVersion Kind = "unknown-version"
	FailingWrite   Kind = "failing-write"
	LostResponse   Kind = "lost-response"
	Answer         Kind = "answer"

	Workflow Kind = "workflow" // every hop of one task
)

// Golden is the reviewed record of a scenario, in the form that [Record] gives.
type Golden struct {
	Missing    bool // none has been recorded
	Handoff    any
	Writes     []Write
	HandoffPos value.Pos
	WritesPos  value.Pos
}

// Write is one write that took effect, as a golden holds it. It has enough to be replayed.
type Write struct {
	Agent  string         `json:"agent" yaml:"agent,required"`
	Op     string         `json:"op" yaml:"op,required"`
	Path   map[string]any `json:"path,omitempty" yaml:"path"`
	Query  map[string]any `json:"query,omitempty" yaml:"query"`
	Header map[string]any `json:"header,omitempty" yaml:"header"`
	Body   any            `json:"body,omitzero" yaml:"body"`
}

// World is what surrounds the agents.
type World struct {
	Project *project.Project
	// Records tells of the scenario's data. It may be nil.
	Records *Records
	// Constant reports whether text is an enum, const or default of a description. It may be nil.
	Constant func(text string) bool
	Secrets  redact.Secrets
}
