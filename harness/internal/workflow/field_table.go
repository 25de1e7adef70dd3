package workflow

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/relay/task"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// A fieldTable holds a task's fields, and knows who last wrote each. It finds the conflicts between writers.
type fieldTable struct {
	Values     fieldMap             `json:"values"`
	LastWrites map[string]lastWrite `json:"stamps"`
	// newArtifacts holds the content of the artifacts that were written since the task was read.
	newArtifacts []Record

	task     *task.Task
	workflow *project.Workflow
}

// lastWrite tells who last changed a field, and at which version of the task.
type lastWrite struct {
	Version int    `json:"version"`
	By      string `json:"by"`
	// Revision and Digest are an artifact's own version and the digest of its content.
	Revision int    `json:"revision,omitzero"`
	Digest   string `json:"digest,omitzero"`
}

// refusals returns why a write may not be made, field by field.
func (f *fieldTable) refusals(w write) []trace.Refusal {
	var refused []trace.Refusal
	for _, field := range project.Names(w.fields) {
		last := f.LastWrites[field]
		isStale := last.Version > w.base && (!w.isReply || last.By != w.writer())
		switch {
		case !w.role.MayWrite(field):
			refused = append(refused, trace.Refusal{Field: field, Act: "write"})
		case isStale && project.ShapeOf(field) != project.Growing && !f.holds(field, w.fields[field]):
			refused = append(refused, trace.Refusal{Field: field, Act: "write", After: last.By})
		}
	}
	return refused
}

// schemaProblems returns how the fields would break the workflow's schema after a write.
func (f *fieldTable) schemaProblems(w write) []string {
	if f.workflow.Schema == nil {
		return nil
	}
	trial := fieldTable{Values: maps.Clone(f.Values), LastWrites: maps.Clone(f.LastWrites), task: f.task}
	trial.apply(w)
	return f.workflow.Schema.Check(trial.Values.nest())
}

// holds reports whether writing v to a field would change nothing.
func (f *fieldTable) holds(field string, v any) bool {
	now := f.Values[field]
	switch {
	case project.ShapeOf(field) == project.Growing:
		return len(newItems(now, v)) == 0
	case now != nil && project.SectionOf(field) == "artifacts":
		return value.Equal(now, v) || f.LastWrites[field].Digest == digest(v)
	}
	return value.Equal(now, v) || now == nil && field == "open_questions" && value.Blank(v)
}

// apply makes a write without checking it, and returns the fields that it changed.
func (f *fieldTable) apply(w write) (changed []string) {
	for _, field := range project.Names(w.fields) {
		v := w.fields[field]
		if f.holds(field, v) {
			continue
		}
		last := lastWrite{Version: f.task.Version + 1, By: w.writer(), Revision: f.LastWrites[field].Revision}
		key, isArtifact := strings.CutPrefix(field, "artifacts.")
		switch {
		case v == nil:
			delete(f.Values, field)
		case project.ShapeOf(field) == project.Growing:
			items := value.AsList(f.Values[field])
			f.Values[field] = slices.Concat(items, newItems(items, v))
		case isArtifact:
			last.Revision++
			last.Digest = digest(v)
			ref := fmt.Sprintf("%s@%d", key, last.Revision)
			f.Values[field] = ref
			content := Record{Space: artifactSpace + f.task.ID, Key: ref, Body: value.JSON(v)}
			f.newArtifacts = append(f.newArtifacts, content)
		default:
			f.Values[field] = v
		}
		f.LastWrites[field] = last
		changed = append(changed, field)
	}
	return changed
}

// dropWorkingMemory removes the fields that last only as long as the task runs.
func (f *fieldTable) dropWorkingMemory() {
	maps.DeleteFunc(f.Values, func(field string, _ any) bool { return project.SectionOf(field) == "working" })
}

// changedInputs returns the fields that a role reads and that someone else has changed since a version, other than
// approvals. A nil role stands for every field and every writer.
func (f *fieldTable) changedInputs(role *project.Role, version int) (fields []string) {
	for field, last := range f.LastWrites {
		isOwn := role != nil && last.By == role.Name
		if last.Version > version && !isOwn && role.MayRead(field) && !strings.HasPrefix(field, approvalPrefix) {
			fields = append(fields, field)
		}
	}
	return fields
}

func (f *fieldTable) writtenByAgent(field string) bool {
	last, isWritten := f.LastWrites[field]
	return isWritten && last.By != project.Operator
}

// withArtifactRefs returns a merged reply with references in place of its artifacts' content.
func (f *fieldTable) withArtifactRefs(reply any) any {
	for key := range value.AsObject(value.Loc{"artifacts"}.In(reply)) {
		reply = value.Set(reply, value.Loc{"artifacts", key}, f.Values["artifacts."+key])
	}
	return reply
}

// newItems returns the items of a written list that the list held does not have.
func newItems(held, written any) []any {
	seen := map[string]bool{}
	for _, item := range value.AsList(held) {
		seen[string(value.JSON(item))] = true
	}
	var added []any
	for _, item := range value.AsList(written) {
		key := string(value.JSON(item))
		if !seen[key] {
			seen[key] = true
			added = append(added, item)
		}
	}
	return added
}

func digest(v any) string { return fmt.Sprintf("%.12x", sha256.Sum256(value.JSON(v))) }
