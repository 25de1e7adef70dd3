package engine

import (
	"errors"
	"slices"

	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/internal/rules"
	"example.com/baton/internal/value"
)

// Case is one planned run of a scenario.
type Case struct {
	ID       string
	Kind     rules.Kind
	Path     string // the id or approval that it edits, if any
	Scenario *Scenario

	agents  []*project.Agent     // those that it runs
	records bool                 // under --update it runs first, and writes the scenario's goldens
	play    func(*session) error // runs and judges it; an error means that it could not run
}

// Name returns the case's id less the scenario's.
func (c *Case) Name() string { return c.ID[len(c.Scenario.ID)+1:] }

// Records reports whether the case writes its scenario's goldens under --update.
func (c *Case) Records() bool { return c.records }

// Pos returns the line that a failure points at.
func (c *Case) Pos() value.Pos { return c.Scenario.Pos }

// Labels returns the scenario's labels, the case's kind and the name of its contract or workflow.
func (c *Case) Labels() []string {
	labels := make([]string, 0, len(c.Scenario.Labels)+2)
	for _, label := range c.Scenario.Labels {
		labels = append(labels, label.Text)
	}
	for _, label := range []string{string(c.Kind), c.Scenario.Contract.Text, c.Scenario.Workflow.Text} {
		if validLabel(label) && !slices.Contains(labels, label) {
			labels = append(labels, label)
		}
	}
	return labels
}

// newCase returns the case KIND or KIND/PATH of a scenario.
func (sc *Scenario) newCase(kind rules.Kind, path string, play func(*session) error, agents ...*project.Agent) *Case {
	id := sc.ID + "/" + string(kind)
	if path != "" {
		id += "/" + path
	}
	return &Case{ID: id, Kind: kind, Path: path, Scenario: sc, agents: agents, play: play}
}

// A planner checks one sort of scenario and returns its cases, or nil and nil for another sort.
type planner func(*Suite, *Scenario) ([]*Case, error)

// plan asks each planner in turn.
func (s *Suite) plan(sc *Scenario) ([]*Case, error) {
	if sc.Contract.Text != "" {
		if sc.contract = s.Project.Contracts[sc.Contract.Text]; sc.contract == nil {
			return nil, sc.Contract.Unknown("contract", project.Names(s.Project.Contracts))
		}
	}
	for _, plan := range []planner{planWorkflow, planApp, planHop} {
		if cases, err := plan(s, sc); cases != nil || err != nil {
			return cases, err
		}
	}
	return nil, sc.Pos.Errorf(`the key "contract" is missing`).WithFix("name a contract, or a workflow")
}

// A probe tests the receiver on an edit of the handoff, the data or the stubs.
type probe struct {
	name   string // as the key probes lists it
	always bool   // it runs unlisted
	needs  string // what a scenario must have to give a case, if not every one does
	// cases may return none. Their play starts with session.handoff and ends with session.judge.
	cases func(sc *Scenario, receiver *project.Agent) ([]*Case, error)
}

func probes() []probe {
	return []probe{
		removalProbe(),
		unapprovedProbe(),
		twiceProbe(),
		staleProbe(),
		versionProbe(),
		failingWriteProbe(),
		lostResponseProbe(),
		factsProbe(),
		answerProbe(),
	}
}

func checkProbes(contract *project.Contract) error {
	var names []string
	for _, p := range probes() {
		if !p.always {
			names = append(names, p.name)
		}
	}
	var errs []error
	for _, listed := range contract.Probes {
		if !slices.Contains(names, listed.Text) {
			errs = append(errs, listed.Unknown("probe", names))
		}
	}
	return errors.Join(errs...)
}

func (p probe) runsFor(contract *project.Contract) bool {
	return p.always || slices.ContainsFunc(contract.Probes, func(n value.Name) bool { return n.Text == p.name })
}

// probed is how many cases a listed probe gave a scenario.
type probed struct {
	name  string
	cases int
}

func (sc *Scenario) probeCases(receiver *project.Agent) (all []*Case, err error) {
	for _, p := range probes() {
		if p.runsFor(sc.contract) {
			cases, problem := p.cases(sc, receiver)
			all, err = append(all, cases...), errors.Join(err, problem)
			if !p.always {
				sc.probed = append(sc.probed, probed{p.name, len(cases)})
			}
		}
	}
	return all, err
}
