package engine

import (
	"slices"

	"example.com/baton/harness/internal/config/scenario"
	"example.com/baton/harness/internal/judge/rules"
	"example.com/baton/harness/result"
)

// A goldenUse is what a run does with its scenario's goldens.
type goldenUse int

const (
	comparesGoldens goldenUse = iota
	recordsGoldens
	// awaitsChoice is for one of several draws under --update, until [recordBestDraw] has chosen among them.
	awaitsChoice
)

func firstUseOfGoldens(s *Suite, c *scenario.Case, d draw) goldenUse {
	switch {
	case !s.options.Update || !c.Records:
		return comparesGoldens
	case d.of == 1:
		return recordsGoldens
	}
	return awaitsChoice
}

func (r *run) isCompared() bool { return r.goldenUse == comparesGoldens }

// recordBestDraw records the goldens from the first draw that passed, or else from the first whose findings are all
// known. It then holds the others to those goldens, as every replay will.
func recordBestDraw(runs []*run) {
	best := slices.IndexFunc(runs, func(r *run) bool { return r.result.Status == result.Passed })
	if best < 0 {
		best = slices.IndexFunc(runs, func(r *run) bool { return r.result.Status == result.Known })
	}
	if best < 0 {
		return
	}
	judgeAgain := func(r *run, use goldenUse) {
		seconds := r.result.Seconds
		r.goldenUse = use
		r.judge()
		r.result.Seconds = seconds
	}
	judgeAgain(runs[best], recordsGoldens)
	for _, r := range runs {
		if r.goldenUse == awaitsChoice {
			judgeAgain(r, comparesGoldens)
		}
	}
}

// lacksGolden reports whether a handoff of the run has never been recorded.
func lacksGolden(r *run, e *evidence) bool {
	return slices.ContainsFunc(e.goldens, func(folder goldenFolder) bool {
		g, err := r.suite.Goldens.Snapshot(folder.name)
		return err == nil && g.Missing
	})
}

// recordGoldens writes the goldens of a run that has broken no rule, and returns the files that it wrote.
func recordGoldens(r *run, e *evidence, judgement *rules.Judgement) (all []result.Update, err error) {
	for _, folder := range e.goldens {
		taken, comparer := judgement.Snapshot(folder.handoff)
		updates, err := r.suite.Goldens.Record(folder.name, taken, comparer)
		all = append(all, updates...)
		if err != nil {
			return all, err
		}
		if comparer.OwnUUIDs(taken) != nil {
			r.attempt.withUUIDs = append(r.attempt.withUUIDs, recordedGolden{folder.name, taken, comparer})
		}
	}
	if e.route == nil {
		return all, nil
	}
	updates, err := r.suite.Goldens.RecordRoute(r.scenario.ID, e.route)
	return append(all, updates...), err
}
