package rules

import (
	"fmt"

	"example.com/baton/harness/internal/config/project"
)

var lostUpdate = Rule{
	Name: "lost-update",
	Doc: "In a workflow, an agent writes a field that another has changed since it read the task. The write is " +
		"refused, never merged.",
	Cure: "Give each field one writer among the branches that run side by side. On a 409 from the task API, read " +
		"the task and write again.",
	checks: []check{{needs: step, onHandoff: checkStaleWrites}},
}

func checkStaleWrites(h *handoff, f *findings) {
	for _, r := range h.Step.Refused {
		if r.After != "" && project.SectionOf(r.Field) != "artifacts" {
			f.add(finding{
				agent: h.To, pos: h.role().Pos, value: r.Field,
				message: fmt.Sprintf("%s would overwrite %s, which %s changed meanwhile", h.To, r.Field, r.After),
			})
		}
	}
}
