package reply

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
	tokens   tokens // These end where the request ends.
	cue      cue
	accepts  acceptance

	objects []object
	refers  reference
}

func (s *sentence) readObjects(within span, c cue) *objectReader {
	r := &objectReader{sentence: s, tokens: s.tokens[:within.end], cue: c}
	switch c {
	case asksForRecord, commandsRecord, lacksRecord:
		r.accepts = anyRecord
	case asksWhich:
		r.accepts = anyChosen
	}
	first := within.start
	if r.tokens.word(first) == "," {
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
	isEmpty := o.noun.start == o.noun.end
	isPlaceholder := ts.is(o.noun.end-1, placeholder) && !isEmpty
	switch {
	case isEmpty && o.accepts == anyChosen:
		if r.picksAmongEarlier(o) {
			r.refers |= toCandidates
		}
		return 0, false
	case pointsBack && (isEmpty || isPlaceholder) && r.cue != asksToConfirm && !ts.is(o.noun.end, elsewhere):
		r.refers |= toPrevious
	}

	next, more, isSubject := r.skipDescription(o.noun.end, isPlaceholder || isEmpty && isFirst)
	endsInColon := isEmpty && isFirst && ts.word(o.noun.end) == ":"
	switch {
	case isSubject && o.accepts < anyChosen && !ts[i:o.noun.start].has(chooser):
		return 0, false
	case isEmpty && !endsInColon:
		// The objects go on after "it and" and after the "first and" of "first and last name".
		goesOn := pointsBack || ts.is(o.noun.end, conjunction)
		return next, more && goesOn && !ts.is(o.noun.end, pronoun)
	case (isPlaceholder || endsInColon) && r.cue == asksToConfirm:
		r.refers |= toListToConfirm
	case (isPlaceholder || endsInColon) && o.accepts != anyChosen:
		r.refers |= toList
	}
	if !isEmpty {
		r.objects = append(r.objects, o)
	}
	if next > o.noun.end+2 || r.accepts == anyChosen {
		// In "the dates of the trip and the hotel", a record after the conjunction is part of the description.
		r.accepts = onlyID
	}
	return next, more && r.cue != asksWhich
}

// picksAmongEarlier reports whether a word such as "which", with no noun, refers to things that were named before.
// In "which do you prefer, cash or credit" it does not.
func (r *objectReader) picksAmongEarlier(o object) bool {
	ts, next := r.tokens, o.noun.end
	if !ts[max(0, o.start-maxFillers):next].has(picker) {
		return false
	}
	for i := next; i < len(ts); i++ {
		if ts.is(i, or) && !ts.is(i+1, endsNoun) {
			return false
		}
	}
	return true
}

// readNoun reads the determiners and the noun at i. It also reports whether a word such as "these" came first.
func (r *objectReader) readNoun(i int) (o object, pointsBack bool) {
	ts := r.tokens
	o = object{sentence: r.sentence, start: i, accepts: r.accepts}
	start := ts.skip(i, determiner|filler|backReference)
	pointsBack = ts[i:start].has(backReference)
	if ts.is(start, chooser) || ts.is(i-1, chooser) {
		start = ts.skip(start, chooser|backReference)
		o.accepts = anyChosen
		if ts.is(start, link) {
			start++ // This is "which of your orders".
		} else if ts.is(start, determiner) && !ts.is(start, pronoun) {
			o.accepts = onlyID // This is "what your order id is".
		}
		start = ts.skip(start, determiner|backReference)
	}

	end := start
	for end < len(ts) && (!ts.is(end, endsNoun) || end > start && ts.is(end, joined) && !ts.is(end, verb)) {
		end++
	}
	o.noun = span{start, end}
	return o, pointsBack
}

// skipDescription skips what follows a noun and only describes it, and returns where the next phrase starts. After a
// placeholder, that may be behind a colon or "such as". It also reports whether a verb shows that the noun was the
// subject of a new clause, as in "send your name, and the order id will be mailed to you".
func (r *objectReader) skipDescription(i int, afterPlaceholder bool) (next int, more, isSubject bool) {
	ts := r.tokens
	inRelativeClause := false
	for start := i; i < len(ts); i++ {
		word := ts.word(i)
		switch {
		case afterPlaceholder && (word == ":" || word == "(" || ts.is(i, exampleBefore)):
			return r.skipSeparators(ts.skip(i+1, exampleBefore)), true, false
		case afterPlaceholder && word == "," && ts.is(i+1, exampleBefore):
		case word == "(" && !ts.is(i+1, conjunction):
			for i < len(ts) && ts.word(i) != ")" {
				i++
			}
		case word == "," || word == "(" || ts.is(i, conjunction):
			next = r.skipSeparators(i + 1)
			return next, next < len(ts), false
		case ts.is(i, opener|purpose|condition|punctuation):
			if !afterPlaceholder || word == ";" {
				return i, false, false
			}
			inRelativeClause = true
		case ts.is(i, pronoun|chooser) && !ts.is(i, determiner), i == start && ts.is(i, determiner):
			inRelativeClause = true
		case ts.is(i, verb) && !inRelativeClause:
			return i, false, true
		}
	}
	return i, false, false
}

func (r *objectReader) skipSeparators(i int) int {
	for r.tokens.is(i, conjunction) || r.tokens.word(i) == "," || r.tokens.word(i) == ":" {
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
		inMixedCase := !ts.is(i-1, capitals) && !ts.is(0, capitals)
		isCode := ts.is(at, capitals) && inMixedCase && len(ts.word(at)) >= len("ABCDE")
		return (ts.is(at, literal) || isCode) && !ts.is(at, example)
	}
	word := ts.word(i)
	if word != ":" && word != "(" {
		return isValue(i) || (word == "," || ts.is(i, verb|link)) && isValue(i+1) && !ts.is(i+1, capitals)
	}
	for at := i + 1; at <= i+maxValueDistance && ts.word(at) != ")"; at++ {
		if ts.is(at, exampleBefore|condition) {
			break
		}
		if isValue(at) || ts.is(at, settled) {
			return true
		}
	}
	return false
}
