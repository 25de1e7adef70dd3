package baseline

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/result"
	"example.com/baton/internal/value"
)

// Outcome is how a case last ended. It has an entry if that is a failure which can be accepted.
type Outcome struct {
	Status result.Status
	Entry  *Entry
}

// OutcomeOf returns the outcome of a case, and whether it matters to the baseline.
func OutcomeOf(r *result.Result) (outcome Outcome, matters bool) {
	outcome.Status = r.Status
	if r.Status == result.Passed {
		return outcome, r.Baseline != nil
	}
	entry := EntryOf(r)
	if r.Status.IsJudged() && !r.LacksFiles() && r.Changes == nil && len(entry.Findings) > 0 {
		outcome.Entry = entry
	}
	return outcome, true
}

// Accept brings the baseline up to date with the outcomes of a run. It returns a label and a text for each change, and
// for each case that it cannot accept. Only a new case needs a reason. One that got worse takes it if there is one.
func (b Baseline) Accept(outcomes map[string]Outcome, reason string) (notes [][2]string, err error) {
	for _, id := range project.Names(outcomes) {
		old, now := b[id], outcomes[id].Entry
		switch status := outcomes[id].Status; {
		case status == result.Passed && old != nil:
			delete(b, id)
			notes = append(notes, [2]string{"dropped", id + " passes"})
		case status == result.Passed:
		case now == nil:
			notes = append(notes, [2]string{"left", fmt.Sprintf("%s: %s", id, whyNotAccepted(status))})
		case old == nil && value.Blank(reason):
			return nil, value.Usage("%s is not in the baseline yet, so it needs a reason", id).
				WithFix("add --reason 'why this is accepted for now'")
		case old == nil:
			now.Reason, b[id] = reason, now
			notes = append(notes, [2]string{"added", id + describe(now, now.Findings)})
		default:
			if label := b.renew(id, now, reason); label != "" {
				notes = append(notes, [2]string{label, id + describe(now, old.lacks(now.Findings))})
			}
		}
	}
	return notes, nil
}

// DropGone removes the entries and the outcomes of the cases that belong to none of these scenarios, and returns a
// note for each entry. Those of a verified project stay, since its scenarios are elsewhere.
func (b Baseline) DropGone(scenarios []string, outcomes map[string]Outcome) (notes [][2]string) {
	isGone := func(id string) bool {
		first, _, _ := strings.Cut(id, "/")
		isOwner := func(scenario string) bool { return strings.HasPrefix(id, scenario+"/") }
		return !strings.Contains(first, ":") && !slices.ContainsFunc(scenarios, isOwner)
	}
	maps.DeleteFunc(outcomes, func(id string, _ Outcome) bool { return isGone(id) })
	for _, id := range project.Names(b) {
		if isGone(id) {
			delete(b, id)
			notes = append(notes, [2]string{"dropped", id + " has no scenario"})
		}
	}
	return notes
}

// renew replaces the entry of a known case, and says in a word what changed. It returns "" if nothing did.
func (b Baseline) renew(id string, now *Entry, reason string) (label string) {
	old := b[id]
	gotWorse := len(old.lacks(now.Findings)) > 0 || b.isWorse(old, now)
	now.Reason = old.Reason
	if gotWorse && !value.Blank(reason) {
		now.Reason = reason
	}
	switch isLive := now.Recordings == "" && old.Recordings != ""; {
	case isLive && !gotWorse:
		return "" // CI replays the recordings, so their entry stands.
	case isLive:
		now.Findings = append(now.Findings, now.lacks(old.Findings)...)
	case now.rate() == old.rate() && now.Recordings == old.Recordings && slices.Equal(now.Findings, old.Findings):
		return ""
	}
	b[id] = now
	if gotWorse {
		return "worse"
	}
	return "renewed"
}

func describe(e *Entry, faults []Fault) string {
	lines := []string{fmt.Sprintf(": %s passed", e.rate())}
	for _, fault := range faults {
		lines = append(lines, fault.String())
	}
	return strings.Join(lines, "\n  ")
}

func whyNotAccepted(status result.Status) string {
	if status == result.Failed {
		return "it lacks a golden or a recording, so run `baton test --record-changed --update` first"
	}
	return fmt.Sprintf("its status is %s, and only a case that was judged can be known", status)
}
