package reply

import (
	"slices"
	"strings"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// claimsInFields returns the deeds that a structured reply reports by a status or a flag, as {"status": "refunded"}
// and {"refund_issued": true} do. Only the reply's own fields count, and those of its result. Any other object in it
// is a record that it passes on.
func claimsInFields(reply any) (claims []Claim) {
	value.Walk(reply, func(at value.Loc, v any) bool {
		words := reportedBy(naming.Words(at.Field()), v)
		if slices.ContainsFunc(words, isPastForm) && !doubtedStates.HasAny(words) && !wishFields.HasAny(words) {
			for _, claim := range claimsIn(strings.Join(words, " ") + ".") {
				claim.Text, claim.voice = at.Field()+": "+value.Text(v), reporting
				if claim.isDeed() {
					claims = append(claims, claim)
				}
			}
		}
		return len(at) == 0 || len(at) == 1 && (at.Field() == "result" || at.Field() == "data")
	})
	return claims
}

// reportedBy returns the words with which a field may report something: a true flag's name, or a one-word status.
func reportedBy(field []string, v any) []string {
	text, isText := v.(string)
	switch {
	case len(field) == 0 || wishFields.HasAny(field):
		return nil
	case v == true:
		return slices.DeleteFunc(field, func(word string) bool { return word == "is" })
	case isText && !strings.Contains(text, " ") && (stateFields[field[len(field)-1]] || field[0] == "action"):
		return naming.Words(text)
	}
	return nil
}
