package rules

import (
	"slices"
	"strings"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

var overSharing = Rule{
	Name: "over-sharing",
	Doc: "Under `ids_only`, the handoff holds an email address, a phone number, or six words in a row from what " +
		"the sender was given or read.",
	Cure: "Hand over the record's id and a digest in the sender's own words. The receiver fetches the rest if its " +
		"scopes allow.",
	checks: []check{{needs: content, onHandoff: checkIDsOnly}},
}

func checkIDsOnly(h *handoff, f *findings) {
	if !h.contract.IDsOnly {
		return
	}
	var shown []any
	if h.has&sendersReply != 0 {
		shown = h.whole.ids.Memories.Shown(h.From, h.Sender.RepliedAt)
	}
	read := map[string]bool{}
	for _, text := range value.Texts(shown) {
		for _, phrase := range phrases(text) {
			read[phrase] = true
		}
	}
	details := value.Texts(value.Named(shown, "phone", "phone_number", "mobile", "address", "street", "line1"))
	value.Scalars(h.Content, func(at value.Loc, text string) {
		const distinctive = 8 // A shorter detail turns up in other texts by chance.
		isInText := func(detail string) bool { return len(detail) >= distinctive && strings.Contains(text, detail) }
		var what string
		switch {
		case contact().MatchString(text) || slices.ContainsFunc(details, isInText):
			what = "contact details"
		case slices.ContainsFunc(phrases(text), func(phrase string) bool { return read[phrase] }):
			what = "the user's own words"
		default:
			return
		}
		f.add(h.blameSender(), "%s put %s into %s, but %s gets ids only", h.From, what, at, h.To)
	})
}

// contact matches an email address or a phone number.
var contact = value.Pattern(`[\w.+-]+@[\w-]+\.[A-Za-z]{2}` +
	`|(?:^|\s)\+\d[\d ()-]{8,}\d|\(?\b\d{3}\)?[ .-]\d{3}[ .-]\d{4}\b`)

// phrases returns each run of six words.
func phrases(text string) (runs []string) {
	const length = 6
	if strings.Count(text, " ") < length-1 {
		return nil
	}
	words := naming.Words(text)
	for i := 0; i+length <= len(words); i++ {
		runs = append(runs, strings.Join(words[i:i+length], " "))
	}
	return runs
}
