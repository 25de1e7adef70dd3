package rules

import (
	"cmp"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/trace"
)

var outOfScope = Rule{
	Name: "out-of-scope",
	Doc:  "A call is outside the agent's `scopes`.",
	Cure: "Take the tool away from this agent, so that it hands that work over. If the call is its job, add the " +
		"scope.",
	checks: []check{{needs: calls, blames: codeOrModel, onTrace: checkScopes}},
}

func checkScopes(e *evidence, f *findings) {
	for _, c := range e.trace.Calls {
		if c.Fault == trace.Forbidden {
			agent := cmp.Or(e.Project.Agents[c.Agent], &project.Agent{})
			f.add(blame(c.Agent, c.At).at(agent.Pos), "%s called %s, which is outside its scopes", c.Agent, c.Name())
		}
	}
}
