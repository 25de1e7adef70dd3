package report

import (
	"slices"

	"example.com/baton/harness/internal/judge/rules"
	"example.com/baton/harness/result"
	"example.com/baton/internal/naming"
)

// overview is what the HTML page knows before a case is opened.
type overview struct {
	Headline   string          `json:"headline"`
	Green      bool            `json:"green"`
	Seconds    float64         `json:"seconds"`
	Remarks    [][2]string     `json:"remarks"`
	Cases      []listedCase    `json:"cases"`
	ChunkSize  int             `json:"chunkSize"`
	Boundaries []*boundary     `json:"boundaries"`
	Waivers    []*waiverView   `json:"waivers"`
	Groups     []result.Group  `json:"groups"`
	Causes     []causeView     `json:"causes"`
	Verdicts   []rules.Verdict `json:"verdicts"`
	// Settle is the command that records the changed requests of the stale cases.
	Settle string `json:"settle"`
	// Errored is what the run calls a case whose status is "error".
	Errored string `json:"errored"`
}

type listedCase struct {
	ID       string        `json:"id"`
	Scenario string        `json:"scenario"`
	Status   result.Status `json:"status"`
	Verdict  string        `json:"verdict,omitzero"`
	Scripted bool          `json:"scripted,omitzero"`
	Contract string        `json:"contract,omitzero"`
	Path     string        `json:"path,omitzero"`
	Labels   []string      `json:"labels"`
	Rules    []string      `json:"rules"` // broken and not waived
	// Verdicts counts the case's runs, with one entry for each verdict.
	Verdicts []verdictCount `json:"verdicts"`
	// Parties names its agents or its boundaries, even where it has no events.
	Parties []string `json:"parties"`
	// Faults holds the boundary and the rule of each finding of an audit.
	Faults [][2]string `json:"faults"`
	Runs   int         `json:"runs,omitzero"`
	Passes int         `json:"passes"`
	Flaky  bool        `json:"flaky,omitzero"`
	Reason string      `json:"reason,omitzero"` // why the baseline accepts a known case
}

type verdictCount struct {
	Name string `json:"name"`
	Runs int    `json:"runs"`
	// Failed says that these runs are why the case did not pass.
	Failed bool `json:"failed,omitzero"`
}

type causeView struct {
	Title    string        `json:"title"`
	Examples string        `json:"examples"`
	Rules    []string      `json:"rules"`
	Status   result.Status `json:"status"`
	Cases    []int         `json:"cases"` // indexes into the overview's cases
	Further  []causeView   `json:"further"`
	Diff     [][3]string   `json:"diff"`
}

type waiverView struct {
	Rule   string `json:"rule"`
	Reason string `json:"reason"`
	Count  int    `json:"count"`
	First  string `json:"first"` // a case in which it applied
}

func overviewOf(r *result.Report) overview {
	o := overview{
		Headline: headline(r.Cases), Green: allPassed(r), Seconds: r.Seconds, Remarks: remarks(r),
		ChunkSize: chunkSize, Boundaries: boundaries(r.Cases), Waivers: waiverViews(r.Cases), Groups: r.Groups,
		Cases: each(r.Cases, listingOf), Errored: erroredName(r.Cases...), Settle: safe(settleLine(r.Command)),
		Verdicts: rules.Verdicts(),
	}
	indexes := map[string]int{}
	for i, c := range r.Cases {
		indexes[c.ID] = i
	}
	o.Causes = causeViews(causesOf(r.Cases), indexes)
	for _, change := range r.Changes {
		o.Causes = append(o.Causes, causeView{
			Title: change.What, Examples: naming.Counted(change.Calls, "model call"), Status: result.Stale,
			Cases: each(touchedBy(change, r.Cases), func(id string) int { return indexes[id] }),
			Diff:  diffRows(change.Diff),
		})
	}
	return o
}

func listingOf(c *result.Result) listedCase {
	listed := listedCase{
		ID: c.ID, Scenario: c.Scenario, Status: c.Status, Verdict: c.Verdict, Scripted: c.Scripted,
		Contract: c.Contract, Path: c.Path, Labels: c.Labels, Rules: brokenRules(c), Verdicts: verdictCounts(c),
		Parties: append([]string{c.From, c.To}, c.Boundaries...),
	}
	switch c.Status {
	case result.Stale:
		listed.Rules = nil // Its findings only show the changes.
	case result.Known:
		listed.Reason = c.Baseline.Reason
	}
	for _, f := range unwaived(c) {
		if f.Boundary != "" {
			listed.Faults = append(listed.Faults, [2]string{f.Boundary, f.Rule})
		}
	}
	if c.Repeat != nil {
		listed.Runs, listed.Passes, listed.Flaky = c.Repeat.Runs, c.Repeat.Passes, c.Repeat.Flaky
	}
	return listed
}

func causeViews(all []*cause, indexes map[string]int) []causeView {
	return each(all, func(c *cause) causeView {
		return causeView{
			Title: cut(c.title, maxLine), Examples: c.examples(), Rules: c.rules, Status: c.status,
			Cases: each(c.cases, func(id string) int { return indexes[id] }), Further: causeViews(c.further, indexes),
		}
	})
}

func verdictCounts(c *result.Result) (counts []verdictCount) {
	runs := verdictsOf(c)
	for _, verdict := range rules.Verdicts() {
		if runs[verdict.Name] == 0 {
			continue
		}
		failed := verdict.Name == c.Verdict || otherRunsFailed(c.Repeat, verdict)
		counts = append(counts, verdictCount{verdict.Name, runs[verdict.Name], failed && c.Status != result.Passed})
	}
	return counts
}

// otherRunsFailed reports whether a run with this verdict failed. Where no sample says, the verdict itself does.
func otherRunsFailed(repeat *result.Repeat, verdict rules.Verdict) bool {
	if len(repeat.Samples) == 0 {
		return !verdict.Passes
	}
	return slices.ContainsFunc(repeat.Samples, func(s result.Sample) bool {
		return s.Verdict == verdict.Name && s.Status != result.Passed
	})
}

func waiverViews(cases []*result.Result) (all []*waiverView) {
	seen := map[[2]string]*waiverView{}
	for _, c := range cases {
		for _, f := range c.Findings {
			if f.Waived == "" || f.Known {
				continue
			}
			key := [2]string{f.Rule, f.Waived}
			if seen[key] == nil {
				seen[key] = &waiverView{Rule: f.Rule, Reason: f.Waived, First: c.ID}
				all = append(all, seen[key])
			}
			seen[key].Count++
		}
	}
	return all
}
