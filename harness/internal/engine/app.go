package engine

import (
	"errors"
	"slices"

	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/internal/rules"
	"example.com/baton/harness/internal/watch"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// planApp plans a scenario of one handoff inside a watched app. Every case runs the whole app.
func planApp(s *Suite, sc *Scenario) ([]*Case, error) {
	app := s.Project.Watched(sc.contract)
	switch {
	case app == nil:
		return nil, nil
	case sc.Handoff != nil:
		return nil, sc.Handoff.Pos.Errorf("the app %q runs whole, so its receiver cannot be given a handoff", app.Name).
			WithFix("give the app's input instead")
	case sc.Input == nil:
		return nil, sc.Pos.Errorf("the scenario gives the app %q nothing", app.Name).WithFix("add input")
	}
	chain := sc.newCase(rules.Chain, "", playApp, &app.Agent)
	chain.records = true
	cases, errs := []*Case{chain}, []error{s.checkExpect(sc)}
	for i := range sc.contract.IDs {
		id := &sc.contract.IDs[i]
		values := idTexts(sc.expectedValues()[id.Path.String()])
		if len(values) == 0 && sc.Expect.Asks.Text == "" {
			errs = append(errs, sc.Pos.Errorf("the scenario does not give the value of %s, by which Baton finds it in the app", id.Path).
				WithFix("add \"expect: {handoff: {%s: VALUE}}\"", id.Path))
		} else if len(values) > 0 {
			play := func(s *session) error { return playAppWithout(s, id, values) }
			cases = append(cases, sc.newCase(rules.Without, id.Path.String(), play, &app.Agent))
		}
	}
	return cases, errors.Join(errs...)
}

// expectedValues returns the plain names under expect.handoff, with their values.
func (sc *Scenario) expectedValues() map[string]any {
	values := map[string]any{}
	for _, field := range sc.Expect.Handoff {
		if name := field.Path.String(); name == field.Path.Last() && name != project.Transcript && len(idTexts(field.Want)) > 0 {
			values[name] = field.Want
		}
	}
	return values
}

// idTexts returns a text or a number, or those in a list.
func idTexts(v any) (texts []string) {
	value.Walk(v, func(_ value.Loc, v any) bool {
		kind := value.TypeOf(v)
		if (kind == "string" || kind == "number") && !value.Blank(v) {
			texts = append(texts, value.Text(v))
		}
		return kind == "array"
	})
	return texts
}

func playApp(s *session) error {
	if !s.recording() {
		if err := s.useGolden(); err != nil {
			return err
		}
	}
	if err := s.watch(nil); err != nil {
		return err
	}
	s.judge()
	if s.failed() {
		return nil
	}
	s.expectStubs(append(project.Names(s.suite.Project.Agents), "")...)
	s.recordWhenSound(s.recordGolden)
	named := slices.Concat(s.scenario.contract.Operations(), s.scenario.Expect.Operations())
	return s.watcher.CheckTools(slices.DeleteFunc(named, func(n value.Name) bool { return s.suite.isOperation(n.Text) }))
}

// playAppWithout takes an id out of all that crosses. If it did not cross, the case would prove
// nothing, so it is judged as the chain is, and fails.
func playAppWithout(s *session, id *project.ID, values []string) error {
	if err := s.watch(values); err != nil {
		return err
	}
	from := s.watcher.RemovedFrom()
	if len(from) == 0 {
		if s.judgeAs(rules.Chain); !s.failed() {
			return s.broken("missing-id", id.Path.Pos, "the handoff holds no %s, so there is none to take away", id.Path)
		}
		return nil
	}
	if err := s.useGolden(); err != nil {
		return err
	}
	s.judged.Required, s.judged.Removed = id, &trace.Removal{Path: id.Path.String(), Values: values, From: from}
	s.judge()
	return nil
}

// watch runs the app, and leaves its story as the session's events.
func (s *session) watch(remove []string) error {
	contract := s.scenario.contract
	app := s.suite.Project.Watched(contract)
	w := &watch.Watcher{App: app, Contract: contract, Log: &s.log, Values: s.scenario.expectedValues(), Remove: remove}
	for _, id := range contract.IDs {
		w.IDFields = append(w.IDFields, id.Path.String())
	}
	for _, api := range s.suite.Project.APIs {
		w.IDFields = append(w.IDFields, api.IDs...)
	}
	s.watcher = w
	end, err := s.deliver(&app.Agent, s.scenario.Input.Value)
	if err != nil {
		return err
	}
	s.openModels().Wait()
	s.log.Replace(w.Story())
	s.judged.Equipped = w.Equipped()
	return w.Check(end.Reply.Crash != "")
}

// identifier returns what tells the mocks which of an app's agents is calling, or nil outside an app.
func (s *session) identifier() func(*trace.Call) (agent string, scopes []string) {
	if s.watcher == nil {
		return nil
	}
	return func(call *trace.Call) (string, []string) {
		if agent := s.watcher.Caller(call); agent != "" {
			return agent, scopesOf(s.suite.Project.Agents[agent])
		}
		return "", scopesOf(&s.watcher.App.Agent)
	}
}

// isTool reports whether a name in a contract or its scenarios may be a watched app's local tool.
func (s *Suite) isTool(c *project.Contract, name string) bool {
	return s.Project.Watched(c) != nil && apiOf(name) == name
}
