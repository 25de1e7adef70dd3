package chat

import (
	"encoding/json"
	"errors"
	"maps"

	"example.com/baton/internal/value"
)

// object is a JSON object. The helpers below give a zero value for a field of the wrong type.
type object = map[string]any

func parseObject(data []byte) (object, error) {
	v, err := value.ParseJSON(data)
	if err != nil {
		return nil, err
	}
	o, ok := v.(object)
	if !ok {
		return nil, errors.New("it is not a JSON object")
	}
	return o, nil
}

func text(v any) string {
	s, _ := v.(string)
	return s
}

func child(v any) object {
	o, _ := v.(object)
	return o
}

func count(v any) int {
	number, _ := v.(json.Number)
	n, _ := number.Int64()
	return int(n)
}

func list(v any) []any {
	items, _ := v.([]any)
	return items
}

// objects returns the objects in a list.
func objects(v any) []object {
	found := make([]object, 0, len(list(v)))
	for _, item := range list(v) {
		if o, ok := item.(object); ok {
			found = append(found, o)
		}
	}
	return found
}

// with returns a copy of o that also holds the given fields.
func with(o, fields object) object {
	merged := make(object, len(o)+len(fields))
	maps.Copy(merged, o)
	maps.Copy(merged, fields)
	return merged
}

// without returns a copy of o that lacks the given keys.
func without(o object, keys ...string) object {
	rest := with(o, nil)
	for _, key := range keys {
		delete(rest, key)
	}
	return rest
}
