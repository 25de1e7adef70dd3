package rules

import "example.com/baton/harness/internal/project"

var schema = Rule{
	Name: "schema",
	Doc: "The handoff breaks the contract's `schema`, or the reply its `reply_schema`: a wrong version, a status outside " +
		"the enum, a decision with no basis, duplicate sources, no acknowledgement. In a workflow, a reply's fields do " +
		"not fit the task.",
	Cure: "Give the model the same schema as its structured output, and validate before sending. Package `harness/contract`" +
		" does that in production.",
	blind: true,
	run: func(s *story, f *findings) {
		check := func(t *turn, schema *project.Schema, what string) {
			for _, problem := range schema.Check(t.reply) {
				f.add(t.agent, schema.Ref.Pos, "%s's %s breaks its schema: %s", t.agent, what, problem).seeing(t.replyAt)
			}
		}
		if s.Contract.Schema != nil && s.handed() {
			check(s.sent, s.Contract.Schema, "handoff")
		}
		if t := s.finale(); s.Contract.ReplySchema != nil && t != nil {
			check(t, s.Contract.ReplySchema, "reply")
		}
	},
	hop: func(h *Hop, f *findings) {
		for _, problem := range h.Malformed {
			f.add(h.To.Name, h.Workflow.Pos, "%s's reply does not fit the task: %s", h.To.Name, problem)
		}
	},
}
