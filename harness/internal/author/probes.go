package author

import (
	"slices"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/config/scenario"
	"example.com/baton/harness/internal/judge/snapshot"
	"example.com/baton/harness/internal/run/engine"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// unlistedProbes returns the names of the probes that a contract may list, and does not.
func unlistedProbes(c *project.Contract) []string {
	return slices.DeleteFunc(scenario.ProbeNames(), func(name string) bool {
		return slices.ContainsFunc(c.Probes, func(listed value.Name) bool { return listed.Text == name })
	})
}

// probeCases returns the cases that a probe would give a scenario with this handoff. It returns none if
// the probe edits something that the handoff lacks, such as a version.
func probeCases(suite *engine.Suite, sc *scenario.Scenario, probe string, handoff any) []*scenario.Case {
	cases := suite.ProbeCases(sc, probe)
	for _, c := range cases {
		if c.Probe.Edit == nil {
			continue
		}
		if _, did := c.Probe.Edit(handoff); did.FoundNothing {
			return nil
		}
	}
	return cases
}

// tryProbes runs each probe that applies and that the contract does not list, against the golden that the
// scenario would get. It returns the probes that the receiver passes, and a note for each that it fails.
func tryProbes(r runner, golden *snapshot.Snapshot) (passed []string, notes Notes, err error) {
	for _, probe := range unlistedProbes(r.contract()) {
		var cases []*scenario.Case
		for _, c := range probeCases(r.suite, r.scenario, probe, golden.Handoff) {
			c.Golden = golden
			times := 1
			if c.Probe.Kind == trace.DeliverAtOnce {
				times = sampleRuns // A race may go well by chance.
			}
			cases = append(cases, slices.Repeat([]*scenario.Case{c}, times)...)
		}
		if len(cases) == 0 {
			continue
		}
		if reason := firstFailure(r.try(cases...)); reason != "" {
			notes.add("fails", "%s fails the probe %s, which is left out: %s", r.contract().To, probe, reason)
		} else {
			passed = append(passed, probe)
		}
	}
	return passed, notes, r.ctx.Err()
}

// firstFailure says why the first trial that did not pass failed, or returns "" if all passed.
func firstFailure(trials []trial) string {
	for _, t := range trials {
		if t.Error != "" {
			return t.Error
		}
		// A difference from the golden usually follows from a broken rule, which says more.
		if failures := slices.Concat(t.failures("golden"), t.failures()); len(failures) > 0 {
			return findingText(failures[0])
		}
	}
	return ""
}
