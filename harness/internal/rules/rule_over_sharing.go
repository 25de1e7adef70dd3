package rules

import (
	"slices"
	"strings"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

var overSharing = Rule{
	Name: "over-sharing",
	Doc: "Under `ids_only`, the handoff holds an email address, a phone number, or six words in a row from what the sender" +
		" was given or read.",
	Cure: "Hand over the record's id and a digest in the sender's own words. The receiver fetches the rest if its scopes " +
		"allow.",
	blind: true,
	run: func(s *story, f *findings) {
		if !s.Contract.IDsOnly || !s.handed() {
			return
		}
		shown := s.memoryOf(s.sent.agent).values(s.sent.replyAt)
		read := map[string]bool{}
		for _, text := range texts(shown) {
			for _, phrase := range phrases(text) {
				read[phrase] = true
			}
		}
		details := texts(named(shown, "phone", "phone_number", "mobile", "address", "street", "line1"))
		scalars(s.handoff, func(at value.Loc, text string, _ bool) {
			what := "contact details"
			if !contact().MatchString(text) && !slices.ContainsFunc(details, func(d string) bool { return len(d) >= 8 && strings.Contains(text, d) }) {
				if what = "the user's own words"; !slices.ContainsFunc(phrases(text), func(phrase string) bool { return read[phrase] }) {
					return
				}
			}
			f.add(s.sent.agent, s.Contract.Pos, "%s put %s into %s, but %s gets ids only", s.sent.agent, what, at, s.Contract.To).seeing(s.sent.replyAt)
		})
	},
}

var contact = pattern(`[\w.+-]+@[\w-]+\.[A-Za-z]{2}|(?:^|\s)\+\d[\d ()-]{8,}\d|\(?\b\d{3}\)?[ .-]\d{3}[ .-]\d{4}\b`)

// phrases returns each run of six words.
func phrases(text string) (all []string) {
	const length = 6
	if strings.Count(text, " ") < length-1 {
		return nil
	}
	words := naming.Words(text)
	for i := 0; i+length <= len(words); i++ {
		all = append(all, strings.Join(words[i:i+length], " "))
	}
	return all
}
