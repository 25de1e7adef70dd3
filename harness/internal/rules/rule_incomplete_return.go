package rules

import (
	"strings"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

var incompleteReturn = Rule{
	Name: "incomplete-return",
	Doc: "A reply says `ok`, but lacks a field that the handoff names under `success_fields`, or breaks a limit that the " +
		"handoff set on it: \"at most 30 words\" in its summary, or \"sources required\".",
	Cure:  "Check the return against the handoff's terms in code, and reply `failed` when they are not met.",
	blind: true,
	run: func(s *story, f *findings) {
		t, returns := s.finale(), s.Contract.Returns
		if t == nil || returns == nil || !saysOK(t.reply) {
			return
		}
		for _, field := range texts(items(returns.Fields, t.given)) {
			if path, err := value.ParsePath(field); len(named(t.reply, field)) == 0 && (err != nil || !filled(path, t.reply)) {
				f.add(t.agent, returns.Fields.Pos, "%s replied ok without %s", t.agent, field).about(field).seeing(t.replyAt)
			}
		}
		scalars(termsOf(items(returns.Limits, t.given)), func(_ value.Loc, term string, _ bool) {
			if match := wordLimit().FindStringSubmatch(term); match != nil {
				most, words := whole(strings.Join(match[1:], "")), countWords(value.Loc{"summary"}.In(t.reply))
				if most != nil && words > *most {
					f.add(t.agent, returns.Limits.Pos, "%s's summary has %d words, and the handoff allows %d", t.agent, words, *most).seeing(t.replyAt)
				}
			}
			if sourcesWanted().MatchString(term) && !sourcesWaived().MatchString(term) && len(named(t.reply, "sources", "citations", "references")) == 0 {
				f.add(t.agent, returns.Limits.Pos, "%s gives no sources, which the handoff requires", t.agent).seeing(t.replyAt)
			}
		})
	},
}

var (
	wordLimit = pattern(`(?i)\b(?:at most|max(?:imum)?(?: of)?|under|more than|up to|within|fewer than|less than|exceed|limit(?:ed)? to) (\d+) words|` +
		`\b(\d+)[ -]words? (?:or less|or fewer|max|limit|at most)|\b(?:word limit|max words):? (\d+)`)
	sourcesWanted = pattern(`(?i)\b(?:sources?|citations?) (?:are |is )?(?:required|needed)|\b(?:cite|include|requires?|give|list) (?:\w+ )?(?:sources|citations)`)
	sourcesWaived = pattern(`(?i)\b(?:no|not|false)\b|n['’]t\b`)
)

// termsOf turns fields such as {max_words: 30} into the sentences that say the same.
func termsOf(limits []any) (terms []any) {
	value.Walk(limits, func(at value.Loc, v any) bool {
		if isLeaf(v) {
			terms = append(terms, strings.Join(append(naming.Words(at.Field()), value.Text(v)), " "))
		}
		return true
	})
	return terms
}
