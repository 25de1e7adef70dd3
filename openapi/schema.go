package openapi

import (
	"slices"
	"sync"

	"github.com/getkin/kin-openapi/openapi3"

	"example.com/baton/internal/value"
)

// A resolver turns parts of a source into kin-openapi's model. kin-openapi's own loader resolves a
// whole document at once, stops at the first flaw and rounds large numbers; this one takes only what
// is asked for, and drops a keyword that makes no sense.
type resolver struct {
	*source
	mu    sync.Mutex                  // held while anything is being resolved
	named map[string]*openapi3.Schema // by ref
	// siblings says whether the keywords beside a $ref apply, as they do from OpenAPI 3.1 on.
	siblings bool
}

func newResolver(src *source) *resolver {
	return &resolver{source: src, named: map[string]*openapi3.Schema{}, siblings: src.version() >= "3.1"}
}

// schema resolves v and all that it refers to. What is no schema allows any value.
func (r *resolver) schema(v any) *openapi3.SchemaRef {
	if ref, ok := r.bareRef(v); ok {
		return r.referred(ref)
	}
	s := new(openapi3.Schema)
	r.fill(s, v)
	return s.NewRef()
}

// referred returns the one Schema that stands for a ref's target, so cycles of refs become cycles of pointers.
func (r *resolver) referred(ref string) *openapi3.SchemaRef {
	last := ref
	target, _ := r.lookup(last)
	for range maxHops {
		next, ok := r.bareRef(target)
		if !ok {
			break
		}
		last = next
		target, _ = r.lookup(last)
	}
	s := r.named[last]
	if s == nil {
		s = new(openapi3.Schema)
		r.named[last] = s
		if target == nil {
			r.dangling(last)
		}
		r.fill(s, target)
	}
	return openapi3.NewSchemaRef(ref, s)
}

// bareRef returns the ref in v, if nothing beside it bears on which values are valid.
func (r *resolver) bareRef(v any) (string, bool) {
	ref, ok := value.AsObject(v)["$ref"].(string)
	if !ok {
		return "", false
	}
	for key := range value.AsObject(v) {
		if key != "$ref" && r.appliesBesideRef(key) {
			return "", false
		}
	}
	return ref, true
}

// appliesBesideRef lets through, in every version, the marks that authors put beside a $ref and mean.
func (r *resolver) appliesBesideRef(keyword string) bool {
	switch keyword {
	case "$ref", "nullable", "x-nullable", "readOnly", "writeOnly":
		return true
	case "description", "summary", "title", "example", "examples", "deprecated":
		return false
	}
	return r.siblings && !isExtension(keyword)
}

func (r *resolver) fill(s *openapi3.Schema, v any) {
	if always, ok := v.(bool); ok {
		s.Always = &always
	}
	node := value.AsObject(v)
	_, hasRef := node["$ref"].(string)
	for key, v := range node {
		if !hasRef || r.appliesBesideRef(key) {
			setAnnotation(s, key, v)
			setBound(s, key, v)
			r.setAssertion(s, key, v)
			r.setSubschemas(s, key, v)
		}
	}
	for _, keyword := range [...]string{"$ref", "$dynamicRef"} {
		if ref, ok := node[keyword].(string); ok {
			s.AllOf = slices.Insert(s.AllOf, 0, r.referred(ref))
		}
	}
	setRespelt(s, node)
}

func (r *resolver) setSubschemas(s *openapi3.Schema, key string, v any) {
	switch key {
	case "allOf":
		s.AllOf = r.schemaList(v)
	case "anyOf":
		s.AnyOf = r.schemaList(v)
	case "oneOf":
		s.OneOf = r.schemaList(v)
	case "prefixItems":
		s.PrefixItems = r.schemaList(v)
	case "items":
		s.Items = r.schema(v)
	case "not":
		s.Not = r.schema(v)
	case "if":
		s.If = r.schema(v)
	case "then":
		s.Then = r.schema(v)
	case "else":
		s.Else = r.schema(v)
	case "contains":
		s.Contains = r.schema(v)
	case "propertyNames":
		s.PropertyNames = r.schema(v)
	case "properties":
		s.Properties = r.schemaMap(v)
	case "dependentSchemas":
		s.DependentSchemas = r.schemaMap(v)
	case "patternProperties":
		for pattern, sub := range value.AsObject(v) {
			s.PatternProperties = with(s.PatternProperties, r.pattern(pattern), r.schema(sub))
		}
	case "additionalProperties":
		s.AdditionalProperties = r.boolSchema(v)
	case "unevaluatedProperties":
		s.UnevaluatedProperties = r.boolSchema(v)
	case "unevaluatedItems":
		s.UnevaluatedItems = r.boolSchema(v)
	}
}

func (r *resolver) schemaList(v any) openapi3.SchemaRefs {
	var refs openapi3.SchemaRefs
	for _, item := range value.AsList(v) {
		refs = append(refs, r.schema(item))
	}
	return refs
}

func (r *resolver) schemaMap(v any) openapi3.Schemas {
	node := r.follow(v)
	refs := make(openapi3.Schemas, len(node))
	for name, item := range node {
		refs[name] = r.schema(item)
	}
	return refs
}

func (r *resolver) boolSchema(v any) openapi3.BoolSchema {
	if has, ok := v.(bool); ok {
		return openapi3.BoolSchema{Has: &has}
	}
	return openapi3.BoolSchema{Schema: r.schema(v)}
}
