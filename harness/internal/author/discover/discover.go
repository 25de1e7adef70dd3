// Package discover works out what an app is made of from its model calls: which agents it holds and how
// to recognise them ([Agents]), which ids pass between them ([IDs]), and which parts of its requests
// change from run to run ([Masks]).
//
// It starts nothing and reads no file. Its answers are guesses, which `baton learn` writes into a project
// for a person to review. No verdict depends on them directly.
package discover

import (
	"slices"
	"strings"
	"unicode"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/internal/observe/transcript"
	"example.com/baton/internal/naming"
)

// Run is what one run of an app showed.
type Run struct {
	// Exchanges holds its model calls, in the order of their answers.
	Exchanges []Exchange
	// Turns is what the user said, and Output is all that the app gave the user.
	Turns, Output []string
}

// Exchange is one model call. Its Agent is the name that a log or a span gives it, if any.
type Exchange struct {
	*transcript.Exchange
	// IsAgents says that the call is known to be an agent's, and no side call.
	IsAgents bool
}

func (e Exchange) prompt() string  { return transcript.PromptOf(e.Request) }
func (e Exchange) tools() []string { return transcript.Offered(e.Request) }

// said returns the answer, which is empty if a log ends before it.
func (e Exchange) said() *chat.Response { return &chat.Response{Messages: e.Output()} }

// holds reports whether a text stands in any message of the request.
func (e Exchange) holds(text string) bool {
	return slices.ContainsFunc(e.Request.Messages, func(m chat.Message) bool { return strings.Contains(m.Text, text) })
}

// history returns the texts of the request apart from its system prompt.
func (e Exchange) history() (texts []string) {
	for _, m := range e.Request.Messages {
		if m.Role != chat.System {
			texts = append(texts, m.Text)
		}
	}
	return texts
}

// answersCall reports whether the request ends with tool results, one of which is for this call.
func (e Exchange) answersCall(call chat.Message) bool {
	for _, m := range slices.Backward(e.Request.Messages) {
		if m.Role != chat.Result {
			return false
		}
		if m.Tool == call.Tool {
			return true
		}
	}
	return false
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
