package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/baton/harness/result"
	"example.com/baton/internal/naming"
)

var statuses = []result.Status{
	result.Passed, result.Known, result.Failed, result.Stale, result.Errored, result.Skipped,
}

// tally counts cases by how they ended.
type tally map[result.Status]int

func tallyOf(cases []*result.Result) tally {
	t := tally{}
	for _, c := range cases {
		t[c.Status]++
	}
	return t
}

func (t tally) green() int { return t[result.Passed] + t[result.Known] }

// allPassed reports whether the run ended by itself, had cases, and each passed or is known. A shard may have
// none, since the merge of all shards counts them.
func allPassed(r *result.Report) bool {
	hasCases := len(r.Cases) > 0 || r.Shard != nil
	return !r.Interrupted && hasCases && tallyOf(r.Cases).green() == len(r.Cases)
}

// isOnlyStale reports whether the run ended by itself, has a stale case, and passed all others.
func isOnlyStale(r *result.Report) bool {
	t := tallyOf(r.Cases)
	return !r.Interrupted && t[result.Stale] > 0 && t[result.Stale]+t.green() == len(r.Cases)
}

const notJudged = "not judged"

// erroredName returns what every format calls the status "error" in the run that these cases are of.
func erroredName(cases ...*result.Result) string {
	if slices.ContainsFunc(cases, isAudited) {
		return notJudged
	}
	return "could not run"
}

func headline(cases []*result.Result) string { return tallyOf(cases).inWords(erroredName(cases...)) }

// inWords gives "12 passed, 1 failed". errored is the name of that status.
func (t tally) inWords(errored string) string {
	if len(t) == 0 {
		return "no case ran"
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%d passed", t[result.Passed])
	for _, status := range statuses[1:] {
		switch n := t[status]; {
		case n == 0:
		case status == result.Errored:
			fmt.Fprintf(&text, ", %d %s", n, errored)
		default:
			fmt.Fprintf(&text, ", %d %s", n, status)
		}
	}
	return text.String()
}

var modeMeanings = map[string]string{
	"scripted": "scripted (the scenarios gave the model's turns)",
	"replay":   "replay (this tests the code around a recorded model, not today's model)",
	"record":   "record (live, and saved)",
}

// verdictsOf counts the runs of a case by their verdict.
func verdictsOf(c *result.Result) map[string]int {
	switch {
	case c.Repeat != nil && len(c.Repeat.Verdicts) > 0:
		return c.Repeat.Verdicts
	case c.Verdict != "":
		return map[string]int{c.Verdict: 1}
	}
	return nil
}

// remarks returns what a reader must know to weigh a run's result, as labels and texts.
func remarks(r *result.Report) (all [][2]string) {
	add := func(applies bool, label, text string) {
		if applies {
			all = append(all, [2]string{label, text})
		}
	}
	verdicts, broken, waived, flaky := map[string]int{}, map[string]int{}, 0, 0
	fewest, most, hasRepeats := math.MaxInt, 0, false
	for _, c := range r.Cases {
		if c.Status == result.Stale {
			continue
		}
		draws := c.Draws()
		hasRepeats = hasRepeats || c.Repeat != nil
		fewest, most = min(fewest, len(draws)), max(most, len(draws))
		for _, draw := range draws {
			for _, rule := range brokenRules(&result.Result{Findings: draw.Findings}) {
				broken[rule]++
			}
		}
		for verdict, runs := range verdictsOf(c) {
			verdicts[verdict+scriptedMark(c)] += runs
		}
		for _, f := range c.Findings {
			if f.Waived != "" && !f.Known {
				waived++
			}
		}
		if c.Repeat != nil && c.Repeat.Flaky {
			flaky++
		}
	}
	modes := each(strings.Split(r.Models, ", "), func(mode string) string { return cmp.Or(modeMeanings[mode], mode) })
	add(len(verdicts) > 0, "verdicts", counted(verdicts))
	add(slices.ContainsFunc(r.Cases, func(c *result.Result) bool { return c.Scripted }), "note",
		"a scripted verdict tests the code around the model; run with --live to test the model")
	add(len(broken) > 0 && r.Groups == nil, "broken", counted(broken))
	add(r.Models != "", "models", strings.Join(modes, ", ")+aside(r.Model))
	add(hasRepeats, "draws", drawsLine(fewest, most))
	add(!hasRepeats && most > 0 && r.Models != "" && r.Models != "scripted", "draws",
		"1 for each case; a model varies, so record several with --repeat")
	if r.Spent != nil {
		add(true, "spent", Spent(r.Spent))
	}
	add(waived > 0, "waived", naming.Counted(waived, "finding"))
	add(flaky > 0, "flaky", naming.Counted(flaky, "case"))
	if s := r.Shard; s != nil {
		add(true, "shard", fmt.Sprintf("%d/%d, with %d of the %d cases", s.Index, s.Count, len(r.Cases), s.Total))
	}
	add(r.Interrupted, "stopped", "the run was interrupted")
	for _, warning := range r.Warnings {
		add(true, "warning", warning)
	}
	return all
}

// drawsLine says how many runs stand behind each verdict, and so behind the counts of verdicts and rules.
func drawsLine(fewest, most int) string {
	if fewest == most {
		return fmt.Sprintf("%d for each case", most)
	}
	return fmt.Sprintf("%d to %d for each case", fewest, most)
}

func (b *block) remarks(r *result.Report) {
	for _, remark := range remarks(r) {
		b.add(remark[0], remark[1])
	}
}
