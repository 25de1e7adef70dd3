// Package tokens splits prose into sentences and tokens, and finds wordings in them by patterns.
package tokens

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// A Token is a word, a punctuation mark, or one character of Chinese or Japanese. An identifier such as customerId or
// inv_42 gives a token for each of its words.
type Token struct {
	Word  string // This is in lower case.
	Class Class
	// Text is the whole word, identifier or value as it was written. Only the first of its tokens has it.
	Text string
}

// A Class is a set of the parts that a token plays.
type Class uint64

// [Split] gives these classes, which come from the form of a token.
const (
	Punctuation Class = 1 << iota
	Literal           // It is part of a value, such as inv_42 or an email address.
	Capitals          // It is written in capitals, as some ids are.
	Joined            // It continues the identifier that the token before it is part of.

	// A reader marks these with the words of its language. Patterns go by them to find where a clause ends.

	Filler     // "also"
	Determiner // "the"
	Opener     // "but"
	Condition  // "if"
	And
	Or

	// FirstFreeClass and the bits above it are for a reader's own classes.
	FirstFreeClass

	Conjunction = And | Or
)

// A List is the tokens of one sentence. Its methods accept any index, which spares each caller a check.
type List []Token

// A Span is a range of tokens.
type Span struct{ Start, End int }

// Mark adds a class to the tokens of a span.
func (ts List) Mark(s Span, c Class) {
	for i := s.Start; i < s.End; i++ {
		ts[i].Class |= c
	}
}

// Is reports whether the token at i is of the class.
func (ts List) Is(i int, c Class) bool { return 0 <= i && i < len(ts) && ts[i].Class&c != 0 }

// Word returns the word at i, or "" if there is none.
func (ts List) Word(i int) string {
	if i < 0 || i >= len(ts) {
		return ""
	}
	return ts[i].Word
}

// Skip returns the first index from i on whose token is not of the class.
func (ts List) Skip(i int, c Class) int {
	for ts.Is(i, c) {
		i++
	}
	return i
}

// Index returns the index of the first token that is the word, or -1.
func (ts List) Index(word string) int {
	return slices.IndexFunc(ts, func(t Token) bool { return t.Word == word })
}

// Has reports whether one of the tokens is of the class.
func (ts List) Has(c Class) bool {
	for _, t := range ts {
		if t.Class&c != 0 {
			return true
		}
	}
	return false
}

// Split splits a sentence. It drops quotes, emphasis and emoji, and reduces punctuation to , : ; ( ) and ?.
func Split(text string) List {
	text = strings.ReplaceAll(norm.NFKC.String(text), "(s)", "s")
	ts := make(List, 0, len(text)/5+1)
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		switch {
		case IsUnspaced(r):
			ts = append(ts, Token{Word: text[i : i+size]})
		case isWordRune(r):
			size = wordLength(text[i:])
			first := len(ts)
			ts = appendWord(ts, text[i:i+size], followsApostrophe(text[:i]))
			ts[first].Text = text[i : i+size]
		case r == '#':
			ts = appendNumberSign(ts, text[i+size:])
		case punctuationFor(r) != "":
			ts = append(ts, Token{Word: punctuationFor(r), Class: Punctuation})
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
func appendNumberSign(ts List, after string) List {
	if next, _ := utf8.DecodeRuneInString(after); isWordRune(next) {
		return ts
	}
	return append(ts, Token{Word: "#"})
}

func isWordRune(r rune) bool { return (unicode.IsLetter(r) || unicode.IsDigit(r)) && !IsUnspaced(r) }

// isJoiner reports whether a character may stand within an identifier or a value.
func isJoiner(r rune) bool { return r == '_' || r == '-' || r == '‐' || r == '.' || r == '@' }

// wordLength returns the length of the word, the identifier or the value that a text starts with.
func wordLength(text string) int {
	end := 0
	for i, r := range text {
		switch {
		case isWordRune(r):
			end = i + utf8.RuneLen(r)
		case i > end || !isJoiner(r):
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

func appendWord(ts List, text string, afterApostrophe bool) List {
	lower := strings.ToLower(text)
	if afterApostrophe && len(ts) > 0 && contractions[lower] != "" {
		full := contractions[lower]
		if full == "not" {
			ts[len(ts)-1].Word = withoutNegation(ts[len(ts)-1].Word)
		}
		return append(ts, Token{Word: full})
	}
	if lower == "cannot" {
		return append(ts, Token{Word: "can"}, Token{Word: "not"})
	}

	if !strings.ContainsFunc(text[1:], func(r rune) bool { return r < 'a' || r > 'z' }) && text[0] > '9' {
		return append(ts, Token{Word: lower}) // Most words are this plain.
	}

	var form Class
	if isLiteral(text) {
		form |= Literal
	} else if len(text) > 2 && text[1] == '-' && !value.AllDigits(text[:1]) {
		return appendWord(ts, text[:1]+lower[2:], false) // The "e" of "e-mail" is no word.
	}
	if len(text) > 2 && lower != text && strings.ToUpper(text) == text {
		form |= Capitals
	}
	if lower[1:] == text[1:] && !strings.ContainsFunc(text, isJoiner) {
		return append(ts, Token{Word: lower, Class: form})
	}
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '-' || r == '‐' || r == '.' }) {
		for i, word := range naming.Words(part) {
			ts = append(ts, Token{Word: word, Class: form})
			if i > 0 {
				ts[len(ts)-1].Class |= Joined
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
	if !strings.ContainsFunc(text, func(r rune) bool { return '0' <= r && r <= '9' || r == '@' }) {
		return false
	}
	unit, isMeasure := strings.CutPrefix(strings.TrimLeft(text, "0123456789"), "-")
	return !isMeasure || len(unit) < len("digit") || strings.ContainsAny(unit, "0123456789")
}
