package reply

import (
	"math/bits"
	"slices"
	"strings"
	"sync"

	"example.com/baton/harness/internal/prose/tokens"
	"example.com/baton/internal/naming"
)

// languages lists what Baton can read. To add a language, describe it in a file of its own and name it here.
// A sentence that fits two of them equally well is read in the earlier one.
var languages = []*language{&english, &spanish, &portuguese, &french, &german, &japanese, &chinese}

// A language is the words of one language. Most fields hold patterns, in the notation of package tokens.
type language struct {
	nounOrder nounOrder

	// These are plain words, with spaces between them.
	idWords       string // They turn a noun into its id: "number", "code".
	pluralEndings string
	verbEndings   string // They show that the word after a noun is no part of it: "the email used".

	shorthands map[string]string
	classes    map[class]string
	cues       map[cue]string
}

// A nounOrder says where the main noun of a phrase stands.
type nounOrder uint8

const (
	mainNounLast  nounOrder = iota // "invoice date" is a date.
	mainNounFirst                  // "fecha de factura" is a date.
	mainNounAlone                  // "Rechnungsdatum" is one word, so a noun is never part of a longer one.
)

// A cue is the meaning of a pattern. Some requests accept a record for its id, as "specify the invoice" does. The
// others must name the id itself, since "send the invoice" and "confirm the order" ask for something else.
type cue uint8

const (
	// These cues make a request.

	asksForRecord    cue = iota + 1 // "Could you specify the invoice?"
	asksForID                       // "Could you send the invoice id?"
	asksToConfirm                   // "Please confirm the invoice id." It asks only while no value is named.
	commandsRecord                  // "Specify the invoice."
	commandsID                      // "Send the invoice id."
	asksWhich                       // "Which invoice?" It counts in a question, or at the start of a sentence.
	asksInQuestion                  // "Do you have the invoice id?" It counts only in a question.
	lacksRecord                     // "No invoice was specified." It counts only in a statement.
	lacksID                         // "The invoice id is empty." It counts only in a statement.
	requiresID                      // "An invoice id is required." After finished work this is advice.
	asksForApproval                 // "This must be approved."
	asksIfApproved                  // "Is this approved?" It counts only in a question.
	asksForPrevious                 // "Field required", under the line that names the field.
	asksToPick                      // "Please pick one."
	asksForFollowing                // "What I need:", above a list.

	// These cues ask for no topic, but change how the others are read.

	introduces // "Refunds go by invoice id." It counts if the next request is for "it".
	asksOther  // "Shall I go ahead?", "Please confirm."
	courtesy   // "If you need anything else, …"
	offer      // "Would you like a receipt?" After finished work this is a courtesy.
	finished   // "Your refund has been issued."
	denies     // "No invoice id is needed." It cancels the requests that it overlaps.
	makesDo    // "I will use the latest order." What was just said to be missing is then not asked for.
	withdraws  // "…, so I looked it up", "You asked: …". The sentence requests nothing.
)

// A grammar is a compiled language.
type grammar struct {
	*language
	classPatterns *tokens.Patterns[class]
	cuePatterns   *tokens.Patterns[cue]
}

// A lexicon is all the languages, compiled.
type lexicon struct {
	grammars []*grammar

	// knownIn has a bit for each of the grammars that knows a word.
	knownIn map[string]uint32

	// A topic does not say which language its names are in, so these hold the words of them all.
	idWords    naming.Set
	smallWords naming.Set // These are the links and the determiners.
}

var loadLexicon = sync.OnceValue(func() *lexicon {
	lex := &lexicon{knownIn: map[string]uint32{}, idWords: naming.Set{}, smallWords: naming.Set{}}
	for i, lang := range languages {
		g := compileGrammar(lang)
		lex.grammars = append(lex.grammars, g)
		for word := range g.cuePatterns.Words() {
			lex.knownIn[word] |= 1 << i
		}
		for word := range g.classPatterns.Words() {
			lex.knownIn[word] |= 1 << i
			alone := tokens.List{{Word: word}}
			tokens.Classify(alone, g.classPatterns)
			if alone.Has(link | determiner) {
				lex.smallWords[word] = true
			}
		}
		for word := range strings.FieldsSeq(lang.idWords) {
			lex.idWords[word] = true
		}
	}
	return lex
})

func compileGrammar(lang *language) *grammar {
	g := &grammar{lang, tokens.NewPatterns[class](lang.shorthands), tokens.NewPatterns[cue](lang.shorthands)}
	for c, lines := range lang.classes {
		g.classPatterns.Add(lines, c|impliedClasses[c])
	}
	for c := asksForRecord; c <= withdraws; c++ {
		g.cuePatterns.Add(lang.cues[c], c)
	}
	return g
}

// listHeadStart is how many words another language must lead by in an item of a list, which has few words to go by.
const listHeadStart = 2

// grammarFor returns the grammar that knows most of a sentence's words. That of the prose before it wins a tie.
func (lex *lexicon) grammarFor(ts tokens.List, previous *grammar, isListed bool) *grammar {
	var known [32]int
	if i := slices.Index(lex.grammars, previous); i >= 0 && isListed {
		known[i] = listHeadStart
	}
	for i, t := range ts {
		if ts.Is(i, punctuation|literal) {
			continue
		}
		for mask := lex.knownIn[t.Word]; mask != 0; mask &= mask - 1 {
			known[bits.TrailingZeros32(mask)]++
		}
	}
	best := 0
	for i, g := range lex.grammars {
		if known[i] > known[best] || known[i] == known[best] && g == previous {
			best = i
		}
	}
	return lex.grammars[best]
}

// classify gives each token its classes.
func (g *grammar) classify(ts tokens.List) {
	tokens.Classify(ts, g.classPatterns)
	markClauses(ts)
	markExamples(ts)
}

// markClauses marks the tokens that stand under a condition, and those that are addressed to the reader.
func markClauses(ts tokens.List) {
	var current class
	for i := range ts {
		if ts.Is(i, punctuation|address) || ts.Is(i, and) && current&addressed != 0 {
			current &^= conditional
		}
		if ts.Is(i, speaker) {
			current &^= addressed
		}
		ts[i].Class |= current
		if ts.Is(i, condition) {
			current |= conditional
		}
		if ts.Is(i, address) {
			current |= addressed
		}
	}
}

func hasEnding(word, endings string) bool {
	for ending := range strings.FieldsSeq(endings) {
		if strings.HasSuffix(word, ending) {
			return true
		}
	}
	return false
}
