package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/baton/harness/result"
	"example.com/baton/internal/naming"
)

// Notes returns what is worth reading about a case even if it passed: the goldens that it wrote,
// its waived and known findings, and how its repeats went. It is empty for most cases.
func Notes(r *result.Result) string {
	var b block
	b.notes(r)
	return b.String()
}

func (b *block) notes(r *result.Result) {
	for _, update := range r.Updated {
		b.add(changeOf(update), update.File)
		b.differences(update.Diff)
	}
	for _, f := range r.Findings {
		switch {
		case f.Known && r.Status == result.Known: // In a case that fails, they would bury what is new.
			b.add("known", f.Message+aside(f.Rule))
		case f.Waived != "" && !f.Known:
			b.add("waived", f.Message+aside(f.Rule, f.String())+"\nbecause "+f.Waived)
		}
	}
	if r.Repeat != nil && r.Repeat.Runs+r.Repeat.Spared > 1 {
		b.add("repeat", repeatLine(r.Repeat))
	}
	if known := r.Baseline; known != nil && known.Change != "" {
		b.add("baseline", fmt.Sprintf("%d of %d had passed; %s", known.Passes, known.Runs, known.Change))
	}
}

// changeOf says in one word what happened to a golden or a recording.
func changeOf(update result.Update) string {
	switch {
	case update.Created:
		return "created"
	case update.Removed:
		return "removed"
	}
	return "updated"
}

func repeatLine(r *result.Repeat) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%d of %d passed (%.0f%%)", r.Passes, r.Runs, 100*float64(r.Passes)/float64(max(r.Runs, 1)))
	for i, chance := range r.PassK {
		if k := i + 1; k == len(r.PassK) || k == 2 || k == 5 {
			fmt.Fprintf(&text, ", pass^%d %.2f", k, chance)
		}
	}
	if r.Flaky {
		text.WriteString(", flaky")
	}
	if len(r.Verdicts) > 0 {
		text.WriteString("; " + counted(r.Verdicts))
	}
	if r.Spared > 0 {
		fmt.Fprintf(&text, "; %s could not have changed the outcome", naming.Counted(r.Spared, "further run"))
	}
	return text.String()
}

// Spent gives "3 live calls, with 120 tokens in and 30 out; 2 answers reused", for the sum of some runs.
func Spent(runs ...*result.Spending) string {
	s := &result.Spending{}
	for _, run := range runs {
		s = addSpending(s, run)
	}
	line := naming.Counted(s.Calls, "live call")
	if s.InputTokens > 0 {
		estimated := ""
		if s.Estimated {
			estimated = "an estimated "
		}
		line += fmt.Sprintf(", with %s%d tokens in and %d out", estimated, s.InputTokens, s.OutputTokens)
	}
	if s.Reused > 0 {
		line += "; " + naming.Counted(s.Reused, "answer") + " reused"
	}
	return line
}

// counted gives "2 asked, 1 invented".
func counted(counts map[string]int) string {
	return strings.Join(each(slices.Sorted(maps.Keys(counts)), func(word string) string {
		return fmt.Sprintf("%d %s", counts[word], word)
	}), ", ")
}
