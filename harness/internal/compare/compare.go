// Package compare sets two runs of a suite side by side, and says whether one is worse than chance explains.
package compare

import (
	"cmp"
	"slices"

	"example.com/baton/harness/internal/rates"
	"example.com/baton/harness/result"
)

// Comparison is two runs, A and B, side by side.
type Comparison struct {
	// Boundaries sums up the cases of each pair of agents.
	Boundaries, Cases []*Row
	// LeftOut holds the id of each case that cannot be compared, and why.
	LeftOut [][2]string
	// BrokeDown says that B could not run a case that A has judged, so that B may be worse than its rates show.
	BrokeDown bool
}

// Row is one boundary or one case in both runs.
type Row struct {
	Name   string
	A, B   Side
	Change Change
	// Chance is how likely a difference this large in this direction is, if the two are alike.
	Chance float64
	// MoreRuns is how many further runs of each case, on each side, would settle a change that is [InDoubt].
	MoreRuns int

	pairs []pair
}

// Change is how B stands to A.
type Change string

// The changes.
const (
	Same    Change = "same"
	Worse   Change = "worse"
	Better  Change = "better"
	InDoubt Change = "in doubt" // the rates differ, but chance explains it
)

// Side sums up the draws of one run.
type Side struct {
	rates.Rate
	Verdicts                  map[string]int
	ModelCalls, Calls, Tokens int
	Seconds                   float64
}

// A pair is one case in both runs.
type pair struct {
	scenario string
	a, b     []result.Draw
}

// Runs compares the cases that were judged in both reports.
func Runs(a, b *result.Report) *Comparison {
	c := &Comparison{}
	inB := map[string]*result.Result{}
	for _, second := range b.Cases {
		inB[second.ID] = second
	}
	boundaries := map[string]*Row{}
	for _, first := range a.Cases {
		second := inB[first.ID]
		delete(inB, first.ID)
		if why := cmp.Or(whyLeftOut(first, "A"), whyLeftOut(second, "B")); why != "" {
			c.LeftOut = append(c.LeftOut, [2]string{first.ID, why})
			c.BrokeDown = c.BrokeDown || first.Status.IsJudged() && second != nil && second.Status == result.Errored
			continue
		}
		both := pair{cmp.Or(first.Scenario, first.ID), ownDraws(first), ownDraws(second)}
		c.Cases = append(c.Cases, &Row{Name: first.ID, pairs: []pair{both}})
		name := boundaryOf(first)
		if boundaries[name] == nil {
			boundaries[name] = &Row{Name: name}
			c.Boundaries = append(c.Boundaries, boundaries[name])
		}
		boundaries[name].pairs = append(boundaries[name].pairs, both)
	}
	for _, second := range b.Cases {
		if inB[second.ID] != nil {
			c.LeftOut = append(c.LeftOut, [2]string{second.ID, whyLeftOut(nil, "A")})
		}
	}
	// Every row is one more chance of a false alarm, so they share the level (Bonferroni): half of it goes to the
	// boundaries and half to the cases, and each row's part is split between worse and better.
	for _, rows := range [][]*Row{c.Boundaries, c.Cases} {
		for _, row := range rows {
			row.weigh(rates.Level / 2 / float64(len(rows)) / 2)
		}
	}
	return c
}

// Has reports whether any boundary or case shows this change.
func (c *Comparison) Has(change Change) bool {
	return slices.ContainsFunc(slices.Concat(c.Boundaries, c.Cases), func(r *Row) bool { return r.Change == change })
}

// ownDraws leaves out the runs that replayed a recording once more, since they are no further evidence.
func ownDraws(c *result.Result) []result.Draw {
	draws := c.Draws()
	if c.Repeat == nil || c.Repeat.Again <= 0 {
		return draws
	}
	return draws[:max(len(draws)-c.Repeat.Again, 0)]
}

func whyLeftOut(c *result.Result, side string) string {
	switch {
	case c == nil:
		return "it is not in " + side
	case !c.Status.IsJudged():
		return "its status in " + side + " is " + string(c.Status)
	case c.LacksFiles():
		return "it lacks a golden or a recording in " + side
	}
	return ""
}

// boundaryOf names a case's two agents. A workflow's whole task has none, and goes by its scenario.
func boundaryOf(c *result.Result) string {
	if c.From == "" || c.To == "" {
		return cmp.Or(c.Scenario, "all")
	}
	return result.Boundary(c.From, c.To)
}

// weigh sums up the row's draws, and tests their difference at this one-sided level.
func (r *Row) weigh(level float64) {
	for _, p := range r.pairs {
		r.A.add(p.a)
		r.B.add(p.b)
	}
	asLow, asHigh := rates.Chances(strataOf(r.pairs)...)
	r.Chance = min(asLow, asHigh)
	switch {
	case asLow <= level:
		r.Change = Worse
	case asHigh <= level:
		r.Change = Better
	case r.A.Share() == r.B.Share():
		r.Change = Same
	default:
		r.Change = InDoubt
		lacking := rates.RunsToSettle(r.A.Rate, r.B.Rate, level) - min(r.A.Runs, r.B.Runs)
		r.MoreRuns = max((lacking+len(r.pairs)-1)/len(r.pairs), 1)
	}
}

// strataOf scores each draw of a scenario by how many of its cases passed. Those cases share the model's answers up to
// where they differ, so one bad answer can fail them all, and must count as one piece of evidence.
func strataOf(pairs []pair) []rates.Stratum {
	type key struct {
		scenario string
		a, b     int
	}
	var strata []rates.Stratum
	index := map[key]int{}
	for _, p := range pairs {
		k := key{p.scenario, len(p.a), len(p.b)}
		if _, found := index[k]; !found {
			index[k] = len(strata)
			strata = append(strata, rates.Stratum{A: make([]int, k.a), B: make([]int, k.b)})
		}
		addPasses(strata[index[k]].A, p.a)
		addPasses(strata[index[k]].B, p.b)
	}
	return strata
}

func addPasses(scores []int, draws []result.Draw) {
	for i, d := range draws {
		if d.Status == result.Passed {
			scores[i]++
		}
	}
}

func (s *Side) add(draws []result.Draw) {
	if s.Verdicts == nil {
		s.Verdicts = map[string]int{}
	}
	for _, d := range draws {
		s.Runs++
		s.Seconds += d.Seconds
		if d.Status == result.Passed {
			s.Passes++
		}
		if d.Verdict != "" {
			s.Verdicts[d.Verdict]++
		}
		for _, cost := range d.Costs {
			s.ModelCalls += cost.ModelCalls
			s.Calls += cost.Calls
			s.Tokens += cost.Tokens
		}
	}
}
