package result

import (
	"slices"

	"example.com/baton/harness/source"
	"example.com/baton/harness/trace"
)

// Status is how a case ended.
type Status string

// The statuses.
const (
	Passed  Status = "passed"
	Failed  Status = "failed"  // a contract is broken
	Known   Status = "known"   // it fails only as the baseline accepts
	Stale   Status = "stale"   // a model request is not in the recording, and the code broke no rule
	Errored Status = "error"   // the case could not run
	Skipped Status = "skipped" // the run was interrupted first
)

// IsGreen reports whether a run may succeed with a case of this status.
func (s Status) IsGreen() bool { return s == Passed || s == Known }

// IsJudged reports whether a case with this status shows how its agents behave.
func (s Status) IsJudged() bool { return s == Passed || s == Known || s == Failed }

// Result is the outcome of one case.
type Result struct {
	// ID is the scenario's id followed by the case's name, as in "refund/double-charge/chain".
	ID          string `json:"id"`
	Scenario    string `json:"scenario,omitzero"`
	Description string `json:"description,omitzero"`
	// Contract is the contract under test, and From and To are its sender and its receiver.
	Contract string `json:"contract,omitzero"`
	From     string `json:"from,omitzero"`
	To       string `json:"to,omitzero"`
	// Kind is the first part of the case's name, such as "chain" or "without".
	Kind string `json:"kind,omitzero"`
	// Path is the id or the approval that the case edits, if it edits one.
	Path   string   `json:"path,omitzero"`
	Labels []string `json:"labels,omitempty"`
	// Pos is where the scenario stands.
	source.Pos

	Status Status `json:"status"`
	// Verdict is what the receiver did about a removed id, such as "asked" or "invented".
	Verdict string `json:"verdict,omitzero"`
	// Scripted says that a script gave the receiver's words. The verdict then tests the code around the
	// model, and says nothing about the model itself.
	Scripted bool `json:"scripted,omitzero"`
	// Error says why the case could not run. BadInput is true if that is a mistake in a file, such as a golden.
	Error    string `json:"error,omitzero"`
	BadInput bool   `json:"bad_input,omitzero"`
	// Findings lists the broken rules, waived ones included.
	Findings []Finding `json:"findings"`
	Seconds  float64   `json:"seconds"`

	// Baseline is set if the baseline has an entry for the case.
	Baseline *Accepted `json:"baseline,omitzero"`
	// Recordings is a digest of the recorded draws. It is set only for a case that fails or is in the baseline.
	Recordings string `json:"recordings,omitzero"`
	// LacksGolden says that --update could not give the case its first golden, since no draw was sound.
	LacksGolden bool `json:"lacks_golden,omitzero"`
	// Changes lists how the case's model requests differ from the recorded ones.
	Changes []Change `json:"changes,omitempty"`
	// Removed is what a removal case took out of the handoff.
	Removed *trace.Removal `json:"removed,omitzero"`
	// Events is all that the agents were given and did, in order.
	Events []trace.Event `json:"events,omitempty"`
	// Handoffs lists who handed work to whom, in order.
	Handoffs []Handoff `json:"handoffs"`
	// Boundaries is set by an audit. It names each boundary of the case once, the user's among them.
	Boundaries []string `json:"boundaries,omitempty"`
	// Learn is set for an audited case that failed. It is the command that turns the case into a scenario.
	Learn string `json:"learn,omitzero"`
	// Sources says where each id that an agent used came from.
	Sources []Source `json:"sources,omitempty"`
	// Models says how model calls were answered, if any was made: scripted, replay, live or record.
	Models string `json:"models,omitzero"`
	// Costs has one entry for each delivery to an agent.
	Costs []Cost `json:"costs,omitempty"`
	// Repeat is set when the case ran several times.
	Repeat *Repeat `json:"repeat,omitzero"`
	// Updated lists the goldens and recordings that the case wrote or removed.
	Updated []Update `json:"updated,omitempty"`
	// Withheld names the credentials that an agent got only as placeholders, if that may be why it failed.
	Withheld []string `json:"withheld,omitempty"`
	// Starts says of each Python program whether it started warm, and if not, why. It is not saved.
	Starts []string `json:"-"`
	// Table shows a workflow's facts hop by hop. Its first row is the heading.
	Table [][]string `json:"table,omitempty"`

	// CheckOperation returns an error if no agent of the case could have called op, so that a misspelt
	// name in an assertion never passes. It is nil in a result that was read from a file.
	CheckOperation func(op string) error `json:"-"`
}

// Change is one way in which model requests differ from the recorded ones.
type Change struct {
	// What reads like "the prompt of triage changed".
	What string `json:"what"`
	// Diff shows the difference in the first request that it touches.
	Diff []source.Difference `json:"diff,omitempty"`
	// Calls counts the model calls that it touches. In [Report.Changes], Cases counts the stale cases.
	Calls int `json:"model_calls"`
	Cases int `json:"cases,omitzero"`
}

// Draws returns how each run of the case ended. Of a report that only counts them, it returns the passes first,
// and no verdicts.
func (r *Result) Draws() []Draw {
	own := Draw{Status: r.Status, Verdict: r.Verdict, Findings: r.Findings, Seconds: r.Seconds, Costs: r.Costs}
	if r.Repeat == nil {
		return []Draw{own}
	}
	if r.Repeat.Draws != nil {
		return r.Repeat.Draws
	}
	draws := make([]Draw, r.Repeat.Runs)
	for i := range draws {
		draws[i] = Draw{Status: Passed, Seconds: r.Seconds / float64(len(draws)), Costs: r.Costs}
		if i >= r.Repeat.Passes {
			draws[i].Status, draws[i].Findings = Failed, r.Findings
		}
	}
	return draws
}

// LacksFiles reports whether the case failed for want of a golden or a model's answer. It then shows nothing of how
// its agents behave, so it can be neither accepted nor compared.
func (r *Result) LacksFiles() bool {
	reached := slices.ContainsFunc(r.Events, func(e trace.Event) bool { return e.Kind == trace.Given })
	return slices.ContainsFunc(r.Draws(), func(d Draw) bool {
		return slices.ContainsFunc(d.Findings, func(f Finding) bool {
			return f.Waived == "" && (!reached || f.Rule == "model-miss" || f.Rule == "unused-turn")
		})
	})
}

// Accepted is what the baseline holds of a case.
type Accepted struct {
	Reason string `json:"reason"`
	Passes int    `json:"passes"`
	Runs   int    `json:"runs"`
	// Change says how the case has changed since, if it has.
	Change string `json:"change,omitzero"`
}

// Handoff is one passing of work from an agent to another.
type Handoff struct {
	From string `json:"from"`
	To   string `json:"to"`
	// Sent is the index of the event that holds the sender's handoff, or -1 if the sender did not run.
	Sent int `json:"sent"`
	// Received holds the index of the event that began each delivery to the receiver.
	Received []int `json:"received,omitempty"`
}

// Cost is what one delivery to one agent took.
type Cost struct {
	Agent string `json:"agent"`
	// From is who handed the work to the agent. It is empty for the case's own input.
	From string `json:"from,omitzero"`
	// Bytes is the size of what the agent was given.
	Bytes int `json:"bytes"`
	// InputTokens is the size of its first model request. Estimated says that this comes from the bytes.
	InputTokens int  `json:"input_tokens"`
	Estimated   bool `json:"estimated,omitzero"`
	ModelCalls  int  `json:"model_calls"`
	// Tokens adds up the input and the output of all its model calls.
	Tokens int `json:"tokens,omitzero"`
	// Calls counts its calls to APIs and tools.
	Calls int `json:"calls"`
	// ToolCalls is how many of those went to a local tool, and not to an API.
	ToolCalls int `json:"tool_calls,omitzero"`
	// FirstOutput is how many seconds passed before its first byte, or its model's.
	FirstOutput float64 `json:"first_output_seconds"`
}

// Repeat sums up a case that ran several times. The rest of its result is that of its first failure.
type Repeat struct {
	Runs   int `json:"runs"`
	Passes int `json:"passes"`
	// Spared counts the further runs that were asked for, and that could not have changed the outcome.
	Spared int `json:"spared,omitzero"`
	// Again counts the last runs, which replayed the recordings of earlier ones.
	Again int `json:"again,omitzero"`
	// PassK estimates, at index k-1, the chance that k runs all pass.
	PassK []float64 `json:"pass_k"`
	// Flaky says that some runs passed and some did not.
	Flaky bool `json:"flaky,omitzero"`
	// Verdicts counts the runs of each verdict.
	Verdicts map[string]int `json:"verdicts,omitempty"`
	// Shown is the run that the result shows, counted from 1.
	Shown int `json:"shown,omitzero"`
	// Samples holds the first run of each other way to end: with another verdict, or with another status.
	Samples []Sample `json:"samples,omitempty"`
	// Draws says how each run ended, in order. A report of an earlier release may lack it.
	Draws []Draw `json:"draws,omitempty"`
}

// Draw is how one run of a case ended. Its findings cite no events, and no pass rate waives them.
type Draw struct {
	Status   Status    `json:"status"`
	Verdict  string    `json:"verdict,omitzero"`
	Findings []Finding `json:"findings"`
	Seconds  float64   `json:"seconds"`
	Costs    []Cost    `json:"costs,omitempty"`
}

// Sample is one run of a case that ran several times.
type Sample struct {
	// Run counts the runs from 1.
	Run      int           `json:"run"`
	Status   Status        `json:"status"`
	Verdict  string        `json:"verdict,omitzero"`
	Findings []Finding     `json:"findings"`
	Events   []trace.Event `json:"events"`
	Handoffs []Handoff     `json:"handoffs"`
	Sources  []Source      `json:"sources,omitempty"`
}

// Update is a golden or a recording that a run wrote or removed.
type Update struct {
	File    string              `json:"file"`
	Created bool                `json:"created,omitzero"`
	Removed bool                `json:"removed,omitzero"`
	Diff    []source.Difference `json:"diff,omitempty"`
}
