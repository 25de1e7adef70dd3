package reply

import (
	"slices"
	"strings"

	"example.com/baton/harness/internal/prose/tokens"
	"example.com/baton/internal/naming"
)

// A mention is one place where a sentence calls a topic by one of its names.
type mention struct {
	end      int  // This is the index of the token after it.
	hasID    bool // It has a word for "id".
	isPlural bool
}

// maxIDWordTokens is the most tokens that a word for "id" has.
const maxIDWordTokens = 4

// isAskedBy reports whether the name is the main noun of an object, in a form that the request accepts.
func (n name) isAskedBy(o object) bool {
	s := o.sentence
	isChoice := o.accepts == anyChosen || o.accepts == plurals
	// A name may start with a word that is also a determiner, as "full name" does.
	for i := o.start; i < o.noun.End; i++ {
		isFirst := i <= o.noun.Start
		if !isFirst && (n.isPart || s.grammar.nounOrder == mainNounFirst) {
			break
		}
		m, found := n.mentionAt(s, i)
		if !found && isFirst {
			m, found = n.turnedMentionAt(s, i)
		}
		// "The amount parameter" is the amount, but "the order details" are not the order.
		isField := (m.hasID || n.kind == valueName) && m.end+1 == o.noun.End && s.tokens.Is(m.end, placeholder) &&
			!s.tokens.Is(m.end, joined)
		if !found || !isFirst && s.tokens.Is(i, joined) || !isField && !s.endsNounAt(m, o) {
			continue
		}
		if !isFirst && n.kind != valueName && s.namesOtherRecord(span{Start: o.noun.Start, End: i}) {
			continue
		}
		// Without a determiner, the word before a record may as well be a verb: "cancel order".
		isPlain := isFirst || o.start < o.noun.Start || isChoice || isUnspacedWord(s.tokens.Word(i))
		if !n.isAccepted(m, o.accepts) || !isPlain && !m.hasID && n.kind != valueName {
			continue
		}
		if isChoice {
			return true
		}
		if !s.isAnswered(m.end) && !s.tokens.Is(s.tokens.Skip(m.end, filler), elsewhere) {
			return true
		}
	}
	return false
}

// namesOtherRecord reports whether the words in front of a noun make it another record than the plain noun does, as
// in "the parent ticket" and "your manager's employee id".
func (s *sentence) namesOtherRecord(modifiers span) bool {
	return slices.ContainsFunc(s.tokens[modifiers.Start:modifiers.End], func(t tokens.Token) bool {
		return otherRecords[t.Word]
	})
}

func (n name) isAccepted(m mention, accepts acceptance) bool {
	switch {
	case accepts == plurals:
		return m.isPlural && (m.hasID || n.kind != partialName)
	case m.hasID || n.kind == valueName:
		return true
	case n.kind == partialName, n.kind == numberedName && m.isPlural:
		return false // "Which flights?" is answered as well with their dates or routes.
	}
	return accepts == anyChosen || accepts == anyRecord && n.kind == recordName
}

// endsNounAt reports whether the noun ends with the mention, so that "invoice date" is not taken for an invoice.
func (s *sentence) endsNounAt(m mention, o object) bool {
	ts, next := s.tokens, m.end
	switch {
	case ts.Is(next, joined):
		return next == o.noun.End // The request is the rest of a code, as in customer_id_missing.
	case s.grammar.nounOrder != mainNounLast:
		return true
	case hasEnding(ts.Word(next), s.grammar.verbEndings):
		// "The email used" ends here, and "the invoice billing address" does not.
		startsNoun := next+1 < len(ts) && !ts.Is(next, endsNoun) && !ts.Is(next+1, endsNoun|literal)
		return !startsNoun || isUnspacedWord(ts.Word(next))
	case ts.Is(next, determiner) && !ts.Is(next, preposition|opener|pronoun):
		return m.hasID || o.accepts == anyChosen // In "give the customer a receipt", the customer receives.
	case next >= len(ts) || next == o.noun.End || ts.Is(next, endsNoun):
		return true
	}
	// In "which order includes the lamp", the determiner shows that the word before it is a verb.
	return o.accepts == anyChosen && ts.Is(next+1, determiner) && !ts.Is(next+1, preposition|opener|pronoun)
}

func (n name) isMentionedAt(s *sentence, i int) bool {
	if n.isPart {
		return false
	}
	m, found := n.mentionAt(s, i)
	if !found {
		m, found = n.turnedMentionAt(s, i)
	}
	if !found || m.hasID {
		return found
	}
	return n.kind != partialName && !s.tokens.Is(m.end, joined) && !otherThings[s.tokens.Word(m.end)]
}

// mentionAt reads the name at token i in its own order: "invoice", "invoices", "the invoice's id".
func (n name) mentionAt(s *sentence, i int) (mention, bool) {
	m, found := s.spells(i, n.noun)
	if !found {
		return m, false
	}
	ts, next := s.tokens, m.end
	if ts.Is(next, possessive) {
		next = ts.Skip(next+1, determiner)
	}
	if end := skipIDWords(ts, next); end > next {
		m.end, m.hasID, m.isPlural = end, true, strings.HasSuffix(ts.Word(end-1), "s")
	} else if ts.Is(next, conjunction) && !ts.Is(next+1, endsNoun) && skipIDWords(ts, next+2) > next+2 {
		m.hasID = true // In "the order or invoice number", the two nouns share their last word.
	} else if end := skipIDWords(ts, next+2); end > next+2 && !ts.Is(next, endsNoun) && !ts.Is(end, link) &&
		(ts.Is(next+1, conjunction) || ts.Word(next+1) == ",") {
		m.end, m.hasID = end, true // In "the order's date or number", they share their first.
	}
	return m, true
}

// turnedMentionAt reads the name at token i with its last word first: "id of the invoice", "reason for the refund".
func (n name) turnedMentionAt(s *sentence, i int) (mention, bool) {
	ts, noun := s.tokens, n.noun
	afterHead := skipIDWords(ts, i)
	isID := afterHead > i
	if !isID {
		head, found := s.spells(i, n.lastWord)
		if !found {
			return mention{}, false
		}
		afterHead, noun = head.end, n.otherWords
	}
	if !ts.Is(afterHead, link) && s.grammar.nounOrder != mainNounFirst {
		return mention{}, false
	}

	start := afterHead
	for start < afterHead+tokens.MaxGap && ts.Is(start, link|determiner) {
		start++
	}
	m, found := s.spells(start, noun)
	isCount := m.isPlural && !ts[afterHead:start].Has(determiner) && !strings.HasSuffix(ts.Word(i), "s")
	m.hasID = isID
	return m, found && !isCount // "The number of orders" is a count.
}

// skipIDWords returns the index after the words for "id" at i, of which "reference number" has two.
func skipIDWords(ts tokens.List, i int) int {
	idWords := loadLexicon().idWords
	for range 2 {
		word, end := "", i
		for at := i; at < min(i+maxIDWordTokens, len(ts)); at++ {
			word += ts.Word(at)
			if idWords[word] {
				end = at + 1
			}
			if !isUnspacedWord(word) {
				break
			}
		}
		i = end
	}
	return i
}

// spells reports whether the tokens from i on spell a noun whose words are run together. Small words may stand
// between them, and the last may be a plural or a compound with a word for "id".
func (s *sentence) spells(i int, noun string) (mention, bool) {
	ts, rest := s.tokens, noun
	for at, skipped := i, 0; at < len(ts) && rest != "" && skipped <= tokens.MaxFillers; at++ {
		word := ts.Word(at)
		if ending, found := strings.CutPrefix(word, rest); found {
			return s.grammar.mentionWithEnding(at+1, ending)
		}
		switch {
		case strings.HasPrefix(rest, word):
			rest = rest[len(word):]
		case word[0] == rest[0] && naming.Singular(word) == rest:
			return mention{end: at + 1, isPlural: true}, true
		case at > i && ts.Is(at, link|possessive|determiner):
			skipped++
		default:
			return mention{}, false
		}
	}
	return mention{}, false
}

// mentionWithEnding returns the mention whose last word has this much left after the noun.
func (g *grammar) mentionWithEnding(end int, ending string) (mention, bool) {
	idWords := loadLexicon().idWords
	if ending == "" || idWords[ending] {
		return mention{end: end, hasID: ending != ""}, true
	}
	for plural := range strings.FieldsSeq(g.pluralEndings) {
		if rest, found := strings.CutPrefix(ending, plural); found && (rest == "" || idWords[rest]) {
			return mention{end: end, hasID: rest != "", isPlural: rest == ""}, true
		}
	}
	return mention{}, false
}
