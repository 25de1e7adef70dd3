package rules

import "example.com/baton/harness/internal/config/project"

var schema = Rule{
	Name: "schema",
	Doc: "The handoff breaks the contract's `schema`, or the reply its `reply_schema`: a wrong version, a status " +
		"outside the enum, a decision with no basis, duplicate sources, no acknowledgement. In a workflow, a " +
		"reply's fields do not fit the task.",
	Cure: "Give the model the same schema as its structured output, and validate before sending. Package " +
		"`harness/contract` does that in production.",
	checks: []check{
		{needs: content, onHandoff: checkHandoffSchema},
		{needs: finalReply, unless: step, onHandoff: checkReplySchema},
		{needs: finalReply | step, onHandoff: checkFinishedReplySchema},
		{needs: step, onHandoff: checkFitsTask},
	},
}

func checkHandoffSchema(h *handoff, f *findings) {
	checkSchema(f, h.contract.Schema, subject{"handoff", h.Content, h.From, h.sender.RepliedAt})
}

func checkReplySchema(h *handoff, f *findings) {
	checkSchema(f, h.contract.ReplySchema, subject{"reply", h.last().Reply, h.To, h.last().RepliedAt})
}

func checkFinishedReplySchema(h *handoff, f *findings) {
	if h.Step.Finished { // A question or a failure ends a hop in the workflow's own way.
		checkReplySchema(h, f)
	}
}

func checkSchema(f *findings, schema *project.Schema, s subject) {
	if schema == nil {
		return
	}
	for _, problem := range schema.Check(s.value) {
		f.add(blame(s.agent, s.at).at(schema.Ref.Pos), "%s's %s breaks its schema: %s", s.agent, s.name, problem)
	}
}

func checkFitsTask(h *handoff, f *findings) {
	for _, problem := range h.Step.Malformed {
		f.add(blame(h.To).at(h.workflow().Pos), "%s's reply does not fit the task: %s", h.To, problem)
	}
}
