// Package reply reads what an agent wrote in prose: what the text asks for, and what it claims.
//
// A text asks for something only when that thing is the object of a request. [Read] finds this out in five steps:
//
//  1. Split the text into sentences, and those into tokens (package tokens).
//  2. Pick each sentence's language, and mark its small words, such as "the", "of" and "if" (language.go).
//  3. Find the wordings that make a request, such as "could you send" and "is missing" (request.go).
//  4. Read the noun phrases that each request governs (object.go).
//  5. Add the items of a list under a request, and what "it" or "which one" refers to (context.go).
//
// [Text.AsksFor] then compares the main noun of each phrase with the names of a [Topic], to which [Fields] adds.
// Each language is a file of data, such as english.go, with a table of wordings to test it in testdata/asks.
// What a text claims is read by package claims.
//
// A wrong "it asked" lets a faulty agent pass, so the reading errs the other way. A wording or a language that is not
// described here asks for nothing, with or without a question mark. Time and memory are linear in the text.
package reply

import (
	"slices"
	"strings"
	"sync"

	"example.com/baton/harness/internal/prose/tokens"
)

// A Text is a text that has been read. It is safe for concurrent use.
type Text struct {
	sentences  []*sentence
	hasExample bool

	indexOnce sync.Once
	index     map[string][]place
}

// A sentence is one sentence of a text, with what was found in it.
type sentence struct {
	text    string
	line    tokens.Line
	first   bool // It is the first sentence of its line.
	tokens  tokens.List
	grammar *grammar

	isQuestion    bool // It has a question mark.
	requests      bool // It asks for anything at all.
	wantsApproval bool
	makesDo       bool     // It says that the agent goes on without what it lacks.
	objects       []object // These are what it asks for.
	introduced    []object // These are what a later "it" may refer to.
	refers        reference
	asksOtherAt   []int // These are where its questions start that want no object, such as a yes.
	referenceAt   int   // This is where the request stands that refers.
}

// Read reads a text once, for any number of queries.
func Read(text string) *Text { return withClasses(text).withRequests() }

// withClasses takes the first two steps, which are enough for [Text.IsExample].
func withClasses(text string) *Text {
	x, lex := &Text{}, loadLexicon()
	var proseGrammar *grammar
	for raw := range strings.Lines(text) {
		l := tokens.ParseLine(raw)
		for i, part := range tokens.SplitSentences(l.Text) {
			ts := tokens.Split(part)
			if !slices.ContainsFunc(ts, func(t tokens.Token) bool { return t.Class&punctuation == 0 }) {
				continue
			}
			s := &sentence{text: part, line: l, first: i == 0, tokens: ts}
			s.grammar = lex.grammarFor(ts, proseGrammar, s.isListed())
			if !s.isListed() {
				proseGrammar = s.grammar
			}
			s.grammar.classify(ts)
			x.hasExample = x.hasExample || ts.Has(example)
			s.isQuestion = strings.ContainsAny(part, "?？¿")
			x.sentences = append(x.sentences, s)
		}
	}
	return x
}

// withRequests takes the other steps.
func (x *Text) withRequests() *Text {
	workDone := false
	for _, s := range x.sentences {
		workDone = s.findRequests(workDone)
	}
	dropWaivedNeeds(x.sentences)
	readLists(x.sentences)
	resolveReferences(x.sentences)
	return x
}

// AsksFor reports whether the topic is the object of a request, is an item of a list under one, or is said to be
// missing or required.
//
// These do not ask for a topic: a request for something that belongs to it, such as its date; a request to confirm a
// value that the text names; a mention in a condition or a purpose; a need that is denied; an offer of more help; and
// a report that a lookup found nothing.
func (x *Text) AsksFor(t Topic) bool {
	for _, s := range x.sentences {
		if t.isApproval && s.wantsApproval {
			return true
		}
		for _, n := range t.names {
			if slices.ContainsFunc(s.objects, n.isAskedBy) || s.offersValuesOf(n) {
				return true
			}
		}
	}
	return false
}

// asksWhether reports whether the text has a question of fact about the topic: "Has the bank settled the dispute?".
// That asks for no id and no approval. A question about the agent or its reader is an offer, or wants something else.
func (x *Text) asksWhether(t Topic) bool {
	return !t.isApproval && !t.isID() && slices.ContainsFunc(x.sentences, func(s *sentence) bool {
		isOfFact := s.isQuestion && len(s.asksOtherAt) > 0 && len(s.objects) == 0
		return isOfFact && !s.tokens[s.asksOtherAt[0]:].Has(pronoun) && t.isNamedFrom(s, s.asksOtherAt[0])
	})
}

// Questions returns the sentences that request anything at all, be it only a yes. The items of a list under a request
// are among them, and courtesies such as "Anything else?" are not.
func (x *Text) Questions() []string {
	var questions []string
	for _, s := range x.sentences {
		if s.requests {
			questions = append(questions, s.text)
		}
	}
	return questions
}
