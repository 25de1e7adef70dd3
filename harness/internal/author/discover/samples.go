package discover

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/internal/value"
)

// A sample is a run with the texts of its requests, each once. JSON is written as the gateway writes it before it
// applies a mask.
type sample struct {
	Run
	texts []string
	own   []string // those that no model wrote
	// results holds each tool's result, by a text that lists the calls and results up to it.
	results map[string]string
}

func samplesOf(runs []Run) (samples []*sample) {
	for _, run := range runs {
		s := &sample{Run: run, results: map[string]string{}}
		for _, x := range run.Exchanges {
			s.add(x.Request.Messages)
		}
		samples = append(samples, s)
	}
	return samples
}

func (s *sample) add(messages []chat.Message) {
	var calls strings.Builder
	for _, m := range messages {
		text := value.Text(m.Content())
		if !slices.Contains(s.texts, text) {
			s.texts = append(s.texts, text)
		}
		if m.Role != chat.Assistant && m.Role != chat.Call && !slices.Contains(s.own, text) {
			s.own = append(s.own, text)
		}
		switch m.Role {
		case chat.Call:
			calls.WriteString(m.Tool + text)
		case chat.Result:
			calls.WriteString("\n")
			s.results[calls.String()] = text
		}
	}
}

// hasMatch reports whether a pattern has a match that passes a test.
func (s *sample) hasMatch(pattern *regexp.Regexp, passes func(match string) bool) bool {
	return slices.ContainsFunc(s.texts, func(text string) bool {
		return slices.ContainsFunc(pattern.FindAllString(text, -1), passes)
	})
}

func (s *sample) hasToken(token string) bool {
	return slices.ContainsFunc(s.texts, func(text string) bool { return value.HasToken(text, token) })
}

// madeUpIn returns the places of the values in a text that the app makes up anew: another run has the same text with
// other values, and no model said them first. A short value, such as a die's, counts only in the result of a call that
// the other run made too.
func (s *sample) madeUpIn(text string, other *sample) (places [][]int) {
	const shortest = 4
	isAlike := func(theirs string) bool { return withoutCodes(theirs) == withoutCodes(text) }
	if slices.Contains(other.own, text) || !slices.ContainsFunc(other.own, isAlike) {
		return nil
	}
	tokens := token().FindAllStringIndex(text, -1)
	var again []string // the tokens of the other run's result
	for calls, result := range s.results {
		if result == text && len(again) != len(tokens) {
			again = token().FindAllString(other.results[calls], -1)
		}
	}
	for i, at := range tokens {
		word := text[at[0]:at[1]]
		isRandom := len(again) == len(tokens) && again[i] != word
		isCodeOfItsOwn := len(word) >= shortest && isCode(word) && !other.Shows(word)
		if (isRandom || isCodeOfItsOwn) && !s.modelSaidFirst(word) {
			places = append(places, at)
		}
	}
	return places
}

func (r Run) modelSaidFirst(word string) bool {
	for _, e := range r.Exchanges {
		if holds(e, word) {
			return false
		}
		if slices.ContainsFunc(e.Output(), func(m chat.Message) bool { return value.Contains(m.Content(), word) }) {
			return true
		}
	}
	return false
}

// isCode reports whether a token has a digit, or is all in capitals.
func isCode(word string) bool {
	return strings.ContainsFunc(word, unicode.IsDigit) || word != strings.ToLower(word) && word == strings.ToUpper(word)
}

func withoutCodes(text string) string {
	return token().ReplaceAllStringFunc(text, func(word string) string {
		if isCode(word) {
			return ""
		}
		return word
	})
}
