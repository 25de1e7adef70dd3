package report

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/baton/harness/result"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// maxShown is how many bytes of one value the HTML page holds.
const maxShown = 64 << 10

// caseView is one case as the HTML page draws it. Every JSON value in it is already text, because a
// browser would round an id above 2^53.
type caseView struct {
	Description string           `json:"description"`
	Place       string           `json:"place"`
	Error       string           `json:"error"`
	Rerun       string           `json:"rerun"`
	Learn       string           `json:"learn"`
	Models      string           `json:"models"`
	Removed     *trace.Removal   `json:"removed"`
	Updated     []findingView    `json:"updated"`
	Baseline    *result.Accepted `json:"baseline"`
	Changes     []findingView    `json:"changes"` // of a case that failed all the same
	Table       [][]string       `json:"table"`
	Boundaries  []*boundary      `json:"boundaries"`
	Repeat      *result.Repeat   `json:"repeat"` // without its samples, which are among the runs
	// Runs starts with the run that the result describes. A repeated case adds one for each other way that it ended.
	Runs []runView `json:"runs"`
}

// runView is one run of a case.
type runView struct {
	Number   int             `json:"number"` // counted from 1, or 0 if the report does not say
	Status   result.Status   `json:"status"`
	Verdict  string          `json:"verdict"`
	Summary  string          `json:"summary"`
	Findings []findingView   `json:"findings"`
	Steps    []step          `json:"steps"`
	Sources  []result.Source `json:"sources"`
}

type findingView struct {
	Rule    string      `json:"rule"`
	Message string      `json:"message"`
	Place   string      `json:"place"`
	Value   string      `json:"value"`
	Wanted  string      `json:"wanted"`
	Waived  string      `json:"waived"`
	Known   bool        `json:"known"`
	Steps   []int       `json:"steps"`
	Diff    [][3]string `json:"diff"` // path, golden, now; a side that is absent is empty
}

func viewOf(r *result.Report, c *result.Result) caseView {
	v := caseView{
		Description: c.Description, Place: c.String(), Error: c.Error, Models: c.Models,
		Rerun: safe(rerun(r, c)), Learn: safe(c.Learn), // A terminal would obey a control code that is pasted into it.
		Removed: c.Removed, Table: c.Table, Boundaries: boundaries([]*result.Result{c}),
		Baseline: c.Baseline, Runs: []runView{viewOfRun(c)},
	}
	for _, u := range c.Updated {
		v.Updated = append(v.Updated, findingView{Rule: changeOf(u), Message: u.File, Diff: diffRows(u.Diff)})
	}
	for _, change := range c.Changes {
		if c.Status != result.Stale {
			changed := findingView{Rule: "changed", Message: change.What, Diff: diffRows(change.Diff)}
			v.Changes = append(v.Changes, changed)
		}
	}
	if c.Repeat == nil {
		return v
	}
	figures := *c.Repeat
	figures.Samples = nil
	v.Repeat = &figures
	v.Runs[0].Number = figures.Shown
	if figures.Flaky && c.Status == result.Passed {
		v.Runs[0].Status = result.Failed // It is the first failure, which the pass rate excuses.
	}
	for _, s := range c.Repeat.Samples {
		run := viewOfRun(&result.Result{
			From: c.From, To: c.To, Scripted: c.Scripted, Status: s.Status, Verdict: s.Verdict,
			Findings: s.Findings, Events: s.Events, Handoffs: s.Handoffs, Sources: s.Sources,
			Baseline: cmp.Or(c.Baseline, &result.Accepted{}), // A run may be known where its case is stale.
		})
		run.Number = s.Run
		v.Runs = append(v.Runs, run)
	}
	return v
}

func viewOfRun(c *result.Result) runView {
	v := runView{Status: c.Status, Verdict: c.Verdict, Summary: summary(c), Steps: stepsOf(c), Sources: c.Sources}
	for _, f := range c.Findings {
		v.Findings = append(v.Findings, findingView{
			Rule: f.Rule, Message: f.Message, Place: f.String(), Wanted: f.Wanted, Waived: f.Waived,
			Known: f.Known, Value: f.Value, Steps: f.Events, Diff: diffRows(f.Diff),
		})
	}
	if len(c.Withheld) > 0 {
		v.Findings = append(v.Findings, findingView{Rule: "withheld", Message: withheldNote(c.Withheld)})
	}
	return v
}

func diffRows(diff []value.Difference) (rows [][3]string) {
	for _, d := range diff {
		row := [3]string{d.Path, cutShown(string(value.JSON(d.Want))), cutShown(string(value.JSON(d.Got)))}
		switch d.Change {
		case "added":
			row[1] = ""
		case "removed":
			row[2] = ""
		}
		rows = append(rows, row)
	}
	return rows
}

func cutShown(text string) string {
	if len(text) <= maxShown {
		return text
	}
	start := strings.ToValidUTF8(text[:maxShown], "")
	return fmt.Sprintf("%s\n… %d more bytes are in the JSON report", start, len(text)-maxShown)
}
