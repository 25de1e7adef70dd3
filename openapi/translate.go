package openapi

import (
	"slices"
	"strings"

	"example.com/baton/internal/schemas"
	"example.com/baton/internal/value"
	"github.com/getkin/kin-openapi/openapi3"
)

// A translation writes one of the model's schemas as JSON Schema 2020-12, so that a single exact
// validator serves every version of OpenAPI.
type translation struct {
	validators *validators
	links      []*validator // see linkKeyword
}

func (t *translation) ref(ref *openapi3.SchemaRef, v view) any {
	if ref.Ref == "" {
		return t.schema(ref.Value, v)
	}
	// A parent often lists its children under oneOf while they inherit from it. Coming back adds nothing.
	for outer := v.within; outer != nil; outer = outer.view.within {
		if outer.schema == ref.Value {
			return true
		}
	}
	t.links = append(t.links, t.validators.get(ref.Value, v))
	return map[string]any{linkKeyword: len(t.links) - 1}
}

func (t *translation) schema(s *openapi3.Schema, v view) any {
	if s == nil {
		return true
	}
	marshalled, _ := s.MarshalYAML() // This gives the keywords that are set, one level deep, and cannot fail.
	keywords := value.AsObject(marshalled)
	if keywords == nil {
		return marshalled
	}
	excused := excusedFields(s, v)
	v.excused = strings.Join(excused, "\n")
	out := map[string]any{}
	for key, arg := range keywords {
		if translated := t.keyword(key, arg, v); translated != nil {
			out[key] = translated
		}
	}
	isExcused := func(name string) bool { return slices.Contains(excused, name) }
	if required := slices.DeleteFunc(distinct(s.Required), isExcused); len(required) > 0 {
		out["required"] = anys(required)
	}
	translateBounds(s, out)
	if isChecked(s.Format, v) && len(s.Enum) == 0 {
		out["format"] = s.Format
	}
	translateChoice(s, out)
	if s.Nullable {
		return orNull(out)
	}
	return out
}

// keyword translates one keyword's argument, or returns nil for one that is dropped or handled apart.
func (t *translation) keyword(key string, arg any, v view) any {
	switch key {
	case "allOf", "anyOf", "oneOf", "then", "else", "dependentSchemas":
		// These are about the same value, so the view stays.
	case "if", "not":
		v = view{within: v.within} // A condition asks what is there, and excuses nothing.
	default:
		v = view{isRequest: v.isRequest} // The keyword is about another value.
	}
	switch arg := arg.(type) {
	case *openapi3.SchemaRef:
		return t.ref(arg, v)
	case openapi3.SchemaRefs:
		out := make([]any, len(arg))
		for i, ref := range arg {
			out[i] = t.ref(ref, v)
		}
		return out
	case openapi3.Schemas:
		out := make(map[string]any, len(arg))
		for name, ref := range arg {
			out[name] = t.ref(ref, v)
		}
		return out
	case *openapi3.Types:
		return anys(*arg)
	case *openapi3.BoolSchema:
		if arg.Has != nil {
			return *arg.Has
		}
		return t.ref(arg.Schema, v)
	}
	switch key {
	case "enum", "const", "pattern", "uniqueItems", "dependentRequired", "minLength", "maxLength",
		"minItems", "maxItems", "minProperties", "maxProperties", "minContains", "maxContains",
		"minimum", "maximum", "multipleOf":
		plain, _ := value.From(arg)
		return plain
	}
	return nil
}

func anys(names []string) []any {
	items := make([]any, len(names))
	for i, name := range names {
		items[i] = name
	}
	return items
}

// excusedFields returns the sorted names of the fields that a request leaves out, whichever allOf branch marks them.
func excusedFields(s *openapi3.Schema, v view) []string {
	if !v.isRequest {
		return nil
	}
	isReadOnly := func(s *openapi3.Schema) bool { return s.ReadOnly }
	names := strings.FieldsFunc(v.excused, func(r rune) bool { return r == '\n' })
	for _, part := range schemas.AllOf(s) {
		for name, property := range part.Properties {
			if slices.ContainsFunc(schemas.AllOf(property.Value), isReadOnly) {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// translateBounds writes exclusive bounds as numbers, and puts back those that float64 rounded.
func translateBounds(s *openapi3.Schema, out map[string]any) {
	if s.ExclusiveMin.Value != nil {
		out["exclusiveMinimum"] = *s.ExclusiveMin.Value
	}
	if s.ExclusiveMax.Value != nil {
		out["exclusiveMaximum"] = *s.ExclusiveMax.Value
	}
	for key, exact := range s.Extensions {
		if out[key] != nil {
			out[key] = exact
		}
	}
	if s.ExclusiveMin.IsTrue() && s.Min != nil {
		out["exclusiveMinimum"] = out["minimum"]
		delete(out, "minimum")
	}
	if s.ExclusiveMax.IsTrue() && s.Max != nil {
		out["exclusiveMaximum"] = out["maximum"]
		delete(out, "maximum")
	}
}

// isChecked keeps, for an API, only the formats whose meaning descriptions agree on.
func isChecked(format string, v view) bool {
	return format != "" && !v.isRequest ||
		slices.Contains([]string{"date", "date-time", "uuid", "email", "uri", "int32", "int64"}, format)
}

// orNull lets null through a translated schema.
func orNull(out map[string]any) map[string]any {
	for _, keyword := range [...]string{"enum", "const", "allOf", "anyOf", "not", "if"} {
		if out[keyword] != nil {
			return map[string]any{"if": map[string]any{"type": "null"}, "else": out}
		}
	}
	if types := value.AsList(out["type"]); types != nil && !slices.Contains(types, "null") {
		out["type"] = append(types, "null")
	}
	return out
}

// translateChoice lets a discriminator's tag pick its branch. Without a known tag, the plain oneOf or anyOf decides.
func translateChoice(s *openapi3.Schema, out map[string]any) {
	keyword, refs := "oneOf", s.OneOf
	if len(refs) == 0 {
		keyword, refs = "anyOf", s.AnyOf
	}
	branches := value.AsList(out[keyword])
	if branches == nil || keyword == "anyOf" && s.Discriminator == nil {
		return
	}
	delete(out, keyword)
	choice := map[string]any{keyword: branches}
	for i, ref := range refs {
		if tags := tagsOf(s.Discriminator, ref); tags != nil {
			name := s.Discriminator.PropertyName
			properties := map[string]any{name: map[string]any{"enum": tags}}
			tagged := map[string]any{"type": "object", "required": []any{name}, "properties": properties}
			choice = map[string]any{"if": tagged, "then": branches[i], "else": choice}
		}
	}
	out["allOf"] = append(value.AsList(out["allOf"]), choice)
}

// tagsOf returns the tags that pick a branch.
func tagsOf(d *openapi3.Discriminator, branch *openapi3.SchemaRef) (tags []any) {
	if d == nil {
		return nil
	}
	for tag, target := range sorted(d.Mapping) {
		if target.Value == branch.Value {
			tags = append(tags, tag)
		}
	}
	return tags
}
