package mocks

import (
	"slices"
	"strings"
	"unicode"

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

// nounOf returns the squashed singular of a name: credit-notes gives creditnote.
func nounOf(name string) string {
	last := lastWord(name)
	return strings.TrimSuffix(squash(name), last) + naming.Singular(last)
}
