package openapi

import (
	"encoding/json"
	"strings"

	"example.com/baton/internal/schemas"
	"example.com/baton/internal/value"
)

// typedScalar gives a text from a URL or a form the type that one of its schemas wants. If it fits none it stays
// text, and ok is false. Whether the result is valid is for the validator to say.
func typedScalar(written string, shape schemas.List) (v any, ok bool) {
	anyText := false
	for _, s := range shape {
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
	// Where both a text and an integer are allowed, 1.5 can only be the text.
	mayBeInteger := !anyText || !strings.Contains(written, ".")
	switch lower := strings.ToLower(written); {
	case isNumber(written) && (shape.Allows("number") || mayBeInteger && shape.Allows("integer")):
		return json.Number(written), true
	case (lower == "true" || lower == "false") && shape.Allows("boolean"):
		return lower == "true", true
	case anyText:
		return written, true
	case (written == "" || written == "null") && shape.Allows("null"):
		return nil, true
	}
	return written, false
}

func isNumber(written string) bool {
	isDigit := func(i int) bool { return '0' <= written[i] && written[i] <= '9' }
	return written != "" && (written[0] == '-' || isDigit(0)) && isDigit(len(written)-1) && json.Valid([]byte(written))
}

// typedJSON reads a text that holds JSON, where the shape wants that kind of object or list.
func typedJSON(written string, shape schemas.List) (any, bool) {
	isObject := strings.HasPrefix(written, "{") && shape.Allows("object")
	isList := strings.HasPrefix(written, "[") && shape.Allows("array")
	if isObject || isList {
		v, err := value.ParseJSON([]byte(written))
		return v, err == nil
	}
	return nil, false
}
