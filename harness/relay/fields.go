package relay

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/relay/internal/store"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// flat holds fields by their full names, such as "goal" and "entities.customer_id". A field is the
// unit of access and of conflict.
type flat map[string]any

// stamp tells of a field's last write.
type stamp struct {
	Version  int    `json:"version"` // of the task
	By       string `json:"by"`
	Revision int    `json:"revision,omitzero"` // an artifact's own version
	Digest   string `json:"digest,omitzero"`   // of an artifact's content
}

// keyPattern is for task ids and artifact keys, which stand in URLs.
var keyPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\w[\w.-]{0,199}$`) })

// flatten returns the fields in an object's sections, and what is wrong with their shapes.
func flatten(object map[string]any) (fields flat, problems []string) {
	fields = flat{}
	for _, section := range project.Sections {
		v, present := object[section]
		if !present || v == nil && project.ShapeOf(section) != project.Whole {
			continue
		}
		if want := typeOf(section); v != nil && value.TypeOf(v) != want {
			problems = append(problems, fmt.Sprintf("%s must be of type %s, not %s", section, want, value.TypeOf(v)))
			continue
		}
		keyed, ok := v.(map[string]any)
		if !ok {
			fields[section] = v
		}
		for _, key := range project.Names(keyed) {
			fields[section+"."+key] = keyed[key]
			if section == "artifacts" && !keyPattern().MatchString(key) {
				problems = append(problems, fmt.Sprintf("the artifact key %q may hold only letters, digits, _, . and -", key))
			}
		}
	}
	// The task preset keeps its list of actions among the constraints.
	if actions, ok := fields["constraints.actions_taken"].([]any); ok {
		listed, _ := fields["actions_taken"].([]any)
		fields["actions_taken"] = slices.Concat(listed, actions)
	}
	delete(fields, "constraints.actions_taken")
	return fields, problems
}

func typeOf(section string) string {
	switch {
	case project.ShapeOf(section) == project.Keyed:
		return "object"
	case section == "goal":
		return "string"
	}
	return "array"
}

// nest is the reverse of [flatten].
func (f flat) nest() Fields {
	nested := Fields{}
	for field, v := range f {
		section, key, keyed := strings.Cut(field, ".")
		if !keyed {
			nested[section] = v
			continue
		}
		if nested[section] == nil {
			nested[section] = map[string]any{}
		}
		nested[section].(map[string]any)[key] = v
	}
	return nested
}

// readBy is the input filter: it returns the fields that a role may read.
func (f flat) readBy(role *project.Role) flat {
	readable := flat{}
	for field, v := range f {
		if role.MayRead(field) {
			readable[field] = v
		}
	}
	return readable
}

// write is one writer's change to a task.
type write struct {
	role   *project.Role // nil for the operator
	base   int           // the version of the task that the writer saw
	fields flat
	// reply is set for a hop's reply, which cannot clash with what its agent wrote during the hop.
	reply bool
}

func (w write) by() string {
	if w.role == nil {
		return project.Operator
	}
	return w.role.Name
}

// refusals returns why a write may not be made, field by field.
func (s *state) refusals(w write) []trace.Refusal {
	var refused []trace.Refusal
	for _, field := range project.Names(w.fields) {
		last := s.Stamps[field]
		overtaken := last.Version > w.base && (!w.reply || last.By != w.by())
		switch {
		case !w.role.MayWrite(field):
			refused = append(refused, trace.Refusal{Field: field, Act: "write"})
		case overtaken && project.ShapeOf(field) != project.Growing && !s.holds(field, w.fields[field]):
			refused = append(refused, trace.Refusal{Field: field, Act: "write", After: last.By})
		}
	}
	return refused
}

// misfits returns how the fields would break the workflow's schema after a write.
func (s *state) misfits(w write) []string {
	if s.workflow.Schema == nil {
		return nil
	}
	trial := state{Task: s.Task, Values: maps.Clone(s.Values), Stamps: maps.Clone(s.Stamps)}
	trial.apply(w)
	return s.workflow.Schema.Check(trial.Values.nest())
}

// holds reports whether writing v to a field would change nothing.
func (s *state) holds(field string, v any) bool {
	now := s.Values[field]
	switch {
	case project.ShapeOf(field) == project.Growing:
		return len(fresh(now, v)) == 0
	case now != nil && project.SectionOf(field) == "artifacts":
		return value.Equal(now, v) || s.Stamps[field].Digest == digest(v)
	}
	return value.Equal(now, v) || now == nil && field == "open_questions" && value.Blank(v)
}

// apply makes a write, and returns the fields that it changed.
func (s *state) apply(w write) (changed []string) {
	for _, field := range project.Names(w.fields) {
		v := w.fields[field]
		if s.holds(field, v) {
			continue
		}
		last := stamp{Version: s.Task.Version + 1, By: w.by(), Revision: s.Stamps[field].Revision}
		switch key, isArtifact := strings.CutPrefix(field, "artifacts."); {
		case v == nil:
			delete(s.Values, field)
		case project.ShapeOf(field) == project.Growing:
			items, _ := s.Values[field].([]any)
			s.Values[field] = slices.Concat(items, fresh(items, v))
		case isArtifact:
			last.Revision, last.Digest = last.Revision+1, digest(v)
			ref := fmt.Sprintf("%s@%d", key, last.Revision)
			s.Values[field] = ref
			s.with = append(s.with, store.Record{Space: artifactSpace + s.Task.ID, Key: ref, Body: value.JSON(v)})
		default:
			s.Values[field] = v
		}
		s.Stamps[field] = last
		changed = append(changed, field)
	}
	return changed
}

// fresh returns the items of the list written that the list held does not have.
func fresh(held, written any) []any {
	have := map[string]bool{}
	old, _ := held.([]any)
	for _, item := range old {
		have[string(value.JSON(item))] = true
	}
	var added []any
	items, _ := written.([]any)
	for _, item := range items {
		if key := string(value.JSON(item)); !have[key] {
			have[key], added = true, append(added, item)
		}
	}
	return added
}

func digest(v any) string { return fmt.Sprintf("%.12x", sha256.Sum256(value.JSON(v))) }
