package value

// These read a document whose shape nobody has checked. A value of another type reads as absent.

// AsString returns v if it is a string, and else "". [Text] spells any value.
func AsString(v any) string {
	text, _ := v.(string)
	return text
}

// AsObject returns v if it is an object, and else nil.
func AsObject(v any) map[string]any {
	object, _ := v.(map[string]any)
	return object
}

// AsList returns v if it is a list, and else nil.
func AsList(v any) []any {
	list, _ := v.([]any)
	return list
}

// Objects returns the objects in a list.
func Objects(v any) []map[string]any {
	found := make([]map[string]any, 0, len(AsList(v)))
	for _, item := range AsList(v) {
		if object, ok := item.(map[string]any); ok {
			found = append(found, object)
		}
	}
	return found
}

// FirstField returns the first of these fields that is not null, or nil.
func FirstField(object map[string]any, keys ...string) any {
	for _, key := range keys {
		if object[key] != nil {
			return object[key]
		}
	}
	return nil
}
