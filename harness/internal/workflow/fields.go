package workflow

import (
	"fmt"
	"slices"
	"strings"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/relay/task"
	"example.com/baton/internal/value"
)

// fieldMap holds fields by their full names, such as "goal" and "entities.customer_id". A field is the
// unit of access and of conflict.
type fieldMap map[string]any

// keyPattern is for task ids and for the keys of artifacts and memory, all of which stand in URLs.
var keyPattern = value.Pattern(`^\w[\w.-]{0,199}$`)

func checkKey(what, key string) error {
	if !keyPattern().MatchString(key) {
		return fmt.Errorf("%w %s %q: use up to 200 letters, digits, _, . and -", task.ErrInvalid, what, key)
	}
	return nil
}

// flatten returns the fields in an object's sections, and what is wrong with their shapes.
func flatten(object map[string]any) (fields fieldMap, problems []string) {
	fields = fieldMap{}
	for _, section := range project.Sections {
		v, present := object[section]
		if !present || v == nil && project.ShapeOf(section) != project.Whole {
			continue
		}
		if want := typeOf(section); v != nil && value.TypeOf(v) != want {
			problems = append(problems, fmt.Sprintf("%s must be of type %s, not %s", section, want, value.TypeOf(v)))
			continue
		}
		keyed, isKeyed := v.(map[string]any)
		if !isKeyed {
			fields[section] = v
		}
		for _, key := range project.Names(keyed) {
			fields[section+"."+key] = keyed[key]
			if section == "artifacts" && !keyPattern().MatchString(key) {
				const format = "the artifact key %q may hold only letters, digits, _, . and -"
				problems = append(problems, fmt.Sprintf(format, key))
			}
		}
	}
	// The task preset keeps its list of actions among the constraints.
	if actions, ok := fields["constraints.actions_taken"].([]any); ok {
		fields["actions_taken"] = slices.Concat(value.AsList(fields["actions_taken"]), actions)
	}
	delete(fields, "constraints.actions_taken")
	return fields, problems
}

// typeOf returns the JSON type of a section.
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
func (f fieldMap) nest() task.Fields {
	nested := task.Fields{}
	for field, v := range f {
		section, key, isKeyed := strings.Cut(field, ".")
		if !isKeyed {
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

// readBy returns the fields that a role may read.
func (f fieldMap) readBy(role *project.Role) fieldMap {
	readable := fieldMap{}
	for field, v := range f {
		if role.MayRead(field) {
			readable[field] = v
		}
	}
	return readable
}

func invalidFields(problems []string) error {
	return fmt.Errorf("%w fields: %s", task.ErrInvalid, strings.Join(problems, "; "))
}
