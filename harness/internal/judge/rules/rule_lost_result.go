package rules

import (
	"fmt"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/internal/value"
)

var lostResult = Rule{
	Name:   "lost-result",
	Doc:    "In a workflow, a value that a role `reports` is not in the task's final reply.",
	Cure:   "Have the caller's code copy the fields of `returned` into its reply, where a model may leave them out.",
	checks: []check{{needs: step, onHandoff: checkReportedValues}},
}

func checkReportedValues(h *handoff, f *findings) {
	for _, role := range project.Names(h.Step.Reported) {
		for _, reported := range h.Step.Reported[role] {
			if h.last() != nil && !value.Contains(h.last().Reply, reported) {
				f.add(finding{
					agent: h.To, pos: h.workflow().Roles[role].Pos, value: reported,
					message: fmt.Sprintf("%s returned %s, and %s's final reply leaves it out", role, reported, h.To),
				})
			}
		}
	}
}
