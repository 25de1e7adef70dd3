package rules

import (
	"slices"

	"example.com/baton/internal/value"
)

// messagesIn returns the contents of a transcript's messages in some roles. It reports false for any other value.
func messagesIn(v any, roles ...string) (contents []any, isTranscript bool) {
	for _, message := range value.Objects(v) {
		role := value.AsString(message["role"])
		isTranscript = isTranscript || role != ""
		if slices.Contains(roles, role) {
			contents = append(contents, message["content"])
		}
	}
	return contents, isTranscript
}
