package scenario

import (
	"errors"
	"slices"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/internal/value"
)

// Scripts returns each agent's script in the case. One that names the case beats one that does not.
func (c *Case) Scripts() map[string]*project.Script {
	sc := c.Scenario
	if len(sc.Model) == 0 {
		return nil
	}
	scripts, ranks := map[string]*project.Script{}, map[string]int{}
	for i := range sc.Model {
		script := &sc.Model[i]
		if agent, rank := script.Agent.Text, fit(script, c); rank > ranks[agent] {
			scripts[agent], ranks[agent] = script, rank
		}
	}
	return scripts
}

// fit ranks how closely a script is meant for a case; 0 means not at all.
func fit(script *project.Script, c *Case) int {
	names := func(text string) bool {
		return slices.ContainsFunc(script.Cases, func(n value.Name) bool { return n.Text == text })
	}
	switch {
	case names(c.Name()):
		return 3
	case names(string(c.Kind)):
		return 2
	case len(script.Cases) == 0:
		return 1
	}
	return 0
}

// checkScripts checks a planned scenario's scripts, and gives an app's agents their full names.
func checkScripts(p *project.Project, sc *Scenario) error {
	if len(sc.Model) == 0 || len(sc.Cases) == 0 {
		return nil
	}
	var cases []string
	for _, c := range sc.Cases {
		cases = append(cases, c.Name(), string(c.Kind))
	}
	slices.Sort(cases)
	var errs []error
	for i := range sc.Model {
		script := &sc.Model[i]
		if app := p.Watched(sc.Under); app != nil && app.Members[script.Agent.Text] != nil {
			script.Agent.Text = app.Members[script.Agent.Text].Name
		}
		_, unknown := p.Agent(script.Agent)
		errs = append(errs, unknown, script.Check(slices.Compact(slices.Clone(cases))))
	}
	for i := range sc.Model {
		script := &sc.Model[i]
		chosen := func(c *Case) bool {
			return c.Scripts()[script.Agent.Text] == script && c.runs(p.Agents[script.Agent.Text])
		}
		if errors.Join(errs...) == nil && !slices.ContainsFunc(sc.Cases, chosen) {
			errs = append(errs, script.Pos.Errorf("no case uses this script for %s", script.Agent).
				WithFix("remove it, or list under cases one in which that agent runs and has no other script"))
		}
	}
	return errors.Join(errs...)
}

// runs reports whether the case runs an agent, by itself or as a part of its app.
func (c *Case) runs(a *project.Agent) bool { return slices.Contains(c.Agents, a.Program()) }
