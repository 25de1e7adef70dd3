package reply

import "example.com/baton/harness/internal/prose/tokens"

// maxExampleIntro is how many words may stand between "such as" and the example: "such as order number W123".
const maxExampleIntro = 3

// markExamples marks the values that a sentence gives as examples or as a format.
func markExamples(ts tokens.List) {
	for i := range ts {
		if ts.Is(i, exampleBefore) && !ts.Is(i+1, exampleBefore) && !ts.Is(i, verb) && mayCompareIDs(ts, i) {
			ts.Mark(examplesFrom(ts, i+1), example)
		}
		if ts.Is(i, exampleAfter) && !ts.Is(i-1, exampleAfter) {
			ts.Mark(exampleUpTo(ts, i), example)
		}
	}
}

// mayCompareIDs reports whether the marker that ends at token i can introduce an example. A word such as "like" does
// in "an id like inv_1" and in "(like inv_1)", but names a guess in "that sounds like inv_1".
func mayCompareIDs(ts tokens.List, i int) bool {
	if !ts.Is(i, likeness) || ts.Is(i-1, exampleBefore) && !ts.Is(i-1, likeness) || ts.Is(i-1, punctuation) {
		return true
	}
	for at := max(0, i-tokens.MaxGap); at < i; at++ {
		_, idEnding := cutIDWord([]string{ts.Word(at)})
		if idEnding != "" || ts.Word(at) == "(" || skipIDWords(ts, at) > at {
			return true
		}
	}
	return false
}

// examplesFrom returns the examples that start at token i: one phrase, or several with commas or "or" between them.
func examplesFrom(ts tokens.List, i int) span {
	for ts.Word(i) == "," || ts.Word(i) == ":" || ts.Word(i) == "(" {
		i++
	}
	found, words := span{Start: i, End: i}, 0
	for at := i; at < min(i+tokens.MaxObjects, len(ts)) && words <= maxExampleIntro; at++ {
		switch {
		case ts.Is(at, literal|capitals|joined):
			found.End, words = at+1, 0
		case ts.Word(at) == "," || ts.Is(at, or):
			words = maxExampleIntro // Only a value continues the examples.
		case ts.Is(at, verb) && at == found.End && at > i && !isUnspacedWord(ts.Word(at)):
			return span{Start: i, End: i} // In "it looks like inv_42 was paid twice", the value starts a statement.
		case ts.Is(at, endsNoun) && !ts.Is(at, determiner), found.End > i && !ts.Is(at+1, joined):
			return found
		case found.End == i:
			words++
		}
	}
	return found
}

// exampleUpTo returns the value that stands right before token i.
func exampleUpTo(ts tokens.List, i int) span {
	start := i
	for start > max(0, i-tokens.MaxGap) && ts.Is(start-1, literal) {
		start--
	}
	return span{Start: start, End: i}
}

// IsExample reports whether the text holds the token, and marks it as an example or a format wherever it does.
func (x *Text) IsExample(token string) bool {
	if !x.hasExample {
		return false
	}
	places := x.placesOf(token)
	for _, p := range places {
		if !x.sentences[p.sentence].tokens.Is(p.token, example) {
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
				x.index[t.Word] = append(x.index[t.Word], place{i, j})
			}
		}
	})
	wanted := tokens.Split(value)
	rarest := 0
	for i, t := range wanted {
		if len(x.index[t.Word]) < len(x.index[wanted[rarest].Word]) {
			rarest = i
		}
	}

	var places []place
	for _, p := range x.index[wanted.Word(rarest)] {
		p.token -= rarest
		if holdsAt(x.sentences[p.sentence].tokens, p.token, wanted) {
			places = append(places, p)
		}
	}
	return places
}

// holdsAt reports whether the wanted tokens stand at i, and are no part of a longer identifier.
func holdsAt(ts tokens.List, i int, wanted tokens.List) bool {
	for j, t := range wanted {
		if ts.Word(i+j) != t.Word {
			return false
		}
	}
	return !ts.Is(i, joined) && !ts.Is(i+len(wanted), joined)
}
