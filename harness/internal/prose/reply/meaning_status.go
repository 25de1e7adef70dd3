package reply

import (
	"maps"
	"slices"
	"strings"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// Status returns a structured reply's status in lower case, or "" if it has none.
func Status(reply any) string {
	object, _ := reply.(map[string]any)
	text, _ := object["status"].(string)
	return strings.ToLower(text)
}

// errorFields are all that a bare error object holds, as in {"error": "no such order", "code": 404}.
var errorFields = naming.SetOf("error errors message code detail details")

// OutcomeOf returns what a structured value says of the work, by its status or by a flag such as
// success. It is empty for plain text, and for fields that say nothing of it. A sign of failure beats
// one of success.
func OutcomeOf(reply any) naming.Outcome {
	object, isObject := reply.(map[string]any)
	if !isObject {
		return ""
	}
	flagged := func(flag bool) bool { return object["success"] == flag || object["ok"] == flag }
	switch byStatus := naming.OutcomeOf(Status(reply)); {
	case byStatus == naming.Asked || byStatus == naming.Failed:
		return byStatus
	case flagged(false) || isBareError(object):
		return naming.Failed
	case byStatus == naming.Done || flagged(true):
		return naming.Done
	}
	return ""
}

func isBareError(object map[string]any) bool {
	for field := range object {
		if !errorFields[field] {
			return false
		}
	}
	filled := func(field string) bool { return !value.Blank(object[field]) && object[field] != false }
	return filled("error") || filled("errors")
}

// plainAnswerFields are the names under which servers wrap a plain answer.
var plainAnswerFields = naming.SetOf("output text message content response answer reply")

// IsPlain reports whether a reply is plain text, bare or in a wrapper such as {"output": "…"}.
func IsPlain(reply any) bool {
	if object, isObject := reply.(map[string]any); isObject && len(object) == 1 {
		for field, inner := range object {
			return plainAnswerFields[field] && IsPlain(inner)
		}
	}
	_, isText := reply.(string)
	return isText
}

// Wording returns the text of a reply that has one under a name such as answer, whatever stands beside
// it. Any other reply is returned as it is.
func Wording(reply any) any {
	object, _ := reply.(map[string]any)
	for _, field := range slices.Sorted(maps.Keys(object)) {
		if text, isText := Wording(object[field]).(string); isText && plainAnswerFields[field] {
			return text
		}
	}
	return reply
}

// IsSilent reports whether a reply says nothing at all.
func IsSilent(reply any) bool {
	return value.Blank(reply) || IsPlain(reply) && len(value.Texts(reply)) == 0
}

// Summary returns the words in which a reply explains itself, for a message.
func Summary(reply any) string {
	explanation := value.Named(reply, "questions", "question", "errors", "error", "summary", "message", "reason")
	if words := strings.Join(value.Texts(explanation), " "); words != "" || reply == nil {
		return words
	}
	return value.Text(reply)
}
