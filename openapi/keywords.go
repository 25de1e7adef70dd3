package openapi

import (
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/baton/internal/schemas"
	"example.com/baton/internal/value"
	"github.com/getkin/kin-openapi/openapi3"
)

// setRespelt reads the keywords that the model spells in another way.
func setRespelt(s *openapi3.Schema, node map[string]any) {
	if node["exclusiveMinimum"] == true {
		s.ExclusiveMin.Bool = new(true)
	}
	if node["exclusiveMaximum"] == true {
		s.ExclusiveMax.Bool = new(true)
	}
	if node["type"] == "file" {
		s.Format = "binary"
	}
	if constant, ok := node["const"]; ok && constant == nil {
		s.Enum = []any{nil}
	}
	if written := node["discriminator"]; written != nil {
		s.Discriminator = discriminator(written, slices.Concat(s.OneOf, s.AnyOf))
	}
	if s.Type.Is("string") {
		s.Enum = asStrings(s.Enum)
	}
}

func setAnnotation(s *openapi3.Schema, key string, v any) {
	switch key {
	case "description":
		s.Description = text(v)
	case "default":
		s.Default = v
	case "example":
		s.Example = v
	case "examples":
		s.Examples = value.AsList(v)
	case "readOnly":
		s.ReadOnly = flag(v)
	case "writeOnly":
		s.WriteOnly = flag(v)
	case "nullable", "x-nullable":
		s.Nullable = s.Nullable || flag(v)
	}
}

func (r *resolver) setAssertion(s *openapi3.Schema, key string, v any) {
	switch key {
	case "type":
		s.Type = r.types(v)
	case "format":
		s.Format = text(v)
	case "enum":
		s.Enum = value.AsList(v)
	case "const":
		s.Const = v
	case "required":
		s.Required = distinct(texts(v))
	case "uniqueItems":
		s.UniqueItems = flag(v)
	case "pattern":
		s.Pattern = r.pattern(text(v))
	case "dependentRequired":
		for name, needs := range value.AsObject(v) {
			s.DependentRequired = with(s.DependentRequired, name, distinct(texts(needs)))
		}
	}
}

func (r *resolver) types(v any) *openapi3.Types {
	names := value.AsList(v)
	if names == nil {
		names = []any{v}
	}
	var types openapi3.Types
	for _, written := range names {
		switch name := strings.ToLower(value.Text(written)); name {
		case "null", "boolean", "integer", "number", "string", "array", "object":
			types = append(types, name)
		case "file":
			types = append(types, "string")
		default:
			r.warn("the type %s is not one of JSON Schema's, so it allows any value", value.Short(written))
			return nil
		}
	}
	if len(types) == 0 {
		return nil
	}
	return new(openapi3.Types(distinct(types)))
}

// pattern returns a pattern that compiles, less the slashes of a JavaScript literal, or "".
func (r *resolver) pattern(pattern string) string {
	if strings.HasPrefix(pattern, "/^") && strings.HasSuffix(pattern, "/") {
		pattern = pattern[1 : len(pattern)-1]
	}
	if _, err := schemas.CompilePattern(pattern); err != nil {
		r.warn("the pattern %q is no regular expression, so it allows any text", pattern)
		return ""
	}
	return pattern
}

// setBound sets a numeric keyword.
func setBound(s *openapi3.Schema, key string, v any) {
	written, _ := v.(json.Number)
	if written == "" {
		return
	}
	number, err := written.Float64()
	if err != nil {
		return
	}
	switch {
	case key == "minimum":
		s.Min = &number
	case key == "maximum":
		s.Max = &number
	case key == "exclusiveMinimum":
		s.ExclusiveMin.Value = &number
	case key == "exclusiveMaximum":
		s.ExclusiveMax.Value = &number
	case key == "multipleOf" && number > 0:
		s.MultipleOf = &number
	default:
		setCount(s, key, uint64(min(max(number, 0), math.MaxInt32)))
		return
	}
	// The model's bounds are float64, so one that it rounds is also kept exactly, for the validator.
	if !value.Equal(written, json.Number(strconv.FormatFloat(number, 'f', -1, 64))) {
		s.Extensions = with(s.Extensions, key, v)
	}
}

func setCount(s *openapi3.Schema, key string, count uint64) {
	switch key {
	case "minLength":
		s.MinLength = count
	case "maxLength":
		s.MaxLength = &count
	case "minItems":
		s.MinItems = count
	case "maxItems":
		s.MaxItems = &count
	case "minProperties":
		s.MinProps = count
	case "maxProperties":
		s.MaxProps = &count
	case "minContains":
		s.MinContains = &count
	case "maxContains":
		s.MaxContains = &count
	}
}

// asStrings mends the enum of a string whose author left `1` or `true` unquoted.
func asStrings(enum []any) []any {
	mended := slices.Clone(enum)
	for i, item := range mended {
		if written := text(item); written != "" {
			mended[i] = written
		}
	}
	return mended
}

// distinct returns names without repeats, in their order.
func distinct(names []string) []string {
	kept := make([]string, 0, len(names))
	for _, name := range names {
		if !slices.Contains(kept, name) {
			kept = append(kept, name)
		}
	}
	return kept
}
