package mocks

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/jinzhu/inflection"

	"example.com/baton/internal/naming"
)

// squash makes every spelling of a name the same: customer_id, customerId and Customer-ID.
func squash(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// among reports whether word is one of the space-separated words in list.
func among(word, list string) bool {
	for candidate := range strings.FieldsSeq(list) {
		if candidate == word {
			return true
		}
	}
	return false
}

// spelt returns the first of wanted that is among names in any spelling, as names spells it.
func spelt(names []string, wanted ...string) string {
	for _, want := range wanted {
		if slices.Contains(names, want) {
			return want
		}
		want = squash(want)
		for _, name := range names {
			if want != "" && squash(name) == want {
				return name
			}
		}
	}
	return ""
}

func firstWord(name string) string { return append(naming.Words(name), "")[0] }

func lastWord(name string) string {
	words := append([]string{""}, naming.Words(name)...)
	return words[len(words)-1]
}

// singulars remembers inflections, each of which costs a hundred regular expressions. Only words of a
// description come here.
var singulars sync.Map

// nounOf returns the squashed singular of a name: credit-notes gives creditnote.
func nounOf(name string) string {
	last := lastWord(name)
	if !strings.HasSuffix(last, "s") && !among(last, "people children men women media criteria") {
		return squash(name)
	}
	singular, ok := singulars.Load(last)
	if !ok {
		singular = inflection.Singular(last)
		singulars.Store(last, singular)
	}
	return strings.TrimSuffix(squash(name), last) + singular.(string)
}

// isVerb reports whether a path segment that starts with word is a command, even if it ends in a plural.
func isVerb(word string) bool {
	return among(word, `add apply approve assign attach bulk calculate cancel change clear collect create deduct delete
		detach disable enable generate import mark merge move reject remove reset retry send set sync update upload validate verify`)
}
