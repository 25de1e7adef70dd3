package learn

import (
	"slices"

	"example.com/baton/harness/internal/author"
	"example.com/baton/harness/internal/config/scenario"
	"example.com/baton/harness/trace"
)

// probing returns an experiment for each probe that applies and that the contract does not list, against the golden
// that the scenario would get from a run. A probe that the receiver passes is added to the contract.
func (l *learner) probing(
	sc *scenario.Scenario, contract *contractDraft, whole author.Trial,
) (experiments []experiment) {
	if len(whole.Failures("golden")) > 0 {
		return nil // The receiver would fail every probe for the same reason.
	}
	for probe, planned := range l.Suite.Probes(sc, whole.Snapshot.Handoff) {
		if sc.Under.HasProbe(probe) {
			continue
		}
		var cases []*scenario.Case
		for _, c := range planned {
			c.Golden = whole.Snapshot
			switch {
			case whole.Draw != nil:
				cases = append(cases, onDraws(c, whole.Draw.Answers)...)
			case c.Probe.Kind == trace.DeliverAtOnce: // A race may go well by chance.
				cases = append(cases, slices.Repeat([]*scenario.Case{c}, sampleRuns)...)
			default:
				cases = append(cases, c)
			}
		}
		conclude := func(trials []author.Trial) {
			reason := firstFailure(trials)
			if reason == "" {
				contract.probes = append(contract.probes, probe)
				return
			}
			l.notes.Add("fails", "%s fails the probe %s, which is left out: %s", contract.to, probe, reason)
			l.discardRecordings(trials)
		}
		experiments = append(experiments, experiment{cases, conclude})
	}
	return experiments
}

func (l *learner) discardRecordings(trials []author.Trial) {
	for _, t := range trials {
		l.Suite.Goldens.Discard(t.Updated)
	}
}

func (l *learner) noteProbes(contract *contractDraft) {
	l.notes.AddList("probes", contract.probes, contract.to+" passes these")
}

// firstFailure says why the first trial that did not pass failed, or returns "" if all passed.
func firstFailure(trials []author.Trial) string {
	for _, t := range trials {
		if t.Error != "" {
			return t.Error
		}
		// A difference from the golden usually follows from a broken rule, which says more.
		if failures := slices.Concat(t.Failures("golden"), t.Failures()); len(failures) > 0 {
			return author.FindingText(failures[0])
		}
	}
	return ""
}
