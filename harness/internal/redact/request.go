package redact

import (
	"slices"
	"strings"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/internal/secrets"
	"example.com/baton/internal/value"
)

// IsCredentialSetting reports whether v, which stands at a place in a model request's settings, is a text that is named
// like a credential. A field of a schema is none.
func IsCredentialSetting(at value.Loc, v any) bool {
	_, isText := v.(string)
	return isText && secrets.IsCredential(at.Field()) && !slices.Contains(at, any("properties"))
}

// InSettings returns the credentials among a model request's settings and its provider's own tools, such as the token
// of an MCP server. A provider may repeat them in its answer.
func InSettings(r *chat.Request) (found []string) {
	settings := []any{r.Settings}
	for _, tool := range r.Tools {
		settings = append(settings, tool.Settings)
	}
	value.Walk(settings, func(at value.Loc, v any) bool {
		if IsCredentialSetting(at, v) {
			secret := strings.TrimPrefix(value.Text(v), "Bearer ")
			if !secrets.IsPlain(secret) && !secrets.HasPlaceholder(secret) {
				found = append(found, secret)
			}
		}
		return true
	})
	return found
}
