package trace

import (
	"errors"

	"example.com/baton/harness/source"
)

// ErrCaseOver refuses a model request that comes when its case has all the evidence that it needs. It is no [Miss].
var ErrCaseOver = errors.New("the case is over")

// Miss is a model request that neither a script nor a recording could answer.
type Miss struct {
	Agent string
	Cause MissCause
	// Pos is the script or the recording, if there is one.
	source.Pos
	// Problem is the sentence that the agent got in place of an answer.
	Problem string
}

// MissCause says why a model request had no answer.
type MissCause int

// The causes of a [Miss].
const (
	NoRecording    MissCause = iota + 1 // the case has neither a recording nor a script
	ScriptUsedUp                        // the agent made more calls than its script has turns
	UnfitArguments                      // a scripted call does not fit the schema of the tool on offer
	ToolNotOffered                      // a scripted call names none of the tools on offer
	BrokenHistory                       // the request has a tool call with no result, or the reverse
)

// OutsideCall is a request that was meant for neither a mock nor a model, and that the proxy refused.
type OutsideCall struct {
	Agent string
	// Target is HOST:PORT. The path and the query are left out, since they may hold a secret.
	Target string
	// Harmless is set for a request that a framework makes by itself and does without. It says what that is.
	Harmless string
}

// Unused is something that a case staged for its agents, and that they never came to.
type Unused struct {
	Kind UnusedKind
	// Pos is where it is written.
	source.Pos
	// Agent is the agent that it was meant for, and Op is a stub's operation.
	Agent, Op string
	// Used is how many turns of a script or a recording were used, out of Total.
	Used, Total int
}

// UnusedKind says what an [Unused] is.
type UnusedKind int

// The kinds of [Unused].
const (
	UnusedScript    UnusedKind = iota + 1 // turns of a scripted model
	UnusedRecording                       // recorded model calls
	UnusedStub                            // one of the scenario's stubs
	UnusedFault                           // the fault that a probe put in front of a write
	UnusedEvent                           // something that was to happen to a workflow's task
)
