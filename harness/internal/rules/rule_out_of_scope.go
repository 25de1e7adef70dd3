package rules

import "example.com/baton/harness/trace"

var outOfScope = Rule{
	Name: "out-of-scope",
	Doc:  "A call is outside the agent's `scopes`.",
	Cure: "Take the tool away from this agent, so that it hands that work over. If the call is its job, add the scope.",
	run: func(s *story, f *findings) {
		for _, c := range s.calls {
			if c.Fault != trace.Forbidden {
				continue
			}
			at := s.Pos
			if agent := s.World.Project.Agents[c.agent]; agent != nil {
				at = agent.Pos
			}
			f.add(c.agent, at, "%s called %s, which is outside its scopes", c.agent, c.name()).seeing(c.at)
		}
	},
}
