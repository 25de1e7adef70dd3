package scenario

import (
	"errors"
	"slices"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/internal/value"
)

// A probeType plans the cases that test a receiver on one kind of change to the handoff, the records or
// the stubs.
type probeType struct {
	name   string // as the key probes lists it
	always bool   // it runs without being listed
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

// newCase returns a case that runs the receiver alone, under a probe.
func (p planning) newCase(kind Kind, path string, probe *Probe) *Case {
	c := p.Scenario.newCase(kind, path, RunsReceiver, p.loader.Project.Agents[p.Under.To.Text])
	c.Probe = probe
	return c
}

func (t *probeType) isListedIn(c *project.Contract) bool {
	return slices.ContainsFunc(c.Probes, func(name value.Name) bool { return name.Text == t.name })
}

// probeCases plans the default probes, and those that the scenario's contract lists.
func probeCases(l *Loader, sc *Scenario) (cases []*Case) {
	for _, t := range probeTypes {
		if t.always || t.isListedIn(sc.Under) {
			cases = append(cases, t.plan(planning{sc, l})...)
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

// ProbeCases returns the cases that a probe gives a planned scenario, whether or not its contract lists
// the probe. It returns none where the probe cannot apply.
func (l *Loader) ProbeCases(sc *Scenario, name string) []*Case {
	i := slices.IndexFunc(probeTypes, func(t *probeType) bool { return t.name == name })
	if i < 0 || sc.Under == nil || sc.ExpectsNoHandoff() {
		return nil
	}
	if l.Project.Watched(sc.Under) != nil {
		return appProbeCases(l, sc, probeTypes[i])
	}
	return probeTypes[i].plan(planning{sc, l})
}

func checkProbeNames(c *project.Contract) error {
	var errs []error
	for _, listed := range c.Probes {
		if !slices.Contains(ProbeNames(), listed.Text) {
			errs = append(errs, listed.Unknown("probe", ProbeNames()))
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
			givesCase := func(sc *Scenario) bool { return len(l.ProbeCases(sc, t.name)) > 0 }
			if t.isListedIn(c) && byContract[c] != nil && !slices.ContainsFunc(byContract[c], givesCase) {
				const problem = "the probe %s has no case in any scenario of %s"
				errs = append(errs, c.Probes[0].Pos.Errorf(problem, t.name, name).
					WithFix("it needs a scenario with %s", t.needs))
			}
		}
	}
	return errors.Join(errs...)
}
