package scenario

import (
	"errors"
	"slices"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/judge/rules"
	"example.com/baton/internal/value"
)

// Loader reads and plans the scenarios of one project. It is safe for concurrent use.
type Loader struct {
	Project *project.Project
	APIs    APIs
	// InGo names the agents for which a Go function stands.
	InGo []string

	seeds seeds
}

// NewLoader loads a project's descriptions, and checks the names in the project's file against them.
func NewLoader(p *project.Project) (*Loader, error) {
	apis, err := loadAPIs(p)
	if err != nil {
		return nil, err
	}
	l := (&Loader{APIs: apis}).For(p)
	var errs []error
	for _, name := range project.Names(p.Agents) {
		errs = append(errs, apis.checkScopes(p.Agents[name]))
	}
	for _, name := range project.Names(p.Contracts) {
		c := p.Contracts[name]
		errs = append(errs, l.CheckOperations(c, c.Operations()), checkProbes(p, c), checkWaivers(c.Waive))
	}
	return l, errors.Join(errs...)
}

// For returns a loader for a project that has the same APIs.
func (l *Loader) For(p *project.Project) *Loader {
	return &Loader{Project: p, APIs: l.APIs, InGo: l.InGo, seeds: seeds{project: p, apis: l.APIs}}
}

// ReadAll reads and plans the scenarios under some paths, or all of them if there are no paths. digest
// may be nil. Otherwise it gives each scenario's Digest from its keys and its file's content.
func (l *Loader) ReadAll(paths []string, digest func(sc *Scenario, content any) uint32) ([]*Scenario, error) {
	files, err := Files(l.Project)
	if err == nil && len(paths) > 0 {
		files, err = underPaths(l.Project, files, paths)
	}
	if err != nil {
		return nil, err
	}
	scenarios, err := loadEach(files, func(file string) (*Scenario, error) { return l.read(file, digest) })
	if err != nil || len(paths) > 0 || l.Project.Other != nil {
		return scenarios, err
	}
	return scenarios, checkProbesRun(l, scenarios)
}

func (l *Loader) read(file string, digest func(sc *Scenario, content any) uint32) (*Scenario, error) {
	node, err := l.Project.Read(file)
	if err != nil {
		return nil, err
	}
	sc, err := Decode(file, node)
	if err != nil {
		return nil, err
	}
	if l.Project.Other != nil && (sc.Workflow.Text != "" || l.Project.IsUnmatched(sc.Contract.Text)) {
		return sc, nil // It is for other agents than this project's, so it has no cases.
	}
	if digest != nil {
		sc.Digest = digest(sc, node.Value)
	}
	return sc, l.Plan(sc)
}

// Plan checks a scenario and fills in its cases. A caller may also plan a scenario that it made itself.
func (l *Loader) Plan(sc *Scenario) error {
	var badData, badPlan error
	sc.Seed, badData = l.seeds.of(sc)
	sc.Cases, badPlan = l.plan(sc)
	return errors.Join(
		checkLabels(sc.Labels), badData, l.checkStubs(sc), checkScripts(l.Project, sc), badPlan,
		checkStale(l, sc), checkWaivers(sc.Waive),
	)
}

func (l *Loader) plan(sc *Scenario) ([]*Case, error) {
	if sc.Contract.Text != "" {
		if sc.Under = l.Project.Contracts[sc.Contract.Text]; sc.Under == nil {
			return nil, sc.Contract.Unknown("contract", project.Names(l.Project.Contracts))
		}
	}
	if err := checkConversation(sc); err != nil {
		return nil, err
	}
	plan := planPair
	switch {
	case sc.Workflow.Text != "":
		plan = planWorkflow
	case sc.Task != nil || sc.Memory != nil || sc.Events != nil || sc.Expect.Task != nil:
		return nil, sc.Pos.Errorf("task, memory, events and an expected task belong to a workflow").
			WithFix(`name one under "workflow"`)
	case sc.Under == nil:
		return nil, sc.Pos.Errorf(`the key "contract" is missing`).WithFix("name a contract, or a workflow")
	case l.Project.Watched(sc.Under) != nil:
		plan = planApp
	}
	if sc.Workflow.Text == "" {
		if err := checkRoute(l.Project, sc); err != nil {
			return nil, err
		}
	}
	cases, err := plan(l, sc)
	return cases, errors.Join(err, checkFactSources(l, sc), sc.Expect.Check(),
		l.CheckOperations(sc.Under, sc.Expect.Operations()))
}

// CheckOperations checks the operations that a contract, or one of its scenarios, names. In a watched
// app a name without a dot may be a local tool, which can be checked only once the app has run.
func (l *Loader) CheckOperations(c *project.Contract, names []value.Name) error {
	var errs []error
	for _, name := range names {
		mayBeTool := l.Project.Watched(c) != nil && APIOf(name.Text) == name.Text
		if !l.APIs.HasOperation(name.Text) && !mayBeTool {
			errs = append(errs, name.Unknown("operation", l.APIs.operations()))
		}
	}
	return errors.Join(errs...)
}

func (l *Loader) checkStubs(sc *Scenario) error {
	var errs []error
	for _, stub := range sc.Stubs {
		if !l.APIs.HasOperation(stub.Op) {
			errs = append(errs, value.Name{Text: stub.Op, Pos: stub.Pos}.Unknown("operation", l.APIs.operations()))
			continue
		}
		errs = append(errs, stub.Check(l.APIs[APIOf(stub.Op)]))
		if stub.Agent != "" {
			_, err := l.Project.Agent(value.Name{Text: stub.Agent, Pos: stub.Pos})
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}

// checkWaivers refuses a waiver that gives no reason, or names no rule.
func checkWaivers(waivers []project.Waiver) error {
	var errs []error
	for _, waiver := range waivers {
		if !slices.Contains(rules.Names(), waiver.Rule.Text) {
			errs = append(errs, waiver.Rule.Unknown("rule", rules.Names()))
		}
		if value.Blank(waiver.Reason.Text) {
			errs = append(errs, waiver.Reason.Pos.Errorf("the waiver of %s gives no reason", waiver.Rule).
				WithFix("say why the rule does not apply; reports show it"))
		}
	}
	return errors.Join(errs...)
}
