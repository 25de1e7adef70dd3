package openapi

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"example.com/baton/internal/value"
)

// text returns a scalar as text, as YAML makes a number of `version: 2`.
func text(v any) string {
	switch v.(type) {
	case nil, map[string]any, []any:
		return ""
	}
	return value.Text(v)
}

func texts(v any) []string {
	var out []string
	for _, item := range value.AsList(v) {
		out = append(out, text(item))
	}
	return out
}

func flag(v any) bool { return v == true || v == "true" }

// sorted ranges over m in the order of its keys.
func sorted[V any](m map[string]V) iter.Seq2[string, V] {
	return func(yield func(string, V) bool) {
		for _, key := range slices.Sorted(maps.Keys(m)) {
			if !yield(key, m[key]) {
				return
			}
		}
	}
}

func isExtension(key string) bool { return strings.HasPrefix(key, "x-") }

// with sets a key in m, which it makes if it is nil.
func with[V any](m map[string]V, key string, v V) map[string]V {
	if m == nil {
		m = map[string]V{}
	}
	m[key] = v
	return m
}

// walk visits every object of a document whose keys are keywords. It tells a keyword from a
// property of the same name, and stays out of data, where "$ref" and "enum" mean nothing.
func walk(v any, visit func(node map[string]any)) {
	for _, item := range value.AsList(v) {
		walk(item, visit)
	}
	node := value.AsObject(v)
	if node == nil {
		return
	}
	visit(node)
	for key, child := range node {
		switch key {
		case "example", "x-example", "examples", "x-examples", "value", "default", "enum", "const":
		case "properties", "patternProperties", "dependentSchemas", "schemas", "definitions", "$defs",
			"responses", "parameters", "headers", "requestBodies", "securitySchemes":
			walkNamed(child, visit)
		default:
			walk(child, visit)
		}
	}
}

// walkNamed walks a map whose keys are the author's own names.
func walkNamed(v any, visit func(node map[string]any)) {
	named := value.AsObject(v)
	if _, isRef := named["$ref"].(string); isRef || named == nil {
		walk(v, visit)
		return
	}
	for _, child := range named {
		walk(child, visit)
	}
}
