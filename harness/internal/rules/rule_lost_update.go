package rules

import "example.com/baton/harness/internal/project"

var lostUpdate = Rule{
	Name: "lost-update",
	Doc: "In a workflow, an agent writes a field that another has changed since it read the task. The write is refused, " +
		"never merged.",
	Cure: "Give each field one writer among the branches that run side by side. On a 409 from the task API, read the task " +
		"and write again.",
	hop: func(h *Hop, f *findings) {
		for _, r := range h.Refused {
			if r.After != "" && project.SectionOf(r.Field) != "artifacts" {
				f.add(h.To.Name, h.To.Pos, "%s would overwrite %s, which %s changed meanwhile", h.To.Name, r.Field, r.After).about(r.Field)
			}
		}
	},
}
