package reply

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"example.com/baton/internal/naming"
)

// A token is a word in lower case, a punctuation mark, or one character of Chinese or Japanese. An identifier such as
// customerId gives a token for each of its words.
type token struct {
	word  string
	class class
}

// A class is a set of the parts that a token plays.
type class uint32

// These classes come from a language's words. The fields of [wordClasses] describe them.
const (
	determiner class = 1 << iota
	negative
	link
	possessive
	preposition
	and
	or
	opener
	purpose
	condition
	pronoun
	speaker
	address
	verb
	filler
	chooser
	picker
	placeholder
	backReference
	exampleBefore
	likeness
	exampleAfter
	settled
	elsewhere

	// These classes come from the form of a token and from its place.

	punctuation
	literal     // It is part of a value, such as inv_42 or an email address.
	capitals    // It is written in capitals, as some ids are.
	joined      // It continues the identifier that the token before it is part of.
	example     // It is part of an example.
	conditional // It stands in a clause such as "if the id is missing".
	denied      // It is part of a wording that only looks like a request.
	addressed   // It follows "please" or "could you", so that a verb here is a command.

	conjunction = and | or

	// endsNoun holds the classes that cannot be part of a compound noun.
	endsNoun = determiner | negative | link | preposition | conjunction | opener | condition | pronoun | address |
		verb | filler | chooser | purpose | punctuation
)

// tokens are the tokens of one sentence. Their methods accept any index, which spares each caller a check.
type tokens []token

func (ts tokens) is(i int, c class) bool { return 0 <= i && i < len(ts) && ts[i].class&c != 0 }

func (ts tokens) word(i int) string {
	if i < 0 || i >= len(ts) {
		return ""
	}
	return ts[i].word
}

// skip returns the first index from i on whose token is not of the class.
func (ts tokens) skip(i int, c class) int {
	for ts.is(i, c) {
		i++
	}
	return i
}

// has reports whether one of the tokens is of the class.
func (ts tokens) has(c class) bool {
	for _, t := range ts {
		if t.class&c != 0 {
			return true
		}
	}
	return false
}

// tokenize splits a sentence. It drops quotes, emphasis and emoji, and reduces punctuation to , : ; ( ) and ?.
func tokenize(text string) tokens {
	text = norm.NFKC.String(text)
	ts := make(tokens, 0, len(text)/5+1)
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		switch {
		case isUnspaced(r):
			ts = append(ts, token{word: text[i : i+size]})
		case isWordRune(r):
			size = wordLength(text[i:])
			ts = appendWord(ts, text[i:i+size], followsApostrophe(text[:i]))
		case r == '#':
			ts = appendNumberSign(ts, text[i+size:])
		case punctuationFor(r) != "":
			ts = append(ts, token{punctuationFor(r), punctuation})
		}
		i += size
	}
	return ts
}

func punctuationFor(r rune) string {
	switch r {
	case ',', '、', '¿', '/', '&', '+':
		return ","
	case ':', '=', '|', '-', '–', '—', '→':
		return ":" // Each of these parts a label from what is said about it.
	case ';', ']', '}':
		return ";"
	case '(':
		return "("
	case ')':
		return ")"
	case '?':
		return "?"
	}
	return ""
}

// appendNumberSign keeps the sign in "order #", where it is a word, and drops it in "order #42".
func appendNumberSign(ts tokens, after string) tokens {
	if next, _ := utf8.DecodeRuneInString(after); isWordRune(next) {
		return ts
	}
	return append(ts, token{word: "#"})
}

func isWordRune(r rune) bool { return (unicode.IsLetter(r) || unicode.IsDigit(r)) && !isUnspaced(r) }

// wordLength returns the length of the word, the identifier or the value that a text starts with.
func wordLength(text string) int {
	end := 0
	for i, r := range text {
		switch {
		case isWordRune(r):
			end = i + utf8.RuneLen(r)
		case i > end || !strings.ContainsRune("_-‐.@", r):
			return end
		}
	}
	return end
}

func followsApostrophe(before string) bool {
	rest, found := strings.CutSuffix(before, "'")
	if !found {
		rest, found = strings.CutSuffix(before, "’")
	}
	last, _ := utf8.DecodeLastRuneInString(rest)
	return found && unicode.IsLetter(last)
}

// contractions maps what follows an apostrophe to the word that it stands for.
var contractions = map[string]string{
	"t": "not", "ll": "will", "d": "would", "ve": "have", "m": "am", "re": "are", "s": "'s",
}

func appendWord(ts tokens, text string, afterApostrophe bool) tokens {
	lower := strings.ToLower(text)
	if full := contractions[lower]; afterApostrophe && full != "" && len(ts) > 0 {
		if full == "not" {
			ts[len(ts)-1].word = withoutNegation(ts[len(ts)-1].word)
		}
		return append(ts, token{word: full})
	}
	if lower == "cannot" {
		return append(ts, token{word: "can"}, token{word: "not"})
	}

	var form class
	if isLiteral(text) {
		form |= literal
	} else if len(text) > 2 && text[1] == '-' {
		return appendWord(ts, text[:1]+lower[2:], false) // The "e" of "e-mail" is no word.
	}
	if len(text) > 2 && lower != text && strings.ToUpper(text) == text {
		form |= capitals
	}
	if lower[1:] == text[1:] && !strings.ContainsAny(text, "_-‐.@") {
		return append(ts, token{lower, form})
	}
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '-' || r == '‐' || r == '.' }) {
		for i, word := range naming.Words(part) {
			ts = append(ts, token{word, form})
			if i > 0 {
				ts[len(ts)-1].class |= joined
			}
		}
	}
	return ts
}

// withoutNegation returns the verb in what stands before the apostrophe of "don't", "can't" or "won't".
func withoutNegation(word string) string {
	switch word {
	case "can":
		return word
	case "won":
		return "will"
	}
	return strings.TrimSuffix(word, "n")
}

// isLiteral reports whether a word is a value. A measure such as "6-digit" describes a value and is none.
func isLiteral(text string) bool {
	if !strings.ContainsAny(text, "0123456789@") {
		return false
	}
	unit, isMeasure := strings.CutPrefix(strings.TrimLeft(text, "0123456789"), "-")
	return !isMeasure || len(unit) < len("digit") || strings.ContainsAny(unit, "0123456789")
}
