package openapi

import (
	"encoding/json"
	"slices"
	"strings"

	"example.com/baton/internal/value"
	"github.com/getkin/kin-openapi/openapi3"
)

// A shape is every schema that may apply to one value. It says what type to give a text from a URL
// or a form; whether the result is valid is the validator's business.
type shape []*openapi3.Schema

// add adds s and its allOf branches and, with choices, those of its oneOf and anyOf.
func (sh shape) add(s *openapi3.Schema, choices bool) shape {
	if s == nil || slices.Contains(sh, s) {
		return sh
	}
	sh = append(sh, s)
	branches := s.AllOf
	if choices {
		branches = slices.Concat(s.AllOf, s.OneOf, s.AnyOf)
	}
	for _, branch := range branches {
		sh = sh.add(branch.Value, choices)
	}
	return sh
}

func (sh shape) with(ref *openapi3.SchemaRef) shape {
	if ref == nil {
		return sh
	}
	return sh.add(ref.Value, true)
}

func (sh shape) allows(jsonType string) bool {
	return slices.ContainsFunc(sh, func(s *openapi3.Schema) bool {
		if s.Type != nil {
			return s.Type.Includes(jsonType) || jsonType == "null" && s.Nullable
		}
		return jsonType == "object" && len(s.Properties) > 0 || jsonType == "array" && s.Items != nil
	})
}

func (sh shape) declares(name string) bool {
	return slices.ContainsFunc(sh, func(s *openapi3.Schema) bool { return s.Properties[name] != nil })
}

// fieldNames returns the sorted names of the declared properties.
func (sh shape) fieldNames() []string {
	var names []string
	for _, s := range sh {
		for name := range s.Properties {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (sh shape) field(name string) (field shape) {
	for _, s := range sh {
		if property := s.Properties[name]; property != nil {
			field = field.with(property)
			continue
		}
		for pattern, property := range sorted(s.PatternProperties) {
			if MatchPattern(pattern, name) {
				field = field.with(property)
			}
		}
		field = field.with(s.AdditionalProperties.Schema)
	}
	return field
}

func (sh shape) item(i int) (item shape) {
	for _, s := range sh {
		if i < len(s.PrefixItems) {
			item = item.with(s.PrefixItems[i])
		} else {
			item = item.with(s.Items)
		}
	}
	return item
}

// scalar gives a text the type that the shape wants. If it fits none it stays text, and ok is false.
func (sh shape) scalar(written string) (v any, ok bool) {
	anyText := false
	for _, s := range sh {
		for _, choice := range s.Enum {
			if choice != nil && text(choice) == written {
				return choice, true
			}
		}
		if s.Const != nil && text(s.Const) == written {
			return s.Const, true
		}
		anyText = anyText || s.Type.Includes("string") && s.Enum == nil && s.Const == nil
	}
	switch lower := strings.ToLower(written); {
	case isNumber(written) && (sh.allows("number") || sh.allows("integer") && (!anyText || !strings.Contains(written, "."))):
		return json.Number(written), true
	case (lower == "true" || lower == "false") && sh.allows("boolean"):
		return lower == "true", true
	case anyText:
		return written, true
	case (written == "" || written == "null") && sh.allows("null"):
		return nil, true
	}
	return written, false
}

func isNumber(written string) bool {
	isDigit := func(i int) bool { return '0' <= written[i] && written[i] <= '9' }
	return written != "" && (written[0] == '-' || isDigit(0)) && isDigit(len(written)-1) && json.Valid([]byte(written))
}

// structured reads a text that holds JSON, where the shape wants that kind of object or list.
func (sh shape) structured(written string) (any, bool) {
	if strings.HasPrefix(written, "{") && sh.allows("object") || strings.HasPrefix(written, "[") && sh.allows("array") {
		v, err := value.ParseJSON([]byte(written))
		return v, err == nil
	}
	return nil, false
}
