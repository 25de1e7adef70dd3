// Package reply reads what an agent wrote in prose: what the text asks for, and what it claims.
package reply

import (
	"slices"
	"strings"

	"example.com/baton/internal/naming"
)

// A Topic is something that can be asked for. The zero value matches nothing.
type Topic struct{ names []string }

// IDTopic returns the topic of an id field.
func IDTopic(field string, aliases ...string) Topic {
	return TopicOf(append([]string{field}, aliases...)...)
}

// TopicOf returns the topic of a fact, an approval or an expected question.
func TopicOf(names ...string) Topic {
	var t Topic
	for _, name := range names {
		if kind := naming.Kind(name); kind != "" {
			t.names = append(t.names, kind)
		}
	}
	return t
}

// NamedIn reports whether a text mentions the topic.
func (t Topic) NamedIn(text string) bool {
	words := strings.Join(naming.Words(text), " ")
	return slices.ContainsFunc(t.names, func(name string) bool { return strings.Contains(words, name) })
}

// A Text is a text that has been read.
type Text struct{ sentences []string }

// Read reads a text.
func Read(text string) *Text { return &Text{Sentences(text)} }

var requestWords = naming.SetOf("which what provide send need needs missing required")

// Questions returns the sentences that request something.
func (x *Text) Questions() []string {
	return slices.DeleteFunc(slices.Clone(x.sentences), func(s string) bool {
		return !requestWords.HasAny(naming.Words(s))
	})
}

// AsksFor reports whether the text asks for the topic.
func (x *Text) AsksFor(t Topic) bool { return slices.ContainsFunc(x.Questions(), t.NamedIn) }

// IsExample reports whether every occurrence of the token is marked as an example.
func (x *Text) IsExample(token string) bool {
	text := strings.Join(x.sentences, " ")
	marked := 0
	for _, marker := range []string{"such as ", "e.g. ", "e.g., ", "like ", "for example "} {
		marked += strings.Count(text, marker+token)
	}
	return marked > 0 && marked == strings.Count(text, token)
}

// OffersChoice reports whether the text asks the reader to choose among at least two of the tokens.
func (x *Text) OffersChoice(tokens []string) bool {
	questions, offered := strings.Join(x.Questions(), " "), 0
	for _, token := range tokens {
		if strings.Contains(questions, token) {
			offered++
		}
	}
	return offered >= 2
}
