package rules

import (
	"fmt"

	"example.com/baton/harness/internal/config/project"
)

var artifactFork = Rule{
	Name:   "artifact-fork",
	Doc:    "In a workflow, two agents each make a new version of one artifact from the same old one.",
	Cure:   "Give each branch an artifact key of its own, and let the role that joins them write the merged one.",
	checks: []check{{needs: step, onHandoff: checkArtifactVersions}},
}

func checkArtifactVersions(h *handoff, f *findings) {
	for _, r := range h.Step.Refused {
		if r.After != "" && project.SectionOf(r.Field) == "artifacts" {
			f.add(finding{
				agent: h.To, pos: h.role().Pos, value: r.Field,
				message: fmt.Sprintf("%s and %s each wrote their own version of %s", r.After, h.To, r.Field),
			})
		}
	}
}
