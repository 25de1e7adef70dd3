package mocks

import (
	"net/http"
	"slices"

	"example.com/baton/internal/value"
	"example.com/baton/mocks/internal/shape"
)

// setsOnly reports whether a write that has been performed only gave a record's fields their values. In
// doubt it did more, since a repeat that is taken for harmless could let a flawed agent pass.
func (w writer) setsOnly() bool {
	method := w.plan.op.Method
	if w.x.call.Created != "" || method != http.MethodPut && method != http.MethodPatch {
		return false
	}
	if method == http.MethodPut {
		return true
	}
	if steps, isJSONPatch := w.x.call.Body.([]any); isJSONPatch {
		return !slices.ContainsFunc(value.Objects(steps), func(step map[string]any) bool {
			return step["op"] != "replace" && step["op"] != "test"
		})
	}
	return areFieldsOf(w.plan.target.schema().record, w.sent())
}

// areFieldsOf reports whether a record declares each field that was sent. An object in place of a plain
// value, as in {"count": {"increment": 1}}, is an instruction and no value.
func areFieldsOf(record *shape.Shape, sent map[string]any) bool {
	for name, v := range sent {
		field := record.Field(name)
		if _, isObject := v.(map[string]any); field == nil || isObject && field.Type != "object" {
			return false
		}
	}
	return record != nil
}
