// Package result holds what a run ended in: a [Report], with one [Result] for each case.
//
// These types are the JSON report, field for field, and every other report format is made from them.
// No secret stands in them.
package result

import "slices"

// ReportVersion is the version of the JSON report's format.
const ReportVersion = 1

// Report is the outcome of a run.
type Report struct {
	Version int `json:"version"`
	// Command runs a case again, once its quoted pattern is added. It is empty if nothing can.
	Command string `json:"command,omitzero"`
	// Dir is the project's folder, relative to the root of its repository.
	Dir string `json:"dir,omitzero"`
	// Models says how model calls were answered, if any was made: scripted, replay, live or record.
	Models string `json:"models,omitzero"`
	// Model is what --model asked for.
	Model string `json:"model,omitzero"`
	// Spent is set when the run could call the real models.
	Spent *Spending `json:"spent,omitzero"`
	// Shard is set when the run was one machine's part of the cases.
	Shard *Shard `json:"shard,omitzero"`
	// Interrupted says that the run was stopped before every case had run.
	Interrupted bool      `json:"interrupted,omitzero"`
	Seconds     float64   `json:"seconds"`
	Warnings    []string  `json:"warnings,omitempty"`
	Cases       []*Result `json:"cases"`
	// Changes names each change that made a case stale once, with the most frequent first.
	Changes []Change `json:"changes,omitempty"`
	// Groups is set by an audit. It sums up the failures, with the most frequent first.
	Groups []Group `json:"groups,omitempty"`
}

// Spending is what a run asked of the model providers.
type Spending struct {
	// Calls counts the requests that reached a provider, and Reused those that got the answer of an earlier one.
	Calls  int `json:"calls"`
	Reused int `json:"reused"`
	// The tokens are those of the conversations among Calls. Estimated says that a provider gave no count for one.
	InputTokens  int  `json:"input_tokens"`
	OutputTokens int  `json:"output_tokens"`
	Estimated    bool `json:"estimated,omitzero"`
}

// Group is the audited cases that break one rule at one boundary.
type Group struct {
	Boundary string `json:"boundary"`
	Rule     string `json:"rule"`
	// Failed is how many cases break the rule there, and Of is how many judged cases have that boundary.
	Failed int `json:"failed"`
	Of     int `json:"of"`
	// Examples holds the ids of the first few.
	Examples []string `json:"examples"`
}

// Boundary names the handoffs from one agent to another.
func Boundary(from, to string) string { return from + " → " + to }

// Shard is one machine's part of a run.
type Shard struct {
	Index int    `json:"index"` // counted from 1
	Count int    `json:"count"`
	Total int    `json:"total"` // the cases of all shards together
	Plan  string `json:"plan"`  // a digest of all shards' case ids, scenario files and goldens
}

// ChangesIn names each change that made some of the cases stale once, with the most frequent first.
func ChangesIn(cases []*Result) (changes []Change) {
	index := map[string]int{}
	for _, c := range cases {
		if c.Status != Stale {
			continue
		}
		for _, change := range c.Changes {
			if _, isKnown := index[change.What]; !isKnown {
				index[change.What] = len(changes)
				changes = append(changes, Change{What: change.What, Diff: change.Diff})
			}
			changes[index[change.What]].Cases++
			changes[index[change.What]].Calls += change.Calls
		}
	}
	slices.SortStableFunc(changes, func(a, b Change) int { return b.Cases - a.Cases })
	return changes
}
