package scenario

import (
	"errors"
	"iter"
	"slices"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/internal/value"
)

// A probeType plans the cases that test a receiver on one kind of change to the handoff, the records or
// the stubs.
type probeType struct {
	name   string // as the key probes lists it
	always bool   // it runs without being listed
	inApps bool   // it needs no handoff object, and so can apply to an app
	needs  string // what a scenario must have to give a case, if not every one does
	plan   func(planning) []*Case
}

// probeTypes lists the probes, in the order of their cases.
var probeTypes = []*probeType{
	&removalProbe, &unapprovedProbe, &twiceProbe, &overlapProbe, &staleProbe, &versionProbe,
	&failingWriteProbe, &lostResponseProbe, &factsProbe, &answerProbe,
}

// planning is a scenario whose probes are being planned.
type planning struct {
	*Scenario
	loader *Loader
}

// newCase returns a case that runs the receiver alone, or else the app that holds it, under a probe.
func (p planning) newCase(kind Kind, path string, probe *Probe) *Case {
	receiver, runs := p.loader.Project.Agents[p.Under.To.Text], RunsReceiver
	if receiver.App != nil {
		runs = RunsApp
	}
	c := p.Scenario.newCase(kind, path, runs, receiver.Program())
	c.Probe = probe
	return c
}

// casesIn returns the cases that the probe gives a scenario, whether or not its contract lists the probe.
func (t *probeType) casesIn(l *Loader, sc *Scenario) []*Case {
	if sc.Under == nil || sc.ExpectsNoHandoff() || l.Project.Watched(sc.Under) != nil && !t.inApps {
		return nil
	}
	return distinct(t.plan(planning{sc, l}))
}

// distinct keeps the first of the cases that share an id.
func distinct(cases []*Case) (kept []*Case) {
	for _, c := range cases {
		if !slices.ContainsFunc(kept, func(earlier *Case) bool { return earlier.ID == c.ID }) {
			kept = append(kept, c)
		}
	}
	return kept
}

// probeCases plans the default probes, and those that the scenario's contract lists.
func probeCases(l *Loader, sc *Scenario) (cases []*Case) {
	for _, t := range probeTypes {
		if t.always || sc.Under.HasProbe(t.name) {
			cases = append(cases, t.casesIn(l, sc)...)
		}
	}
	return cases
}

// ProbeNames lists the probes that a contract may list.
func ProbeNames() (names []string) {
	for _, t := range probeTypes {
		if !t.always {
			names = append(names, t.name)
		}
	}
	return names
}

// Probes yields each probe that a contract may list and that applies to a planned scenario with this handoff, with its
// cases. One does not apply if it edits something that the handoff lacks, such as a version.
func (l *Loader) Probes(sc *Scenario, handoff any) iter.Seq2[string, []*Case] {
	findsNothing := func(c *Case) bool {
		if c.Probe.Edit == nil {
			return false
		}
		_, did := c.Probe.Edit(handoff)
		return did.FoundNothing
	}
	return func(yield func(string, []*Case) bool) {
		for _, t := range probeTypes {
			cases := t.casesIn(l, sc)
			if !t.always && cases != nil && !slices.ContainsFunc(cases, findsNothing) && !yield(t.name, cases) {
				return
			}
		}
	}
}

// checkProbes refuses a probe that does not exist, or that cannot apply to the app that holds the contract's agents.
func checkProbes(p *project.Project, c *project.Contract) error {
	var errs []error
	for _, listed := range c.Probes {
		i := slices.IndexFunc(probeTypes, func(t *probeType) bool { return t.name == listed.Text && !t.always })
		if i < 0 {
			errs = append(errs, listed.Unknown("probe", ProbeNames()))
		} else if p.Watched(c) != nil && !probeTypes[i].inApps {
			const problem = "a watched app has no handoff object, so the probe %s does not apply"
			errs = append(errs, listed.Pos.Errorf(problem, listed).
				WithFix("remove it; an app may have twice, stale, failing-write and lost-response"))
		}
	}
	return errors.Join(errs...)
}

// checkProbesRun refuses a listed probe to which none of its contract's scenarios gives a case. The
// contract would seem to be tested for something that it is not.
func checkProbesRun(l *Loader, scenarios []*Scenario) error {
	byContract := map[*project.Contract][]*Scenario{}
	for _, sc := range scenarios {
		byContract[sc.Under] = append(byContract[sc.Under], sc)
	}
	var errs []error
	for _, name := range project.Names(l.Project.Contracts) {
		c := l.Project.Contracts[name]
		for _, t := range probeTypes {
			givesCase := func(sc *Scenario) bool { return t.casesIn(l, sc) != nil }
			listed := slices.IndexFunc(c.Probes, func(probe value.Name) bool { return probe.Text == t.name })
			if listed >= 0 && byContract[c] != nil && !slices.ContainsFunc(byContract[c], givesCase) {
				const problem = "the probe %s has no case in any scenario of %s"
				errs = append(errs, c.Probes[listed].Pos.Errorf(problem, t.name, name).
					WithFix("it needs a scenario with %s", t.needs))
			}
		}
	}
	return errors.Join(errs...)
}
