// Package baseline holds the failures that a team has accepted for now, so that CI is green until something gets worse.
//
// A known finding is waived, but only in its own case, and only while that case passes as often as it did.
package baseline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/baton/harness/internal/rates"
	"example.com/baton/harness/result"
	"example.com/baton/internal/value"
)

// Baseline holds the entry of each known case, by its id.
type Baseline map[string]*Entry

// Entry is how one case fails.
type Entry struct {
	Reason string `yaml:"reason,required"`
	Passes int    `yaml:"passes,required"`
	Runs   int    `yaml:"runs,required"`
	// Recordings is a digest of the recorded draws that gave this rate. It is empty for a live run.
	Recordings string    `yaml:"recordings"`
	Findings   []Fault   `yaml:"findings,required"`
	Pos        value.Pos `json:"-"`
}

// Fault is what stays the same about a finding from one draw to the next. The value at fault does not.
type Fault struct {
	Rule      string `yaml:"rule,required"`
	Agent     string `yaml:"agent"`
	Operation string `yaml:"operation"`
	Field     string `yaml:"field"`
}

// String gives "invented-id by billing in billing.createRefund at customer_id".
func (f Fault) String() string {
	words := []string{f.Rule}
	for _, part := range [][2]string{{"by", f.Agent}, {"in", f.Operation}, {"at", f.Field}} {
		if part[1] != "" {
			words = append(words, part[:]...)
		}
	}
	return strings.Join(words, " ")
}

func (e *Entry) rate() rates.Rate { return rates.Rate{Passes: e.Passes, Runs: e.Runs} }

// faultsOf gives a difference one fault for each field, so that a known field hides no other.
func faultsOf(f result.Finding) []Fault {
	if len(f.Diff) == 0 {
		return []Fault{{f.Rule, f.Agent, f.Operation, f.Field}}
	}
	faults := make([]Fault, len(f.Diff))
	for i, d := range f.Diff {
		faults[i] = Fault{Rule: f.Rule, Agent: f.Agent, Field: d.Path}
	}
	return faults
}

// EntryOf returns the entry that would accept a judged case, less its reason.
func EntryOf(r *result.Result) *Entry {
	e := &Entry{Recordings: r.Recordings}
	if r.LacksGolden { // Every later run will find that.
		e.Findings = []Fault{{Rule: "golden"}}
	}
	for _, draw := range r.Draws() {
		e.Runs++
		if draw.Status == result.Passed {
			e.Passes++
		}
		for _, f := range draw.Findings {
			if f.Waived == "" || f.Known {
				e.Findings = append(e.Findings, faultsOf(f)...)
			}
		}
	}
	slices.SortFunc(e.Findings, func(a, b Fault) int { return cmp.Compare(a.String(), b.String()) })
	e.Findings = slices.Compact(e.Findings)
	return e
}

// lacks returns the faults that the entry does not hold.
func (e *Entry) lacks(faults []Fault) []Fault {
	return slices.DeleteFunc(slices.Clone(faults), func(f Fault) bool { return slices.Contains(e.Findings, f) })
}

// Excuse waives the known findings of one draw of a case.
func (b Baseline) Excuse(id string, findings []result.Finding) {
	entry := b[id]
	for i, f := range findings {
		if entry != nil && f.Waived == "" && len(entry.lacks(faultsOf(f))) == 0 {
			findings[i].Waived, findings[i].Known = entry.Reason, true
		}
	}
}

// Weigh holds all the draws of a case to its entry, if it has one. A known case fails again if it passes less
// often than it may.
func (b Baseline) Weigh(r *result.Result) {
	entry := b[r.ID]
	if entry == nil || !r.Status.IsJudged() {
		return
	}
	now := EntryOf(r)
	r.Baseline = &result.Accepted{Reason: entry.Reason, Passes: entry.Passes, Runs: entry.Runs}
	switch {
	case r.Status == result.Passed:
		r.Baseline.Change = "it passes now; run `baton baseline` to drop it"
	case r.Status == result.Failed:
		r.Baseline.Change = "it now fails in another way too"
	case b.isWorse(entry, now):
		r.Baseline.Change = fmt.Sprintf("it is worse now, at %s", now.rate())
		r.Status = result.Failed
		for i, f := range r.Findings {
			if f.Known {
				r.Findings[i].Waived, r.Findings[i].Known = "", false
			}
		}
	case r.Models == "live": // A live run may be better by chance.
	case now.Recordings != entry.Recordings:
		r.Baseline.Change = "its recordings are new; run `baton baseline` to hold it to their rate"
	case now.rate().Share() > entry.rate().Share() || len(now.lacks(entry.Findings)) > 0:
		r.Baseline.Change = "it is better now; run `baton baseline` to hold it to that"
	}
}

func (b Baseline) isWorse(accepted, now *Entry) bool {
	if now.Recordings != "" && now.Recordings == accepted.Recordings && now.Runs%accepted.Runs == 0 {
		return now.rate().Share() < accepted.rate().Share() // The same answers leave nothing to chance.
	}
	asLow, _ := rates.Chances(rates.Stratum{A: accepted.rate().Scores(), B: now.rate().Scores()})
	// Every known case is one more chance of a false alarm, so they share the level (Bonferroni).
	return asLow <= rates.Level/float64(len(b))
}
