package rules

import "example.com/baton/harness/internal/config/project"

var lostUpdate = Rule{
	Name: "lost-update",
	Doc: "In a workflow, an agent writes a field that another has changed since it read the task. The write is " +
		"refused, never merged.",
	Cure: "Give each field one writer among the branches that run side by side. On a 409 from the task API, read " +
		"the task and write again.",
	checks: []check{{needs: step, onHandoff: staleWrites(false, "%s would overwrite %s, which %s changed meanwhile")}},
}

// artifactFork is a lost update of an artifact, which has another cure.
var artifactFork = Rule{
	Name: "artifact-fork",
	Doc:  "In a workflow, two agents each make a new version of one artifact from the same old one.",
	Cure: "Give each branch an artifact key of its own, and let the role that joins them write the merged one.",
	checks: []check{{
		needs: step, onHandoff: staleWrites(true, "%[3]s and %[1]s each wrote their own version of %[2]s"),
	}},
}

// staleWrites checks either the artifacts or the other fields. format is given the writer, the field, and who wrote
// that field first.
func staleWrites(ofArtifacts bool, format string) func(*handoff, *findings) {
	return func(h *handoff, f *findings) {
		for _, r := range h.Step.Refused {
			if isArtifact := project.SectionOf(r.Field) == "artifacts"; r.After != "" && isArtifact == ofArtifacts {
				f.add(h.blameRole().about(r.Field), format, h.To, r.Field, r.After)
			}
		}
	}
}
