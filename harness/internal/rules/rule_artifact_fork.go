package rules

import "example.com/baton/harness/internal/project"

var artifactFork = Rule{
	Name: "artifact-fork",
	Doc:  "In a workflow, two agents each make a new version of one artifact from the same old one.",
	Cure: "Give each branch an artifact key of its own, and let the role that joins them write the merged one.",
	hop: func(h *Hop, f *findings) {
		for _, r := range h.Refused {
			if r.After != "" && project.SectionOf(r.Field) == "artifacts" {
				f.add(h.To.Name, h.To.Pos, "%s and %s each wrote their own version of %s", r.After, h.To.Name, r.Field).about(r.Field)
			}
		}
	},
}
