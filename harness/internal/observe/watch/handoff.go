package watch

import (
	"cmp"
	"slices"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/internal/observe/transcript"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// contentOf returns a request as a handoff: its messages, and each expected value that they hold.
func (w *Watcher) contentOf(messages []chat.Message, delegation any) any {
	said := chat.Transcript(messages)
	content := map[string]any{project.Transcript: said}
	for name, want := range w.Values {
		items, isList := want.([]any)
		if !isList {
			items = []any{want}
		}
		found := slices.DeleteFunc(slices.Clone(items), func(item any) bool {
			return !w.crossed(said, delegation, name, item)
		})
		switch {
		case len(found) == 0:
		case isList:
			content[name] = found
		default:
			content[name] = want
		}
	}
	return content
}

// crossed finds an expected value in a transcript, as a whole token. An amount that happens to equal a
// numeric id is not that id, and neither is a value that the delegation passes as another id.
func (w *Watcher) crossed(said, delegation any, name string, item any) bool {
	text := value.Text(item)
	if !slices.Contains(w.IDFields, name) {
		_, places := value.RemoveIDs(said, []string{text}, w.IDFields...)
		return len(places) > 0 || slices.Contains(value.Literals(said), text)
	}
	var underOwnKey []any
	value.Scalars(delegation, func(at value.Loc, held string) {
		if isSameName(at.Field(), name) {
			underOwnKey = append(underOwnKey, held)
		}
	})
	if underOwnKey != nil && !value.Contains(underOwnKey, text) {
		return false
	}
	_, places := value.RemoveIDs(w.withoutOtherIDs(said, name), []string{text}, w.IDFields...)
	return len(places) > 0
}

// withoutOtherIDs returns a transcript less the fields that are named for another of the contract's ids.
func (w *Watcher) withoutOtherIDs(said any, name string) any {
	return value.Map(said, func(at value.Loc, _ any) (any, bool) {
		isOther := func(id project.ID) bool {
			other := id.Path.String()
			return other != name && isSameName(at.Field(), other) && !value.Equal(w.Values[other], w.Values[name])
		}
		return value.Drop, slices.ContainsFunc(w.Contract.IDs, isOther)
	})
}

// isSameName reports whether two fields have one name in any spelling, as customerId and customer_id do.
func isSameName(a, b string) bool { return slices.Equal(naming.Words(a), naming.Words(b)) }

// signaturesOf returns each tool of a request with the names and the types of its parameters.
func signaturesOf(r *chat.Request) map[string]any {
	signatures := map[string]any{}
	for _, name := range transcript.Offered(r) {
		signatures[name] = map[string]any{}
	}
	for _, tool := range r.Tools {
		schema, parameters := value.AsObject(tool.Parameters), map[string]any{}
		for name, property := range value.AsObject(schema["properties"]) {
			parameters[name] = typeOf(property, slices.Contains(value.Texts(schema["required"]), name))
		}
		signatures[tool.Name] = parameters
	}
	return signatures
}

func typeOf(schema any, isRequired bool) string {
	name := cmp.Or(value.AsString(value.AsObject(schema)["type"]), "value")
	if !isRequired {
		return "optional " + name
	}
	return name
}
