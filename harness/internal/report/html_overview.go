package report

import (
	"slices"

	"example.com/baton/harness/internal/judge/rules"
	"example.com/baton/harness/result"
)

// overview is what the HTML page knows before a case is opened.
type overview struct {
	Headline   string        `json:"headline"`
	Green      bool          `json:"green"`
	Seconds    float64       `json:"seconds"`
	Remarks    [][2]string   `json:"remarks"`
	Cases      []listedCase  `json:"cases"`
	ChunkSize  int           `json:"chunkSize"`
	Boundaries []*boundary   `json:"boundaries"`
	Waivers    []*waiverView `json:"waivers"`
	Groups     []groupView   `json:"groups"`
	Causes     []causeView   `json:"causes"`
	Verdicts   []string      `json:"verdicts"` // the columns of the grid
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
	// Blamed names the agents that broke those rules.
	Blamed []string `json:"blamed"`
	// Words holds what else a search finds the case by.
	Words []string `json:"words"`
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
}

type groupView struct {
	result.Group
	Rate string `json:"rate"`
}

type waiverView struct {
	Rule   string `json:"rule"`
	Reason string `json:"reason"`
	Count  int    `json:"count"`
	First  string `json:"first"` // a case in which it applied
}

func overviewOf(r *result.Report) overview {
	o := overview{
		Headline: tallyOf(r.Cases).String(), Green: allPassed(r), Seconds: r.Seconds, Remarks: remarks(r),
		Verdicts:  verdictColumns(),
		ChunkSize: chunkSize, Boundaries: boundaries(r.Cases), Waivers: waiverViews(r.Cases),
		Groups: each(r.Groups, func(g result.Group) groupView { return groupView{g, rate(g)} }),
	}
	indexes := map[string]int{}
	for i, c := range r.Cases {
		indexes[c.ID] = i
		o.Cases = append(o.Cases, listedCase{
			ID: c.ID, Scenario: c.Scenario, Status: c.Status, Verdict: c.Verdict, Scripted: c.Scripted,
			Contract: c.Contract, Path: c.Path, Labels: c.Labels, Rules: brokenRules(c),
			Verdicts: verdictCounts(c), Words: searchWords(c),
			Blamed: distinct(each(unwaived(c), func(f result.Finding) string { return f.Agent })),
		})
	}
	o.Causes = causeViews(causesOf(r.Cases), indexes)
	return o
}

// verdictColumns names every verdict, with those that pass first.
func verdictColumns() []string {
	var passing, failing []string
	for _, verdict := range rules.Verdicts() {
		if verdict.Passes {
			passing = append(passing, verdict.Name)
		} else {
			failing = append(failing, verdict.Name)
		}
	}
	return append(passing, failing...)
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

// searchWords returns who is to blame for a case and why, and the ids that its agents used.
func searchWords(c *result.Result) []string {
	words := []string{cut(c.Error, maxLine)}
	for _, f := range unwaived(c) {
		words = append(words, f.Agent, cut(f.Value, maxLine), cut(f.Message, maxLine))
		for _, d := range f.Diff[:min(len(f.Diff), maxDifferences)] {
			words = append(words, d.Path)
		}
	}
	for _, s := range c.Sources {
		words = append(words, cut(s.ID, maxLine))
	}
	return distinct(words)
}

func waiverViews(cases []*result.Result) (all []*waiverView) {
	seen := map[[2]string]*waiverView{}
	for _, c := range cases {
		for _, f := range c.Findings {
			if f.Waived == "" {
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
