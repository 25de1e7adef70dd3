// Package naming holds all that Baton knows about English names: which fields hold ids, singulars and
// plurals, verbs that read or write, words for a status, and the forms of UUIDs and timestamps.
//
// Mocks, rules, the gateway and `baton learn` all ask here, so they cannot disagree. Every answer is a
// guess from a name, and each function says in which direction it errs.
package naming

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/jinzhu/inflection"
)

// Words splits a name in any spelling into lower-case words: customerIDs gives customer and ids.
func Words(name string) []string {
	var words []string
	start := 0
	cut := func(end, next int) {
		if end > start && words == nil {
			const usual = 3
			words = make([]string, 0, usual)
		}
		if end > start {
			words = append(words, strings.ToLower(name[start:end]))
		}
		start = next
	}
	var before rune
	for i, r := range name {
		_, size := utf8.DecodeRuneInString(name[i:])
		switch {
		case !unicode.IsLetter(r) && !unicode.IsDigit(r):
			cut(i, i+size)
		case i == 0 || !unicode.IsUpper(r):
		case !unicode.IsUpper(before), continuesWord(name[i+size:]):
			cut(i, i)
		}
		before = r
	}
	cut(len(name), len(name))
	return words
}

// continuesWord reports whether a text starts with lower-case letters, other than the lone s of a plural.
func continuesWord(text string) bool {
	first, _ := utf8.DecodeRuneInString(strings.TrimPrefix(text, "s"))
	return unicode.IsLower(first)
}

// A Set is a list of words to look names up in.
type Set map[string]bool

// SetOf makes a set from words that white space separates.
func SetOf(words string) Set {
	set := Set{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// HasAny reports whether one of the words is in the set.
func (s Set) HasAny(words []string) bool {
	for _, word := range words {
		if s[word] {
			return true
		}
	}
	return false
}

// irregularPlurals are the plurals that do not end in s.
var irregularPlurals = SetOf("people children men women media criteria")

// The inflection library tries about a hundred regular expressions on each word.
var singularOf = Remembered(50_000, inflection.Singular)

// Singular returns the singular of a lower-case word, or the word itself if it is no plural.
func Singular(word string) string {
	if !strings.HasSuffix(word, "s") && !irregularPlurals[word] {
		return word
	}
	if n := len(word); n > 1 && strings.Contains("bcdfghklmoprty", word[n-2:n-1]) && word[n-1] == 's' {
		return word[:n-1] // None of the library's special cases ends like this.
	}
	return singularOf(word)
}

// Unqualified returns the part of a name after its last dot: an agent without its app, or an operation without its API.
func Unqualified(name string) string { return name[strings.LastIndex(name, ".")+1:] }
