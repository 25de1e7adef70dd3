// Package schemas answers questions about a resolved schema, looking through its allOf, oneOf and anyOf.
//
// Decoding a request, translating a schema for the validator and making up a mock's values all start here, so they
// agree on which schemas apply to a value. Circular schemas are safe.
package schemas

import (
	"maps"
	"slices"

	"github.com/getkin/kin-openapi/openapi3"
)

// A List is schemas that apply to one value. Each stands once, before its own parts. A nil List says nothing.
type List []*openapi3.Schema

// AllOf returns the schemas that a value must fit if it fits s: s itself and its allOf parts, at any depth.
func AllOf(s *openapi3.Schema) List { return List(nil).add(s, false) }

// Possible returns the schemas that may apply to a value that fits ref: those of [AllOf], and every branch of a
// oneOf or an anyOf among them. ref may be nil.
func Possible(ref *openapi3.SchemaRef) List { return List(nil).addPossible(ref) }

// And returns l with those schemas of AllOf(s) that it lacks.
func (l List) And(s *openapi3.Schema) List { return l.add(s, false) }

func (l List) addPossible(ref *openapi3.SchemaRef) List {
	if ref == nil {
		return l
	}
	return l.add(ref.Value, true)
}

func (l List) add(s *openapi3.Schema, withChoices bool) List {
	if s == nil || slices.Contains(l, s) {
		return l
	}
	l = append(l, s)
	parts := s.AllOf
	if withChoices {
		parts = slices.Concat(s.AllOf, s.OneOf, s.AnyOf)
	}
	for _, part := range parts {
		l = l.add(part.Value, withChoices)
	}
	return l
}

// Allows reports whether one of the schemas names a JSON type, or implies it by having properties or items.
func (l List) Allows(jsonType string) bool {
	return slices.ContainsFunc(l, func(s *openapi3.Schema) bool {
		if s.Type != nil {
			return s.Type.Includes(jsonType) || jsonType == "null" && s.Nullable
		}
		return jsonType == "object" && len(s.Properties) > 0 || jsonType == "array" && s.Items != nil
	})
}

// Declares reports whether one of the schemas has a property of this name.
func (l List) Declares(name string) bool {
	return slices.ContainsFunc(l, func(s *openapi3.Schema) bool { return s.Properties[name] != nil })
}

// FieldNames returns the sorted names of the declared properties.
func (l List) FieldNames() []string {
	var names []string
	for _, s := range l {
		names = slices.AppendSeq(names, maps.Keys(s.Properties))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Declarations returns the schema that each of l gives a property, in the order of l.
func (l List) Declarations(name string) (refs []*openapi3.SchemaRef) {
	for _, s := range l {
		if property := s.Properties[name]; property != nil {
			refs = append(refs, property)
		}
	}
	return refs
}

// Field returns the schemas that may apply to a field of an object, whether or not it is declared.
func (l List) Field(name string) (field List) {
	for _, s := range l {
		if property := s.Properties[name]; property != nil {
			field = field.addPossible(property)
			continue
		}
		for _, pattern := range slices.Sorted(maps.Keys(s.PatternProperties)) {
			if MatchPattern(pattern, name) {
				field = field.addPossible(s.PatternProperties[pattern])
			}
		}
		field = field.addPossible(s.AdditionalProperties.Schema)
	}
	return field
}

// Item returns the schemas that may apply to the item of a list at an index.
func (l List) Item(index int) (item List) {
	for _, s := range l {
		if index < len(s.PrefixItems) {
			item = item.addPossible(s.PrefixItems[index])
		} else {
			item = item.addPossible(s.Items)
		}
	}
	return item
}
