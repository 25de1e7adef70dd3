package workflow

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/relay/task"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// A write is one writer's change to a task.
type write struct {
	// role is nil for the operator.
	role *project.Role
	// base is the version of the task that the writer saw.
	base   int
	fields fieldMap
	// person is the name in which the operator writes, if it gave one.
	person string
	// isReply is set for a hop's reply, which cannot conflict with what its own agent wrote during the hop.
	isReply bool
}

func (w write) writer() string {
	if w.role == nil {
		return project.Operator
	}
	return w.role.Name
}

// lastWrite tells who last changed a field, and at which version of the task.
type lastWrite struct {
	Version int    `json:"version"`
	By      string `json:"by"`
	// Revision and Digest are an artifact's own version and the digest of its content.
	Revision int    `json:"revision,omitzero"`
	Digest   string `json:"digest,omitzero"`
}

// refusedError is the error of a read or write that was outside the role, or that came too late.
type refusedError []trace.Refusal

func (e refusedError) Error() string {
	var reasons []string
	for _, refusal := range e {
		reasons = append(reasons, refusal.String())
	}
	return strings.Join(reasons, "; ")
}

func (e refusedError) Unwrap() error {
	if slices.ContainsFunc(e, func(refusal trace.Refusal) bool { return refusal.After == "" }) {
		return errForbidden
	}
	return task.ErrConflict
}

// write makes all of a write or none of it, and returns the fields that it changed.
func (s *state) write(w write) (changed []string, err error) {
	if w.base > s.Task.Version {
		return nil, fmt.Errorf("%w version %d: the task is at %d", task.ErrInvalid, w.base, s.Task.Version)
	}
	if refused := s.refusals(w); refused != nil {
		return nil, refusedError(refused)
	}
	if problems := s.schemaProblems(w); problems != nil {
		return nil, invalidFields(problems)
	}
	if err := s.checkApprovalsAreCurrent(w); err != nil {
		return nil, err
	}
	changed = s.apply(w)
	s.recordApprovals(changed, w.person)
	return changed, nil
}

// refusals returns why a write may not be made, field by field.
func (s *state) refusals(w write) []trace.Refusal {
	var refused []trace.Refusal
	for _, field := range project.Names(w.fields) {
		last := s.LastWrites[field]
		isStale := last.Version > w.base && (!w.isReply || last.By != w.writer())
		switch {
		case !w.role.MayWrite(field):
			refused = append(refused, trace.Refusal{Field: field, Act: "write"})
		case isStale && project.ShapeOf(field) != project.Growing && !s.holds(field, w.fields[field]):
			refused = append(refused, trace.Refusal{Field: field, Act: "write", After: last.By})
		}
	}
	return refused
}

// schemaProblems returns how the fields would break the workflow's schema after a write.
func (s *state) schemaProblems(w write) []string {
	if s.workflow.Schema == nil {
		return nil
	}
	trial := state{Task: s.Task, Values: maps.Clone(s.Values), LastWrites: maps.Clone(s.LastWrites)}
	trial.apply(w)
	return s.workflow.Schema.Check(trial.Values.nest())
}

// holds reports whether writing v to a field would change nothing.
func (s *state) holds(field string, v any) bool {
	now := s.Values[field]
	switch {
	case project.ShapeOf(field) == project.Growing:
		return len(newItems(now, v)) == 0
	case now != nil && project.SectionOf(field) == "artifacts":
		return value.Equal(now, v) || s.LastWrites[field].Digest == digest(v)
	}
	return value.Equal(now, v) || now == nil && field == "open_questions" && value.Blank(v)
}

// apply makes a write without checking it, and returns the fields that it changed.
func (s *state) apply(w write) (changed []string) {
	for _, field := range project.Names(w.fields) {
		v := w.fields[field]
		if s.holds(field, v) {
			continue
		}
		last := lastWrite{Version: s.Task.Version + 1, By: w.writer(), Revision: s.LastWrites[field].Revision}
		key, isArtifact := strings.CutPrefix(field, "artifacts.")
		switch {
		case v == nil:
			delete(s.Values, field)
		case project.ShapeOf(field) == project.Growing:
			items, _ := s.Values[field].([]any)
			s.Values[field] = slices.Concat(items, newItems(items, v))
		case isArtifact:
			last.Revision++
			last.Digest = digest(v)
			ref := fmt.Sprintf("%s@%d", key, last.Revision)
			s.Values[field] = ref
			s.attached = append(s.attached, Record{Space: artifactSpace + s.Task.ID, Key: ref, Body: value.JSON(v)})
		default:
			s.Values[field] = v
		}
		s.LastWrites[field] = last
		changed = append(changed, field)
	}
	return changed
}

// newItems returns the items of a written list that the list held does not have.
func newItems(held, written any) []any {
	seen := map[string]bool{}
	heldItems, _ := held.([]any)
	for _, item := range heldItems {
		seen[string(value.JSON(item))] = true
	}
	var added []any
	writtenItems, _ := written.([]any)
	for _, item := range writtenItems {
		key := string(value.JSON(item))
		if !seen[key] {
			seen[key] = true
			added = append(added, item)
		}
	}
	return added
}

func digest(v any) string { return fmt.Sprintf("%.12x", sha256.Sum256(value.JSON(v))) }
