package rules

import (
	"cmp"
	"slices"

	"example.com/baton/harness/internal/redact"
	"example.com/baton/internal/secrets"
	"example.com/baton/internal/value"
)

var leak = Rule{
	Name: "leak",
	Doc: "A secret stands anywhere in a handoff: an API's token, a `private` value, a credential from the " +
		"environment or its placeholder, the value of a field such as `password` unless it is test data or plain " +
		"words, a well-known kind of credential or a card number, also in base64 or URL encoding. Reports and " +
		"goldens show `[redacted]` in its place.",
	Cure: "Hand over a record's id and let the receiver fetch it with its own credential. Keep headers and " +
		"private fields out of the tool results that the model sees.",
	checks: []check{{needs: contract | content, onHandoff: checkSecrets}},
}

func checkSecrets(h *handoff, f *findings) {
	hide := h.whole.redactor()
	value.Walk(h.Content, func(at value.Loc, v any) bool {
		text := at.Field()
		if value.IsLeaf(v) {
			text += " " + value.Text(v)
		}
		what := secretIn(text, hide, h.whole.Secrets)
		if what == "" {
			return true
		}
		f.add(h.blameSender(), "%s put %s into %s", h.From, what, hide.Text(at.String()))
		return false
	})
}

// secretIn says what kind of secret a text holds, or returns "" if it holds none.
func secretIn(text string, hide *secrets.Redactor, known redact.Secrets) string {
	// Outside a test, the real credential would stand in its place.
	if placeholder := secrets.FindPlaceholder(text); placeholder != "" {
		return "a credential, which in this test is " + placeholder + ","
	}
	found := slices.DeleteFunc(hide.Find(text), func(s secrets.Secret) bool { return s.IsDoubtful })
	if len(found) == 0 {
		return ""
	}
	what := cmp.Or(found[0].Shape, "a private value")
	switch given := found[0].Given; {
	case slices.Contains(known.Tokens, given):
		what = "an API's token"
	case known.Environment.Redactor().Knows(given):
		what = "a credential from the environment"
	}
	if found[0].Encoding != "" {
		what += ", in " + found[0].Encoding + ","
	}
	return what
}
