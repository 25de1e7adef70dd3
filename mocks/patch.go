package mocks

import (
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"example.com/baton/internal/value"
)

// mergePatch applies a JSON merge patch (RFC 7396) to a copy of fields.
func mergePatch(fields, patch map[string]any) map[string]any {
	out := make(map[string]any, len(fields)+len(patch))
	maps.Copy(out, fields)
	for name, v := range patch {
		switch v := v.(type) {
		case nil:
			delete(out, name)
		case map[string]any:
			out[name] = mergePatch(value.AsObject(out[name]), v)
		default:
			out[name] = v
		}
	}
	return out
}

// fromJSONPatch turns the steps of a JSON Patch (RFC 6902) into a merge patch for fields. It knows add, replace and
// remove on objects, and an add at the end of a top-level list.
func fromJSONPatch(fields map[string]any, steps []any) map[string]any {
	patch := map[string]any{}
	for _, step := range value.Objects(steps) {
		pointer := value.AsString(step["path"])
		isKnown := step["op"] == "add" || step["op"] == "replace" || step["op"] == "remove"
		if !isKnown || !strings.HasPrefix(pointer, "/") {
			continue
		}
		keys := slices.Collect(jsontext.Pointer(pointer).Tokens())
		if list, isList := fields[keys[0]].([]any); isList && len(keys) == 2 && keys[1] == "-" {
			patch[keys[0]] = append(slices.Clip(list), step["value"])
		} else {
			setAt(patch, keys, step["value"])
		}
	}
	return patch
}

// fieldAt returns what keys lead to within v, or nil.
func fieldAt(v any, keys []string) any {
	for _, key := range keys {
		v = value.AsObject(v)[key]
	}
	return v
}

// setAt sets the place that keys lead to. It copies the objects on the way, which may belong to a request or a record.
func setAt(object map[string]any, keys []string, v any) {
	for _, key := range keys[:len(keys)-1] {
		inner := map[string]any{}
		maps.Copy(inner, value.AsObject(object[key]))
		object[key] = inner
		object = inner
	}
	object[keys[len(keys)-1]] = v
}
