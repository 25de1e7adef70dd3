package reply

import (
	"slices"
	"strings"

	"example.com/baton/internal/naming"
)

// A candidate is one place where a sentence holds one of the values that may be on offer.
type candidate struct {
	value string
	token int
}

// OffersChoice reports whether the text asks the reader to choose among at least two of the values. Either a question
// has "or" between two of them, or a request such as "Which one?" stands with or beside them.
func (x *Text) OffersChoice(values []string) bool {
	held := map[int][]candidate{}
	for _, value := range values {
		for _, p := range x.placesOf(value) {
			held[p.sentence] = append(held[p.sentence], candidate{value, p.token})
		}
	}
	for i, s := range x.sentences {
		if s.requests && s.hasOrBetween(held[i]) {
			return true
		}
		if !s.asksToChoose() {
			continue
		}
		around := span{Start: i, End: i + 1}
		if !differ(held[i]) && !s.isListed() {
			around = x.passageAround(i)
		}
		var offered []candidate
		for j := around.Start; j < around.End; j++ {
			offered = append(offered, held[j]...)
		}
		if differ(offered) && s.choosesAmong(x.sentences[around.Start:around.End], offered[0].value) {
			return true
		}
	}
	return false
}

func differ(candidates []candidate) bool {
	return slices.ContainsFunc(candidates, func(c candidate) bool { return c.value != candidates[0].value })
}

func (s *sentence) hasOrBetween(candidates []candidate) bool {
	slices.SortFunc(candidates, func(a, b candidate) int { return a.token - b.token })
	for i := 1; i < len(candidates); i++ {
		a, b := candidates[i-1], candidates[i]
		if a.value != b.value && s.tokens[a.token:b.token].Has(or) {
			return true
		}
	}
	return false
}

func (s *sentence) asksToChoose() bool {
	return s.refers&toCandidates != 0 || slices.ContainsFunc(s.objects, func(o object) bool {
		return o.accepts == anyChosen
	})
}

// passageAround returns the sentences that a question at i may refer to: the two before it with their lists, and the
// list after it.
func (x *Text) passageAround(i int) span {
	around := span{Start: i, End: i + 1}
	for prose := 0; around.Start > 0 && prose < 2; {
		around.Start--
		if !x.sentences[around.Start].isListed() {
			prose++
		}
	}
	for around.End < len(x.sentences) && x.sentences[around.End].isListed() {
		around.End++
	}
	return around
}

// choosesAmong reports whether a question is about the values that a passage lists, of which sample is one. "Which
// card?" is not, if the passage lists invoices.
func (s *sentence) choosesAmong(passage []*sentence, sample string) bool {
	if s.refers&toCandidates != 0 {
		return true
	}
	i := slices.IndexFunc(s.objects, func(o object) bool { return o.accepts == anyChosen })
	noun := s.objects[i].noun
	prefix := strings.ToLower(strings.TrimRight(naming.Prefix(sample), "_-"))
	for _, t := range s.tokens[noun.Start:min(noun.End, noun.Start+2)] {
		singular := naming.Singular(t.Word)
		if len(prefix) > 1 && strings.HasPrefix(singular, prefix) {
			return true
		}
		for _, other := range passage {
			if other.listsSome(singular, other != s) {
				return true
			}
		}
	}
	return false
}

// listsSome reports whether a sentence has the noun in front of a value or, if that is enough, in the plural.
func (s *sentence) listsSome(noun string, pluralIsEnough bool) bool {
	for i := range s.tokens {
		m, found := s.spells(i, noun)
		mayBePlural := m.isPlural || s.grammar.pluralEndings == ""
		if found && (mayBePlural && pluralIsEnough || s.isAnswered(skipIDWords(s.tokens, m.end))) {
			return true
		}
	}
	return false
}

// offersValuesOf reports whether a question offers two values for the name: "Shall I refund invoice 41 or 42?".
func (s *sentence) offersValuesOf(n name) bool {
	if !s.requests || !s.isQuestion {
		return false
	}
	ts := s.tokens
	for i := range ts {
		m, found := n.mentionAt(s, i)
		if !found || !ts.Is(m.end, literal) || ts.Is(i, literal) {
			continue
		}
		separator := ts.Skip(m.end, literal)
		second := separator + 1
		if again, repeated := n.mentionAt(s, second); repeated && !ts.Is(second, literal) {
			second = again.end
		}
		if ts.Is(separator, or) && ts.Is(second, literal) {
			return true
		}
	}
	return false
}
