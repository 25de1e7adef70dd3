package gateway

import (
	"maps"
	"slices"

	"example.com/baton/harness/internal/observe/chat"
)

// A recording of version 1 holds less of each request than a key does today. To match it, both sides leave out the
// difference.

// providersOfVersion1 are the providers that such a recording may hold. It does not name them.
var providersOfVersion1 = []string{"anthropic", "openai"}

// asInVersion1 returns tools and settings less the fields that version 1 did not hold.
func asInVersion1(tools []chat.Tool, settings map[string]any) ([]chat.Tool, map[string]any) {
	settings = maps.Clone(settings)
	delete(settings, "include")
	delete(settings, "conversation")
	return chat.WithoutSettings(tools), settings
}

// withBareResults returns messages in which a result has only its text. Version 1 had no error flag, and paired calls
// that share an id in another way.
func withBareResults(messages []message) []message {
	messages = slices.Clone(messages)
	for i, m := range messages {
		if m.role == chat.Result {
			messages[i] = message{role: m.role, text: m.text}
		}
	}
	return messages
}
