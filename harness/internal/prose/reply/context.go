package reply

import (
	"slices"
	"strings"

	"example.com/baton/harness/internal/prose/tokens"
)

// dropWaivedNeeds takes back a statement that something is missing if the agent then makes do without it: "There is no
// order id. I will use the latest order." A question or a request that addresses the reader still stands.
func dropWaivedNeeds(sentences []*sentence) {
	for i, s := range sentences {
		if !s.makesDo {
			continue
		}
		for _, near := range sentences[max(i-1, 0) : i+1] {
			if !near.isQuestion && !near.tokens.Has(address) {
				near.objects, near.requests = nil, false
			}
		}
	}
}

// readLists makes each item of a list under a request an object of that request.
func readLists(sentences []*sentence) {
	var lead *sentence
	for i, s := range sentences {
		if lead != nil && s.first {
			switch {
			case s.isItemAfter(sentences[i-1], lead):
				s.readAsItem(lead.refers&toList == 0)
			case s.line.Indent == 0:
				lead = nil
			}
		}
		if s.refers&(toList|toListToConfirm) != 0 && (lead == nil || !s.isListed()) {
			lead = s
		} else if lead != nil && !s.first && !s.isListed() && s.endsInColon() {
			lead = nil // The list belongs to this later sentence of the line.
		}
	}
}

func (s *sentence) isListed() bool {
	return s.line.Kind == tokens.ListItem || s.line.Kind == tokens.TableRow
}

func (s *sentence) endsInColon() bool {
	text := strings.TrimRight(s.text, "*")
	return strings.HasSuffix(text, ":") || strings.HasSuffix(text, "：")
}

// isItemAfter reports whether a sentence continues the list under lead. Items need no bullets if they are bare phrases.
func (s *sentence) isItemAfter(previous, lead *sentence) bool {
	if s.isListed() {
		return true
	}
	isPhrase := s.line.Kind == tokens.Paragraph && !s.isQuestion && !s.tokens.Has(verb|speaker) &&
		!s.endsInColon()
	return isPhrase && (previous == lead || !previous.isListed())
}

// readAsItem reads a sentence as an item of a list under a request. Where the request is to confirm the list, an item
// with a label states a value, and so asks for nothing.
func (s *sentence) readAsItem(toConfirm bool) {
	s.requests = true
	s.objects = append(s.objects, s.itemObjects(toConfirm)...)
}

func (s *sentence) itemObjects(toConfirm bool) []object {
	ts := s.tokens
	start := ts.Skip(0, punctuation|conjunction)
	if s.line.Kind == tokens.TableRow {
		start = ts.Skip(start, punctuation|literal) // The first column may number the rows.
	}
	whole := ts.From(start)
	colon := ts[whole.Start:whole.End].Index(":")
	if ts.Is(start, condition) {
		whole.Start += 1 + ts[whole.Start:whole.End].Index(",")
	}
	switch hasLabel := colon >= 0; {
	case toConfirm && hasLabel:
		return nil
	case toConfirm:
		return s.readObjects(whole, asksToConfirm).objects
	case !hasLabel:
		return s.readObjects(whole, asksForRecord).objects
	}

	objects := s.readObjects(whole, asksForID).objects
	if afterLabel := start + colon + 1; ts.Is(afterLabel, determiner) {
		objects = append(objects, s.readObjects(span{Start: afterLabel, End: whole.End}, asksForID).objects...)
	}
	return objects
}

// resolveReferences gives a request for "it", "those" or "which one" the objects that it refers to. They stand earlier
// in the same sentence, in the list above it, or in the sentence before that.
func resolveReferences(sentences []*sentence) {
	for i, s := range sentences {
		if s.refers&(toPrevious|toCandidates) == 0 {
			continue
		}
		accepts := onlyID
		if s.refers&toCandidates != 0 && !s.isListed() {
			accepts = plurals
		}
		for _, o := range antecedents(sentences, i) {
			if accepts == plurals || !o.isHeld && !o.isSuperseded(s) {
				o.accepts = accepts
				s.objects = append(s.objects, o)
			}
		}
	}
}

// isSuperseded reports whether another clause stands between an object and a request for "it", which may as well refer
// to that clause: "The id is fine, but the date is not. Please send it again."
func (o object) isSuperseded(request *sentence) bool {
	rest := o.sentence.tokens.From(o.noun.End)
	return o.sentence != request && !o.sentence.isListed() && o.sentence.tokens[rest.Start:rest.End].Has(opener)
}

func antecedents(sentences []*sentence, i int) []object {
	s := sentences[i]
	own := slices.DeleteFunc(slices.Clone(s.introduced), func(o object) bool {
		return o.start > s.referenceAt
	})
	if len(own) > 0 || i == 0 {
		return own
	}
	if s.isListed() {
		return s.labelObjects(sentences[i-1])
	}

	var items []object
	before := i - 1
	for ; before > 0 && sentences[before].isListed(); before-- {
		if item := sentences[before]; item.first && s.refers&toPrevious != 0 {
			items = append(items, item.itemObjects(false)...)
		}
	}
	previous := sentences[before]
	switch {
	case len(items) > 0 || previous.requests && s.refers&toCandidates == 0:
		// A request that is repeated asks for no more than it did the first time.
		return items
	case len(previous.introduced) > 0:
		return previous.introduced
	}
	return previous.subject()
}

// labelObjects returns the label of the item in which a request stands: "Order id: could you send it?".
func (s *sentence) labelObjects(previous *sentence) []object {
	if s.first {
		return s.subject()
	}
	return previous.subject()
}

// subject returns the phrase that a sentence starts with.
func (s *sentence) subject() []object {
	reader := objectReader{sentence: s, tokens: s.tokens}
	o, _ := reader.readNoun(s.tokens.Skip(0, punctuation))
	return []object{o}
}
