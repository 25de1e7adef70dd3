package scenario

import (
	"errors"
	"slices"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// planApp plans a scenario of one handoff inside a watched app. Every case runs the whole app.
func planApp(l *Loader, sc *Scenario) ([]*Case, error) {
	app := l.Project.Watched(sc.Under)
	switch {
	case sc.Handoff != nil:
		return nil, sc.Handoff.Pos.Errorf("the app %q runs whole, so its receiver cannot be given a handoff", app.Name).
			WithFix("give the app's input instead")
	case sc.Turns() == nil:
		return nil, sc.Pos.Errorf("the scenario gives the app %q nothing", app.Name).
			WithFix("add input, or a conversation")
	}
	chain := sc.newCase(Chain, "", RunsApp, &app.Agent)
	chain.Records = true
	cases := []*Case{chain}
	if sc.ExpectsNoHandoff() {
		return cases, nil
	}
	var errs []error
	for i := range sc.Under.IDs {
		id := &sc.Under.IDs[i]
		switch values := idTexts(sc.ExpectedValues()[id.Path.String()]); {
		case len(values) > 0:
			c := sc.newCase(Without, id.Path.String(), RunsApp, &app.Agent)
			c.Probe = &Probe{Kind: trace.RemoveID, ID: id, Values: values}
			cases = append(cases, c)
		case sc.Expect.Asks.Text == "":
			const problem = "the scenario does not give the value of %s, by which Baton finds it in the app"
			errs = append(errs, sc.Pos.Errorf(problem, id.Path).
				WithFix(`add "expect: {handoff: {%s: VALUE}}"`, id.Path))
		}
	}
	return append(cases, probeCases(l, sc)...), errors.Join(errs...)
}

// isLocalWrite reports whether a name under expect.calls is taken for a local tool that writes. In a project
// with APIs such a tool may only wrap a call to one, so there the app must list it under writes.
func (p planning) isLocalWrite(tool string) bool {
	app := p.loader.Project.Watched(p.Under)
	if app == nil || p.loader.APIs.HasOperation(tool) {
		return false
	}
	return slices.Contains(app.Writes, tool) ||
		len(p.loader.APIs) == 0 && !slices.Contains(app.Reads, tool) && !naming.IsRead(tool)
}

// ExpectedValues returns the plain names under expect.handoff, with their values.
func (sc *Scenario) ExpectedValues() map[string]any {
	values := map[string]any{}
	for _, field := range sc.Expect.Handoff {
		name := field.Path.String()
		if name == field.Path.Last() && name != project.Transcript && len(idTexts(field.Want)) > 0 {
			values[name] = field.Want
		}
	}
	return values
}

// idTexts returns a text or a number, or those in a list. An operator such as {$contains: x} gives none.
func idTexts(v any) (texts []string) {
	value.Scalars(v, func(at value.Loc, text string) {
		if at.Field() == "" {
			texts = append(texts, text)
		}
	})
	return texts
}

// PlanSolo plans a scenario that has no contract. Its one case runs a program on the scenario's input or
// conversation, and expects no handoff. That is how `baton learn` first looks at an app.
func (l *Loader) PlanSolo(sc *Scenario, program *project.Agent) (err error) {
	sc.Seed, err = l.seeds.of(sc)
	sc.Cases = []*Case{sc.newCase(Chain, "", RunsSolo, program)}
	return err
}
