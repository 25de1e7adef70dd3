package learn

import (
	"slices"
	"strings"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// A field is one part of a value, such as a handoff. Within a list of objects, it stands for that part
// of every item, and so has several places.
type field struct {
	whole  any // the value that it is part of
	path   string
	places []value.Loc
	values []any
}

// fieldsOf takes a value apart. A list of plain values is one field, and so is a value with no parts.
func fieldsOf(whole any) (fields []field) {
	indexByPath := map[string]int{}
	value.Walk(whole, func(at value.Loc, v any) bool {
		if hasFields(v) {
			return true
		}
		path := pathOf(at)
		if _, known := indexByPath[path]; !known {
			indexByPath[path] = len(fields)
			fields = append(fields, field{whole: whole, path: path})
		}
		f := &fields[indexByPath[path]]
		f.places = append(f.places, slices.Clone(at))
		f.values = append(f.values, v)
		return false
	})
	return fields
}

// hasFields reports whether a value is an object that is not empty, or a list of objects.
func hasFields(v any) bool {
	switch v := v.(type) {
	case map[string]any:
		return len(v) > 0
	case []any:
		return len(v) > 0 && value.TypeOf(v[0]) == "object"
	}
	return false
}

var plainKey = value.Pattern(`^[\pL_][\pL\d_-]*$`)

// pathOf writes a place as a path that stands for it in every item of its lists. It falls back on
// JSONPath for a key that the dotted form cannot hold.
func pathOf(at value.Loc) string {
	var dotted, bracketed strings.Builder
	isPlain := len(at) > 0
	for _, step := range at {
		key, isKey := step.(string)
		if !isKey {
			dotted.WriteString("[*]")
			bracketed.WriteString("[*]")
			continue
		}
		isPlain = isPlain && plainKey().MatchString(key)
		dotted.WriteString("." + key)
		bracketed.WriteString("[" + string(value.JSON(key)) + "]")
	}
	if isPlain {
		return strings.TrimPrefix(dotted.String(), ".")
	}
	return "$" + bracketed.String()
}

// name returns the last key of the field's path.
func (f field) name() string { return f.places[0].Field() }

// isNamedLikeID reports whether the field has the name of an id, and holds a value that could be one.
func (f field) isNamedLikeID() bool {
	couldBeID := func(v any) bool { return !value.Blank(v) && value.TypeOf(v) != "boolean" }
	return naming.IsIDField(f.name()) && slices.ContainsFunc(f.values, couldBeID)
}

// isCoveredBy reports whether one of the paths selects the field, a part of it, or what holds it.
func (f field) isCoveredBy(paths ...value.Path) bool {
	for _, path := range paths {
		for _, match := range path.Select(f.whole) {
			if f.places[0].Within(match.At) || match.At.Within(f.places[0]) {
				return true
			}
		}
	}
	return false
}

// isDeclaredBy reports whether one of a contract's ids stands for the field, or for a copy of it.
func (f field) isDeclaredBy(ids ...project.ID) bool {
	return slices.ContainsFunc(ids, func(id project.ID) bool {
		held, _ := id.Path.First(f.whole)
		return f.isCoveredBy(id.Path) || value.Equal(held, f.values[0])
	})
}
