package rules

import (
	"fmt"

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
		if c.Fault != trace.Forbidden {
			continue
		}
		found := finding{
			agent: c.Agent, events: []int{c.At},
			message: fmt.Sprintf("%s called %s, which is outside its scopes", c.Agent, c.Name()),
		}
		if agent := e.Project.Agents[c.Agent]; agent != nil {
			found.pos = agent.Pos
		}
		f.add(found)
	}
}
