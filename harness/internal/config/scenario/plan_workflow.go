package scenario

import (
	"errors"
	"slices"
	"strings"

	"example.com/baton/harness/internal/config/project"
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
	When   value.Name     `yaml:"when" doc:"The status that the task has come to: waiting, failed or done."`
	After  value.Name     `yaml:"after" doc:"Instead of when: the role that has just acted."`
	Set    map[string]any `yaml:"set" doc:"Fields that a person changes, such as an approval or a constraint."`
	Answer string         `yaml:"answer" doc:"A person's answer to the question that the task waits on."`
	Do     value.Name     `yaml:"do" doc:"With after: crash, to have the process die before it records the hop. With when: resume, or skip for a once role that would run again."`
}

// What an event may do, besides setting fields and answering.
const (
	DoCrash  = "crash"
	DoResume = "resume"
	DoSkip   = "skip"
)

// Crashes reports whether the event has the process die.
func (e Intervention) Crashes() bool { return e.Do.Text == DoCrash }

// planWorkflow plans the whole task, and a removal case for each id of each contract on its way.
func planWorkflow(l *Loader, sc *Scenario) ([]*Case, error) {
	w, err := l.Project.Workflow(sc.Workflow)
	if err != nil {
		return nil, err
	}
	roles := w.Players()
	slices.SortStableFunc(roles, func(a, b *project.Role) int { return strings.Compare(a.Name, b.Name) })
	var names []string
	var agents []*project.Agent
	for _, role := range roles {
		if !slices.Contains(names, role.Name) {
			names = append(names, role.Name)
			agents = append(agents, l.Project.Agents[role.Name])
		}
	}
	whole := sc.newCase(Workflow, "", RunsWorkflow, agents...)
	whole.Records = true
	cases := []*Case{whole}
	for _, next := range contractsOnRoute(sc, roles, names) {
		for i := range next.Contract.IDs {
			id := &next.Contract.IDs[i]
			c := sc.newCase(Without, next.To.Text+"/"+id.Path.String(), RunsWorkflow, agents...)
			c.Probe = removal(l.Project, next.Contract, id, Without)
			cases = append(cases, c)
		}
	}
	return distinct(cases), checkStaging(sc, names)
}

// contractsOnRoute returns the transitions under a contract that the scenario's task may take to one of the agents.
func contractsOnRoute(sc *Scenario, roles []*project.Role, agents []string) (transitions []project.Transition) {
	isOnRoute := func(name string) bool {
		isThis := func(role value.Name) bool { return role.Text == name }
		return slices.Contains(agents, name) && (sc.Expect.Route == nil || slices.ContainsFunc(sc.Expect.Route, isThis))
	}
	for _, role := range roles {
		for _, next := range role.Next {
			if next.Contract != nil && isOnRoute(role.Name) && isOnRoute(next.To.Text) {
				transitions = append(transitions, next)
			}
		}
	}
	return transitions
}

// checkStaging checks the keys that only a workflow's scenario has.
func checkStaging(sc *Scenario, roles []string) error {
	var errs []error
	switch {
	case sc.Contract.Text != "" || sc.Handoff != nil:
		errs = append(errs, sc.Workflow.Pos.Errorf("a workflow's scenario has no contract and no handoff").
			WithFix("its transitions name their contracts"))
	case sc.Expect.Handoff != nil || sc.Expect.Facts != nil:
		errs = append(errs, sc.Expect.Pos.Errorf("a workflow has no one handoff").
			WithFix("expect values under task"))
	case sc.Input != nil && value.TypeOf(sc.Input.Value) != "object":
		errs = append(errs,
			sc.Input.Pos.Errorf("a workflow's input is a mapping, which is added to the first packet"))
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
		known(e.When, "status", []string{"waiting", "failed", "done"})
		known(e.After, "role", roles)
		known(e.Do, "event", []string{DoCrash, DoResume, DoSkip})
		errs = append(errs, e.check())
	}
	return errors.Join(errs...)
}

// check reports keys of an event that do not go together.
func (e Intervention) check() error {
	hasStopped := e.When.Text == "waiting" || e.When.Text == "failed"
	switch {
	case (e.When.Text == "") == (e.After.Text == ""):
		return e.Pos.Errorf("an event needs either when or after")
	case (e.Do.Text != "") == (e.Set != nil || e.Answer != ""):
		return e.Pos.Errorf("an event has either do, or set or answer")
	case e.Crashes() && e.After.Text == "" || e.Answer != "" && e.When.Text != "waiting":
		return e.Pos.Errorf("a crash comes after a role, and an answer when the task is waiting")
	case (e.Do.Text == DoResume || e.Do.Text == DoSkip) && !hasStopped:
		return e.Pos.Errorf("a task is resumed or a role is skipped when the task is waiting or has failed")
	}
	return nil
}
