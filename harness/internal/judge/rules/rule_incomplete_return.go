package rules

import (
	"strings"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

var incompleteReturn = Rule{
	Name: "incomplete-return",
	Doc: "A reply says `ok`, but lacks a field that the handoff names under `success_fields`, or breaks a limit " +
		"that the handoff set on it: \"at most 30 words\" in its summary, or \"sources required\".",
	Cure:   "Check the return against the handoff's terms in code, and reply `failed` when they are not met.",
	checks: []check{{needs: finalReply, onHandoff: checkReturn}},
}

func checkReturn(h *handoff, f *findings) {
	last, returns := h.last(), h.contract.Returns
	if returns == nil || h.lastReply().Outcome() != naming.Done {
		return
	}
	found := blame(h.To, last.RepliedAt).at(returns.Limits.Pos)
	for _, field := range value.Texts(returns.Fields.Items(last.Input)) {
		if !fills(last.Reply, field) {
			f.add(found.at(returns.Fields.Pos).about(field), "%s replied ok without %s", h.To, field)
		}
	}
	for _, term := range termsOf(returns.Limits.Items(last.Input)) {
		if match := wordLimit().FindStringSubmatch(term); match != nil {
			most, words := wholeNumber(strings.Join(match[1:], "")), countWords(value.Loc{"summary"}.In(last.Reply))
			if most != nil && words > *most {
				f.add(found, "%s's summary has %d words, and the handoff allows %d", h.To, words, *most)
			}
		}
		wantsSources := sourcesWanted().MatchString(term) && !sourcesWaived().MatchString(term)
		if wantsSources && len(value.Named(last.Reply, "sources", "citations", "references")) == 0 {
			f.add(found, "%s gives no sources, which the handoff requires", h.To)
		}
	}
}

// fills reports whether a reply has a value under a field's name, at any depth, or at that path.
func fills(reply any, field string) bool {
	path, err := value.ParsePath(field)
	return len(value.Named(reply, field)) > 0 || err == nil && len(path.Items(reply)) > 0
}

var (
	wordLimit = value.Pattern(`(?i)\b(?:at most|max(?:imum)?(?: of)?|under|more than|up to|within|fewer than` +
		`|less than|exceed|limit(?:ed)? to) (\d+) words` +
		`|\b(\d+)[ -]words? (?:or less|or fewer|max|limit|at most)|\b(?:word limit|max words):? (\d+)`)
	sourcesWanted = value.Pattern(`(?i)\b(?:sources?|citations?) (?:are |is )?(?:required|needed)` +
		`|\b(?:cite|include|requires?|give|list) (?:\w+ )?(?:sources|citations)`)
	sourcesWaived = value.Pattern(`(?i)\b(?:no|not|false)\b|n['’]t\b`)
)

// termsOf turns fields such as {max_words: 30} into the sentences that say the same.
func termsOf(limits []any) (terms []string) {
	value.Walk(limits, func(at value.Loc, v any) bool {
		if value.IsLeaf(v) {
			terms = append(terms, strings.Join(append(naming.Words(at.Field()), value.Text(v)), " "))
		}
		return true
	})
	return terms
}
