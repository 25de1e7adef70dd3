package reply

// maxExampleIntro is how many words may stand between "such as" and the example: "such as order number W123".
const maxExampleIntro = 3

// markExamples marks the values that a sentence gives as examples or as a format.
func markExamples(ts tokens) {
	for i := range ts {
		if ts.is(i, exampleBefore) && !ts.is(i+1, exampleBefore) && !ts.is(i, verb) && ts.mayCompareIDs(i) {
			ts.mark(ts.examplesFrom(i+1), example)
		}
		if ts.is(i, exampleAfter) && !ts.is(i-1, exampleAfter) {
			ts.mark(ts.exampleUpTo(i), example)
		}
	}
}

// mayCompareIDs reports whether the marker that ends at token i can introduce an example. A word such as "like" does
// in "an id like inv_1" and in "(like inv_1)", but names a guess in "that sounds like inv_1".
func (ts tokens) mayCompareIDs(i int) bool {
	if !ts.is(i, likeness) || ts.is(i-1, exampleBefore) && !ts.is(i-1, likeness) || ts.is(i-1, punctuation) {
		return true
	}
	for at := max(0, i-maxGap); at < i; at++ {
		_, idEnding := cutIDWord([]string{ts.word(at)})
		if idEnding != "" || ts.word(at) == "(" || ts.skipIDWords(at) > at {
			return true
		}
	}
	return false
}

// examplesFrom returns the examples that start at token i: one phrase, or several with commas or "or" between them.
func (ts tokens) examplesFrom(i int) span {
	for ts.word(i) == "," || ts.word(i) == ":" || ts.word(i) == "(" {
		i++
	}
	found, words := span{i, i}, 0
	for at := i; at < min(i+maxObjects, len(ts)) && words <= maxExampleIntro; at++ {
		switch {
		case ts.is(at, literal|capitals|joined):
			found.end, words = at+1, 0
		case ts.word(at) == "," || ts.is(at, or):
			words = maxExampleIntro // Only a value continues the examples.
		case ts.is(at, verb) && at == found.end && at > i && !isUnspacedWord(ts.word(at)):
			return span{i, i} // In "it looks like inv_42 was paid twice", the value starts a statement.
		case ts.is(at, endsNoun) && !ts.is(at, determiner), found.end > i && !ts.is(at+1, joined):
			return found
		case found.end == i:
			words++
		}
	}
	return found
}

// exampleUpTo returns the value that stands right before token i.
func (ts tokens) exampleUpTo(i int) span {
	start := i
	for start > max(0, i-maxGap) && ts.is(start-1, literal) {
		start--
	}
	return span{start, i}
}

// IsExample reports whether the text holds the token, and marks it as an example or a format wherever it does.
func (x *Text) IsExample(token string) bool {
	places := x.placesOf(token)
	for _, p := range places {
		if !x.sentences[p.sentence].tokens.is(p.token, example) {
			return false
		}
	}
	return len(places) > 0
}

// A place is the position of a token in a text.
type place struct{ sentence, token int }

// placesOf returns where a value starts in the text, in order. An index keeps many such searches in a long text quick.
func (x *Text) placesOf(value string) []place {
	x.indexOnce.Do(func() {
		x.index = map[string][]place{}
		for i, s := range x.sentences {
			for j, t := range s.tokens {
				x.index[t.word] = append(x.index[t.word], place{i, j})
			}
		}
	})
	wanted := tokenize(value)
	rarest := 0
	for i, t := range wanted {
		if len(x.index[t.word]) < len(x.index[wanted[rarest].word]) {
			rarest = i
		}
	}

	var places []place
	for _, p := range x.index[wanted.word(rarest)] {
		p.token -= rarest
		if x.sentences[p.sentence].tokens.holdsAt(p.token, wanted) {
			places = append(places, p)
		}
	}
	return places
}

// holdsAt reports whether the wanted tokens stand at i, and are no part of a longer identifier.
func (ts tokens) holdsAt(i int, wanted tokens) bool {
	for j, t := range wanted {
		if ts.word(i+j) != t.word {
			return false
		}
	}
	return !ts.is(i, joined) && !ts.is(i+len(wanted), joined)
}
