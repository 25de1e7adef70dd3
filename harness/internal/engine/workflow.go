package engine

import (
	"errors"
	"slices"

	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/internal/rules"
	"example.com/baton/internal/value"
)

// Staging holds the keys of a scenario that runs a workflow.
type Staging struct {
	Workflow value.Name     `yaml:"workflow" doc:"The workflow to run, in place of a contract."`
	Task     map[string]any `yaml:"task" doc:"For a workflow: the fields that the task starts with."`
	Memory   map[string]any `yaml:"memory" doc:"For a workflow: long-term memory, by key."`
	Events   []Intervention `yaml:"events" doc:"For a workflow: what happens in mid-run, in this order. Each must happen."`
}

// Intervention is something that happens to a task from outside.
type Intervention struct {
	Pos    value.Pos      `yaml:"-"`
	When   value.Name     `yaml:"when" doc:"The status that the task has come to: waiting or done."`
	After  value.Name     `yaml:"after" doc:"Instead of when: the role that has just acted."`
	Set    map[string]any `yaml:"set" doc:"Fields that a person changes, such as an approval or a constraint."`
	Answer string         `yaml:"answer" doc:"A person's answer to the question that the task waits on."`
	Do     value.Name     `yaml:"do" doc:"With after: crash, to have the process die before it records the hop."`
}

// planWorkflow plans the whole task, and a removal case for each id of each contract on its way.
func planWorkflow(s *Suite, sc *Scenario) ([]*Case, error) {
	if sc.Workflow.Text == "" {
		if sc.Task != nil || sc.Memory != nil || sc.Events != nil || sc.Expect.Route != nil || sc.Expect.Task != nil {
			return nil, sc.Pos.Errorf("task, memory, events and an expected route or task belong to a workflow").WithFix(`name one under "workflow"`)
		}
		return nil, nil
	}
	w, err := s.Project.Workflow(sc.Workflow)
	if err != nil {
		return nil, err
	}
	roles := rolesOf(w)
	var agents []*project.Agent
	for _, name := range project.Names(roles) {
		agents = append(agents, s.Project.Agents[name])
	}
	whole := sc.newCase(rules.Workflow, "", func(s *session) error { return (&task{session: s}).play() }, agents...)
	whole.records = true
	return append([]*Case{whole}, sc.removalsAtHops(roles, agents)...), errors.Join(sc.checkStaging(project.Names(roles)), s.checkExpect(sc))
}

// rolesOf returns the roles that agents play, in a workflow and in those inside it.
func rolesOf(w *project.Workflow) map[string][]*project.Role {
	roles := map[string][]*project.Role{}
	for _, name := range project.Names(w.Roles) {
		if role := w.Roles[name]; role.Inner == nil {
			roles[name] = append(roles[name], role)
		} else {
			for name, inner := range rolesOf(role.Inner) {
				roles[name] = append(roles[name], inner...)
			}
		}
	}
	return roles
}

func (sc *Scenario) removalsAtHops(roles map[string][]*project.Role, agents []*project.Agent) (cases []*Case) {
	onRoute := func(name string) bool {
		return sc.Expect.Route == nil || slices.ContainsFunc(sc.Expect.Route, func(n value.Name) bool { return n.Text == name })
	}
	for _, from := range project.Names(roles) {
		for _, role := range roles[from] {
			for _, next := range role.Next {
				if next.Contract == nil || !onRoute(from) || !onRoute(next.To.Text) || roles[next.To.Text] == nil {
					continue
				}
				for i := range next.Contract.IDs {
					cut := &cut{next.Contract, &next.Contract.IDs[i]}
					path := next.To.Text + "/" + cut.id.Path.String()
					if !slices.ContainsFunc(cases, func(c *Case) bool { return c.Path == path }) {
						play := func(s *session) error { return (&task{session: s, cut: cut}).play() }
						cases = append(cases, sc.newCase(rules.Without, path, play, agents...))
					}
				}
			}
		}
	}
	return cases
}

func (sc *Scenario) checkStaging(roles []string) error {
	var errs []error
	switch {
	case sc.Contract.Text != "" || sc.Handoff != nil:
		errs = append(errs, sc.Workflow.Pos.Errorf("a workflow's scenario has no contract and no handoff").WithFix("its transitions name their contracts"))
	case sc.Expect.Handoff != nil || sc.Expect.Facts != nil:
		errs = append(errs, sc.Expect.Pos.Errorf("a workflow has no one handoff").WithFix("expect values under task"))
	case sc.Input != nil && value.TypeOf(sc.Input.Value) != "object":
		errs = append(errs, sc.Input.Pos.Errorf("a workflow's input is a mapping, which is added to the first packet"))
	}
	known := func(name value.Name, what string, choices []string) {
		if name.Text != "" && !slices.Contains(choices, name.Text) {
			errs = append(errs, name.Unknown(what, choices))
		}
	}
	for _, role := range sc.Expect.Route {
		known(role, "role", roles)
	}
	for _, e := range sc.Events {
		known(e.When, "status", []string{"waiting", "done"})
		known(e.After, "role", roles)
		known(e.Do, "event", []string{"crash"})
		switch crashes := e.Do.Text != ""; {
		case (e.When.Text == "") == (e.After.Text == ""):
			errs = append(errs, e.Pos.Errorf("an event needs either when or after"))
		case crashes == (e.Set != nil || e.Answer != ""):
			errs = append(errs, e.Pos.Errorf("an event either crashes, or has set or answer"))
		case crashes && e.After.Text == "" || e.Answer != "" && e.When.Text != "waiting":
			errs = append(errs, e.Pos.Errorf("a crash comes after a role, and an answer when the task is waiting"))
		}
	}
	return errors.Join(errs...)
}
