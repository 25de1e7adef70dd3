package engine

import (
	"example.com/baton/internal/event"
	"example.com/baton/internal/value"
)

// ReportVersion is the version of the JSON report.
const ReportVersion = 1

// Report is the outcome of a run. As JSON it is the JSON report, and every other format is made from it.
type Report struct {
	Version     int       `json:"version"`
	Command     string    `json:"command,omitzero"` // what reruns a case, once its quoted pattern is added; empty if nothing can
	Dir         string    `json:"dir,omitzero"`     // the project's folder, relative to its repository's root
	Models      string    `json:"models,omitzero"`  // how model calls were answered, if any was made: scripted, replay, live, record
	Shard       *Shard    `json:"shard,omitzero"`
	Interrupted bool      `json:"interrupted,omitzero"`
	Seconds     float64   `json:"seconds"`
	Warnings    []string  `json:"warnings,omitempty"`
	Cases       []*Result `json:"cases"`
}

// Shard is one machine's part of a run.
type Shard struct {
	Index int    `json:"index"` // from 1
	Count int    `json:"count"`
	Total int    `json:"total"` // the cases of all shards together
	Plan  string `json:"plan"`  // a digest of all shards' case ids, scenario files and goldens
}

// Status is how a case ended.
type Status string

// The statuses. Only a run whose cases all passed is green.
const (
	Passed  Status = "passed"
	Failed  Status = "failed"  // a contract is broken
	Errored Status = "error"   // the case could not run
	Skipped Status = "skipped" // the run was interrupted first
)

// Result is the outcome of one case. It holds no secret.
type Result struct {
	ID          string   `json:"id"`
	Scenario    string   `json:"scenario,omitzero"`
	Description string   `json:"description,omitzero"`
	Contract    string   `json:"contract,omitzero"`
	From        string   `json:"from,omitzero"`
	To          string   `json:"to,omitzero"`
	Kind        string   `json:"kind,omitzero"`
	Path        string   `json:"path,omitzero"` // the id or approval that the case edits
	Labels      []string `json:"labels,omitempty"`
	value.Pos

	Status   Status          `json:"status"`
	Verdict  string          `json:"verdict,omitzero"`
	Error    string          `json:"error,omitzero"`
	BadInput bool            `json:"bad_input,omitzero"` // the error is a mistake in a file, such as a golden
	Findings []event.Finding `json:"findings"`
	Seconds  float64         `json:"seconds"`

	Removed *event.Removal `json:"removed,omitzero"`
	Events  []event.Event  `json:"events,omitempty"`
	Sources []event.Source `json:"sources,omitempty"`
	Models  string         `json:"models,omitzero"`
	Costs   []Cost         `json:"costs,omitempty"`
	Repeat  *Repeat        `json:"repeat,omitzero"`
	Updated []Update       `json:"updated,omitempty"`
	Table   [][]string     `json:"table,omitempty"` // a workflow's facts by hop; the first row is the heading

	suite *Suite
}

// CheckOperation returns an error if no agent of the case could have called op.
func (r *Result) CheckOperation(op string) error {
	if r.suite == nil || r.suite.Project.Contracts[r.Contract] == nil {
		return nil
	}
	return r.suite.checkOperations(r.suite.Project.Contracts[r.Contract], []value.Name{{Text: op}})
}

// Cost is what one delivery to one agent took.
type Cost struct {
	Agent       string  `json:"agent"`
	Bytes       int     `json:"bytes"`        // delivered to it
	InputTokens int     `json:"input_tokens"` // of its first model request
	Estimated   bool    `json:"estimated,omitzero"`
	ModelCalls  int     `json:"model_calls"`
	Calls       int     `json:"calls"`
	FirstOutput float64 `json:"first_output_seconds"`
}

// Repeat sums up a case that ran several times. The rest of its result is that of its first failure.
type Repeat struct {
	Runs     int            `json:"runs"`
	Passes   int            `json:"passes"`
	PassK    []float64      `json:"pass_k"` // item k-1 estimates the chance that k runs all pass
	Flaky    bool           `json:"flaky,omitzero"`
	Verdicts map[string]int `json:"verdicts,omitempty"`
}

// Update is a golden file that a run wrote.
type Update struct {
	File    string             `json:"file"`
	Created bool               `json:"created,omitzero"`
	Diff    []value.Difference `json:"diff,omitempty"`
}
