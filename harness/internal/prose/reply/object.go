package reply

import "example.com/baton/harness/internal/prose/tokens"

// An object is a noun phrase that a request governs.
type object struct {
	sentence *sentence

	// noun is the phrase from after its determiners to its first small word. In "the invoice date for this order" it
	// is "invoice date".
	noun    span
	start   int // This is where its determiners start.
	accepts acceptance
	isHeld  bool // The agent says that it has this, so "send it" refers to something else.
}

// An acceptance says which mentions of a topic a request asks for.
type acceptance uint8

const (
	onlyID    acceptance = iota // "send the invoice id"
	plurals                     // "I found two invoices. Which one?"
	anyRecord                   // "specify the invoice"
	anyChosen                   // "which flight", which also asks for a flight_number
)

// A reference says where the objects of a request stand, if they are not in the request itself.
type reference uint8

const (
	toList          reference = 1 << iota // "Please send the following."
	toListToConfirm                       // "Please confirm the following."
	toPrevious                            // "Please send it."
	toCandidates                          // "Which one?"
)

// An objectReader reads the noun phrases of one request, which commas and conjunctions separate.
type objectReader struct {
	sentence *sentence
	tokens   tokens.List // These end where the request ends.
	cue      cue
	accepts  acceptance

	objects []object
	refers  reference
}

func (s *sentence) readObjects(within span, c cue) *objectReader {
	r := &objectReader{sentence: s, tokens: s.tokens[:within.End], cue: c}
	switch c {
	case asksForRecord, commandsRecord, lacksRecord:
		r.accepts = anyRecord
	case asksWhich:
		r.accepts = anyChosen
	}
	first := within.Start
	if r.tokens.Word(first) == "," {
		first++
	}
	for i, more := first, true; more; {
		i, more = r.readPhrase(i, i == first)
	}
	return r
}

// readPhrase reads the phrase at i. It returns where the next one starts, if there is one.
func (r *objectReader) readPhrase(i int, isFirst bool) (next int, more bool) {
	ts := r.tokens
	o, pointsBack := r.readNoun(i)
	isEmpty := o.noun.Start == o.noun.End
	isPlaceholder := ts.Is(o.noun.End-1, placeholder) && !isEmpty
	switch {
	case isEmpty && o.accepts == anyChosen:
		if r.picksAmongEarlier(o) {
			r.refers |= toCandidates
		}
		return 0, false
	case pointsBack && (isEmpty || isPlaceholder) && r.cue != asksToConfirm && !ts.Is(o.noun.End, elsewhere):
		r.refers |= toPrevious | toList
	}

	next, more, isSubject := r.skipDescription(o.noun.End, isPlaceholder || isEmpty && isFirst)
	endsInColon := isEmpty && isFirst && ts.Word(o.noun.End) == ":"
	switch {
	case isSubject && o.accepts < anyChosen && !ts[i:o.noun.Start].Has(chooser):
		return 0, false
	case isEmpty && !endsInColon:
		// The objects go on after "it and" and after the "first and" of "first and last name".
		goesOn := pointsBack || ts.Is(o.noun.End, conjunction)
		return next, more && goesOn && !ts.Is(o.noun.End, pronoun)
	case (isPlaceholder || endsInColon) && r.cue == asksToConfirm:
		r.refers |= toListToConfirm
	case (isPlaceholder || endsInColon) && o.accepts != anyChosen:
		r.refers |= toList
	}
	if !isEmpty {
		r.objects = append(r.objects, o)
	}
	if next > o.noun.End+2 || r.accepts == anyChosen {
		// In "the dates of the trip and the hotel", a record after the conjunction is part of the description.
		r.accepts = onlyID
	}
	return next, more && r.cue != asksWhich
}

// picksAmongEarlier reports whether a word such as "which", with no noun, refers to things that were named before.
// In "which do you prefer, cash or credit" it does not.
func (r *objectReader) picksAmongEarlier(o object) bool {
	ts, next := r.tokens, o.noun.End
	if !ts[max(0, o.start-tokens.MaxFillers):next].Has(picker) {
		return false
	}
	for i := next; i < len(ts); i++ {
		if ts.Is(i, or) && !ts.Is(i+1, endsNoun) {
			return false
		}
	}
	return true
}

// readNoun reads the determiners and the noun at i. It also reports whether a word such as "these" came first.
func (r *objectReader) readNoun(i int) (o object, pointsBack bool) {
	ts := r.tokens
	o = object{sentence: r.sentence, start: i, accepts: r.accepts}
	start := ts.Skip(i, determiner|filler|backReference)
	pointsBack = ts[i:start].Has(backReference)
	if ts.Is(start, chooser) || ts.Is(i-1, chooser) {
		start = ts.Skip(start, chooser|backReference)
		o.accepts = anyChosen
		if ts.Is(start, link) {
			start++ // This is "which of your orders".
		} else if ts.Is(start, determiner) && !ts.Is(start, pronoun) {
			o.accepts = onlyID // This is "what your order id is".
		}
		start = ts.Skip(start, determiner|backReference)
	}

	end := start
	for end < len(ts) && (!ts.Is(end, endsNoun) || end > start && ts.Is(end, joined) && !ts.Is(end, verb)) {
		end++
	}
	o.noun = span{Start: start, End: end}
	return o, pointsBack
}

// skipDescription skips what follows a noun and only describes it, and returns where the next phrase starts. After a
// placeholder, that may be behind a colon or "such as". It also reports whether a verb shows that the noun was the
// subject of a new clause, as in "send your name, and the order id will be mailed to you".
func (r *objectReader) skipDescription(i int, afterPlaceholder bool) (next int, more, isSubject bool) {
	ts := r.tokens
	inRelativeClause := false
	for start := i; i < len(ts); i++ {
		word := ts.Word(i)
		switch {
		case afterPlaceholder && (word == ":" || word == "(" || ts.Is(i, exampleBefore)):
			return r.skipSeparators(ts.Skip(i+1, exampleBefore)), true, false
		case afterPlaceholder && word == "," && ts.Is(i+1, exampleBefore):
		case word == "(" && !ts.Is(i+1, conjunction):
			for i < len(ts) && ts.Word(i) != ")" {
				i++
			}
		case word == "," || word == "(" || ts.Is(i, conjunction):
			next = r.skipSeparators(i + 1)
			return next, next < len(ts), false
		case ts.Is(i, opener|purpose|condition|punctuation):
			if !afterPlaceholder || word == ";" {
				return i, false, false
			}
			inRelativeClause = true
		case ts.Is(i, pronoun|chooser) && !ts.Is(i, determiner), i == start && ts.Is(i, determiner):
			inRelativeClause = true
		case ts.Is(i, verb) && !inRelativeClause:
			return i, false, true
		}
	}
	return i, false, false
}

func (r *objectReader) skipSeparators(i int) int {
	for r.tokens.Is(i, conjunction) || r.tokens.Word(i) == "," || r.tokens.Word(i) == ":" {
		i++
	}
	return i
}

// maxValueDistance is how far, in tokens, a value may stand behind the noun that it is the value of.
const maxValueDistance = 6

// isAnswered reports whether the text goes on, from token i, to give the value of the noun before it or to say that
// none is wanted: "invoice id inv_42", "Payment method: Visa ending in 4242", "Order id (optional)".
func (s *sentence) isAnswered(i int) bool {
	ts := s.tokens
	isValue := func(at int) bool {
		inMixedCase := !ts.Is(i-1, capitals) && !ts.Is(0, capitals)
		isCode := ts.Is(at, capitals) && inMixedCase && len(ts.Word(at)) >= len("ABCDE")
		return (ts.Is(at, literal) || isCode) && !ts.Is(at, example|exampleAfter)
	}
	word := ts.Word(i)
	if word != ":" && word != "(" {
		return isValue(i) || (word == "," || ts.Is(i, verb|link)) && isValue(i+1) && !ts.Is(i+1, capitals)
	}
	for at := i + 1; at <= i+maxValueDistance && ts.Word(at) != ")"; at++ {
		if ts.Is(at, exampleBefore|condition) {
			break
		}
		if isValue(at) || ts.Is(at, settled) {
			return true
		}
	}
	return false
}
