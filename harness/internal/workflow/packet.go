package workflow

import (
	"encoding/json"
	"maps"
	"strconv"
	"strings"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/internal/value"
)

// handoffContent builds the whole packet of a step. The fields need no redaction, as they had it when written.
// notice is what [stages.rerunNotice] tells the role.
func handoffContent(taskID string, st *step, role *project.Role, given fieldMap, notice map[string]any) map[string]any {
	content := map[string]any{}
	maps.Copy(content, st.Message)
	maps.Copy(content, packetSections(role, given))
	maps.Copy(content, notice)
	maps.Copy(content, map[string]any{
		"schema_version": json.Number(strconv.Itoa(schemaVersion)),
		"task_id":        taskID,
		"handoff_id":     st.ID,
		"from_agent":     sender(st),
		"to_agent":       role.Name,
		"artifact_refs":  artifactRefs(given),
	})
	return content
}

// withoutSections returns the keys of a packet or a reply that are no part of the task.
func withoutSections(object map[string]any) map[string]any {
	rest := map[string]any{}
	for key, v := range object {
		if project.ShapeOf(key) == 0 {
			rest[key] = v
		}
	}
	return rest
}

func sender(st *step) string {
	if len(st.From) == 0 {
		return project.Operator
	}
	return strings.Join(st.From, ", ")
}

// packetSections lays fields out as the task preset does. A section that the role may read is there even
// when it is empty, so that the agent can tell an empty section from one that it is not shown.
func packetSections(role *project.Role, given fieldMap) map[string]any {
	nested := given.nest()
	delete(nested, "artifacts")
	for _, section := range []string{"entities", "constraints", "decisions", "open_questions", "actions_taken"} {
		switch {
		case nested[section] != nil || !role.MayRead(section):
		case project.ShapeOf(section) == project.Keyed:
			nested[section] = map[string]any{}
		default:
			nested[section] = []any{}
		}
	}
	actions, isReadable := nested["actions_taken"]
	if !isReadable {
		return nested
	}
	delete(nested, "actions_taken")
	return value.Set(nested, value.Loc{"constraints", "actions_taken"}, actions).(map[string]any)
}

func artifactRefs(given fieldMap) []any {
	refs := []any{}
	for _, field := range project.Names(given) {
		if project.SectionOf(field) == "artifacts" {
			refs = append(refs, given[field])
		}
	}
	return refs
}
