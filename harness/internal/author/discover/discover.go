// Package discover works out what an app is made of from its model calls: which agents it holds and how
// to recognise them ([Agents]), which ids pass between them ([IDs]), and which parts of its requests
// change from run to run ([Masks]).
//
// It starts nothing and reads no file. Its answers are guesses, which `baton learn` writes into a project
// for a person to review. No verdict depends on them directly.
package discover

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/internal/observe/transcript"
	"example.com/baton/internal/naming"
)

// Run is what one run of an app showed.
type Run struct {
	// Exchanges holds its model calls, in the order of their answers. Only a log or a span names their agents.
	Exchanges []*transcript.Exchange
	// Turns is what the user said, and Output is all that the app gave the user.
	Turns, Output []string
}

// Shows reports whether a text, such as an id, stands in any model request of the run.
func (r Run) Shows(text string) bool {
	return slices.ContainsFunc(r.Exchanges, func(x *transcript.Exchange) bool { return holds(x, text) })
}

// holds reports whether a text stands in any message of a request.
func holds(x *transcript.Exchange, text string) bool {
	return slices.ContainsFunc(x.Request.Messages, func(m chat.Message) bool { return strings.Contains(m.Text, text) })
}

// mayChange reports whether a word of a prompt may be another on a later day, or for another user.
func mayChange(word string) bool {
	bare := strings.TrimFunc(word, unicode.IsPunct)
	isCapitalized := bare != strings.ToLower(bare) // The words "may" and "am" are mostly no dates.
	return strings.ContainsFunc(word, unicode.IsDigit) || isCapitalized && naming.IsDateWord(strings.ToLower(bare))
}

// fixedWords returns the words of a text, without their punctuation and without those that may change.
func fixedWords(text string) (words []string) {
	for _, word := range slices.DeleteFunc(strings.Fields(text), mayChange) {
		isSeparator := func(r rune) bool { return !unicode.IsLetter(r) }
		words = append(words, strings.FieldsFunc(strings.ToLower(word), isSeparator)...)
	}
	return words
}

// notIn returns the items that others lacks.
func notIn(items, others []string) []string {
	known := make(map[string]bool, len(others))
	for _, other := range others {
		known[other] = true
	}
	return slices.DeleteFunc(slices.Clone(items), func(item string) bool { return known[item] })
}

// UnusedName returns a name itself, or else with the first number that makes it one that is not taken.
func UnusedName(name, separator string, isTaken func(string) bool) string {
	unused := name
	for n := 2; isTaken(unused); n++ {
		unused = name + separator + strconv.Itoa(n)
	}
	return unused
}
