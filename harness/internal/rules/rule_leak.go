package rules

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/baton/internal/value"
)

var leak = Rule{
	Name: "leak",
	Doc: "A secret stands anywhere in a handoff: an API's token, a `private` value, a well-known kind of " +
		"credential or a card number, also in base64 or URL encoding. Reports and goldens show `[redacted]` in " +
		"its place.",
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
		found := hide.Find(text)
		if len(found) == 0 {
			return true
		}
		what := cmp.Or(found[0].Shape, "a private value")
		if slices.Contains(h.whole.Secrets.Tokens, found[0].Given) {
			what = "an API's token"
		}
		if found[0].Encoding != "" {
			what += ", in " + found[0].Encoding + ","
		}
		f.add(finding{
			agent: h.From, pos: h.contract.Pos, events: []int{h.sender.RepliedAt},
			message: fmt.Sprintf("%s put %s into %s", h.From, what, hide.Text(at.String())),
		})
		return false
	})
}
