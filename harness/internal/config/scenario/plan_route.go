package scenario

import (
	"errors"
	"slices"
	"strings"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/internal/value"
)

// ExpectsNoHandoff reports whether the scenario's route says that the work never reaches its contract's receiver.
func (sc *Scenario) ExpectsNoHandoff() bool {
	if sc.Under == nil || sc.Expect.Route == nil {
		return false
	}
	from := slices.IndexFunc(sc.Expect.Route, func(name value.Name) bool { return name.Text == sc.Under.From.Text })
	isReceiver := func(name value.Name) bool { return name.Text == sc.Under.To.Text }
	return from < 0 || !slices.ContainsFunc(sc.Expect.Route[from:], isReceiver)
}

// FactSources returns the operations and the tools from which the scenario's facts are to come.
func (sc *Scenario) FactSources() []value.Name {
	return project.FactSources(slices.Concat(sc.Under.Facts, sc.Expect.Facts))
}

// checkFactSources refuses a fact from an operation that the sender may not call, since it would never be
// checked. In an app, an agent before the sender may learn it too.
func checkFactSources(l *Loader, sc *Scenario) error {
	if sc.Under == nil || sc.Workflow.Text != "" {
		return nil
	}
	learners := []*project.Agent{l.Project.Agents[sc.Under.From.Text]}
	if app := l.Project.Watched(sc.Under); app != nil {
		for _, m := range app.Members {
			if m.Name != sc.Under.To.Text {
				learners = append(learners, l.Project.Agents[m.Name])
			}
		}
	}
	var errs []error
	for _, source := range sc.FactSources() {
		api, operation, _ := strings.Cut(source.Text, ".")
		mayCall := func(a *project.Agent) bool { return l.APIs[api].InScope(operation, a.ScopeNames()) }
		if l.APIs.HasOperation(source.Text) && !slices.ContainsFunc(learners, mayCall) {
			const problem = "this fact can never apply, since %s is outside the scopes of %s"
			errs = append(errs, source.Pos.Errorf(problem, source, sc.Under.From).
				WithFix("name the operation from which the sender learns it, or input"))
		}
	}
	return errors.Join(errs...)
}

// checkRoute checks the expected route and output of a scenario under a contract, and gives an app's
// agents their full names.
func checkRoute(p *project.Project, sc *Scenario) error {
	expect := &sc.Expect
	switch {
	case sc.Handoff != nil && (expect.Route != nil || expect.Output != nil):
		return expect.Pos.Errorf("the sender does not run here, so there is no route and no output").
			WithFix("give it an input, or expect the receiver's reply")
	case expect.Route == nil:
		return nil
	case len(expect.Route) == 0:
		return expect.Pos.Errorf("the route names no agent").WithFix("for no handoff, name the one that keeps the work")
	}
	known := []string{sc.Under.From.Text, sc.Under.To.Text}
	app := p.Watched(sc.Under)
	if app != nil {
		known = project.Names(app.Members)
	}
	var errs []error
	for i, name := range expect.Route {
		if app != nil && app.Member(name.Text) != nil {
			expect.Route[i].Text = app.Member(name.Text).Name
		} else if !slices.Contains(known, name.Text) {
			errs = append(errs, name.Unknown("agent", known))
		}
	}
	if errs == nil && sc.ExpectsNoHandoff() && (expect.Handoff != nil || expect.Facts != nil) {
		return expect.Pos.Errorf("the route has no handoff to %s, so nothing can be expected of one", sc.Under.To).
			WithFix("remove handoff and facts, or add %s to the route", sc.Under.To)
	}
	return errors.Join(errs...)
}
