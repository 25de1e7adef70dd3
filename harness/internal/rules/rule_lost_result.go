package rules

import "example.com/baton/harness/internal/project"

var lostResult = Rule{
	Name: "lost-result",
	Doc:  "In a workflow, a value that a role `reports` is not in the task's final reply.",
	Cure: "Have the caller's code copy the fields of `returned` into its reply, where a model may leave them out.",
	hop: func(h *Hop, f *findings) {
		for _, role := range project.Names(h.Owed) {
			for _, owed := range h.Owed[role] {
				if !holds(h.Reply.Value, owed) {
					f.add(h.To.Name, h.Workflow.Roles[role].Pos, "%s returned %s, and %s's final reply leaves it out", role, owed, h.To.Name).about(owed)
				}
			}
		}
	},
}
