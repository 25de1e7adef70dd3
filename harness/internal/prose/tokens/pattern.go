package tokens

import (
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"
)

// A reader describes wordings as patterns over tokens, one to a line, in this notation:
//
//	(a b|c)   either "a b" or "c"
//	[a|b]     "a", "b" or nothing
//	<name>    one of the shorthands
//	*ed       a word with this ending; not at the start of a pattern
//	~         a value, such as 42; not at the start of a pattern
//	…         a few tokens of the same clause, or none
//	^ and $   the start and the end of a clause
//	_         the objects of the wording; at the start of a pattern, its reader finds them before the match
//
// Fillers such as "also" may stand between any two words of a pattern.

// A step is one element of a compiled pattern.
type step struct {
	kind stepKind
	word string
	next []*step
}

type stepKind uint8

const (
	wordStep stepKind = iota
	endingStep
	literalStep
	gapStep
	objectsStep
	clauseEndStep
	finalStep
)

var symbolSteps = map[string]stepKind{"~": literalStep, "…": gapStep, "_": objectsStep, "$": clauseEndStep}

// These limits, in tokens, keep the time of a search linear in the text.
const (
	MaxGap     = 8
	MaxFillers = 4
	MaxObjects = 80
)

// Patterns finds wordings, each of which has a meaning of type M.
type Patterns[M any] struct {
	shorthands *strings.Replacer
	byWord     map[string][]pattern[M]
	words      map[string]bool
}

// A pattern is one of the ways in which a compiled line can start.
type pattern[M any] struct {
	meaning       M
	atClauseStart bool
	objectsFirst  bool
	next          []*step // These follow its first word.
}

// NewPatterns returns an empty set. Its patterns may use the shorthands, each of which is a list of alternatives.
func NewPatterns[M any](shorthands map[string]string) *Patterns[M] {
	var pairs []string
	for name, alternatives := range shorthands {
		pairs = append(pairs, "<"+name+">", "("+strings.ReplaceAll(alternatives, "\n", " ")+")")
	}
	return &Patterns[M]{strings.NewReplacer(pairs...), map[string][]pattern[M]{}, map[string]bool{}}
}

// Lazy returns a function that compiles the wordings of each meaning on its first call.
func Lazy[M comparable](shorthands map[string]string, wordings map[M]string) func() *Patterns[M] {
	return sync.OnceValue(func() *Patterns[M] {
		set := NewPatterns[M](shorthands)
		for meaning, lines := range wordings {
			set.Add(lines, meaning)
		}
		return set
	})
}

var notation = strings.NewReplacer("(", " ( ", ")", " ) ", "[", " [ ", "]", " ] ", "|", " | ")

// Add compiles each line as a pattern with the given meaning. It panics on a mistake in the notation.
func (set *Patterns[M]) Add(lines string, meaning M) {
	for line := range strings.Lines(set.shorthands.Replace(lines)) {
		p := pattern[M]{meaning: meaning}
		line, p.atClauseStart = strings.CutPrefix(strings.TrimSpace(line), "^")
		line, p.objectsFirst = strings.CutPrefix(line, "_")
		if line == "" {
			continue
		}
		parser := patternParser{strings.Fields(notation.Replace(line)), set.words}
		firsts := parser.alternatives([]*step{{kind: finalStep}})
		if len(parser.items) > 0 {
			panic("tokens: unbalanced brackets in the pattern " + line)
		}
		for _, first := range firsts {
			if first.kind != wordStep {
				panic("tokens: no word starts the pattern " + line)
			}
			p.next = first.next
			set.byWord[first.word] = append(set.byWord[first.word], p)
		}
	}
}

// Words returns each word that a pattern holds.
func (set *Patterns[M]) Words() iter.Seq[string] { return maps.Keys(set.words) }

// Classify gives each token the classes of the patterns that cover it. A value is no word, and so starts none.
func Classify(ts List, classes *Patterns[Class]) {
	// Patterns step over fillers, so these must be known first.
	for _, wantFillers := range [...]bool{true, false} {
		for i := range ts {
			if ts.Is(i, Literal) {
				continue
			}
			for _, p := range classes.byWord[ts[i].Word] {
				if (p.meaning == Filler) != wantFillers {
					continue
				}
				if m, fits := p.matchAt(ts, i); fits {
					ts.Mark(m.Span, m.Meaning)
				}
			}
		}
	}
}

// A patternParser reads a pattern from its end, so that each step is made after the steps that follow it.
type patternParser struct {
	items []string
	words map[string]bool // It notes each word here.
}

// alternatives reads back to an opening bracket, and returns the steps with which that part can start.
func (p *patternParser) alternatives(next []*step) []*step {
	var others []*step
	current := next
	for len(p.items) > 0 {
		item := p.items[len(p.items)-1]
		p.items = p.items[:len(p.items)-1]
		switch kind, isSymbol := symbolSteps[item]; {
		case item == "(" || item == "[":
			return slices.Concat(current, others)
		case item == "|":
			others, current = slices.Concat(current, others), next
		case item == ")":
			current = p.alternatives(current)
		case item == "]":
			current = slices.Concat(p.alternatives(current), current)
		case isSymbol:
			current = []*step{{kind: kind, next: current}}
		case item[0] == '*':
			current = []*step{{kind: endingStep, word: item[1:], next: current}}
		case item == "'s":
			current = []*step{{word: item, next: current}}
		case item[0] == '<':
			panic("tokens: unknown shorthand " + item)
		default:
			for _, t := range slices.Backward(Split(item)) {
				current = []*step{{word: t.Word, next: current}}
				p.words[t.Word] = true
			}
		}
	}
	return slices.Concat(current, others)
}

// From returns the span in which the objects of a wording may stand, if they start at token i.
func (ts List) From(i int) Span { return Span{i, min(i+MaxObjects, len(ts))} }

// A Match is one place where a pattern fits.
type Match[M any] struct {
	Meaning M
	Span
	Objects      Span // This is what _ stands for, if HasObjects.
	HasObjects   bool
	ObjectsFirst bool // The pattern starts with _.
}

// MatchesAt calls found for each pattern that starts at token i.
func (set *Patterns[M]) MatchesAt(ts List, i int, found func(Match[M])) {
	for _, p := range set.byWord[ts[i].Word] {
		if m, fits := p.matchAt(ts, i); fits {
			found(m)
		}
	}
}

func (p *pattern[M]) matchAt(ts List, i int) (m Match[M], fits bool) {
	m = Match[M]{Meaning: p.meaning, Span: Span{Start: i}, ObjectsFirst: p.objectsFirst}
	fits = (!p.atClauseStart || ts.StartsClause(i)) && m.follow(ts, i+1, p.next)
	return m, fits
}

// follow reports whether one of the steps leads from token i to the end of the pattern.
func (m *Match[M]) follow(ts List, i int, steps []*step) bool {
	for _, s := range steps {
		if m.take(ts, i, s) {
			return true
		}
	}
	return false
}

func (m *Match[M]) take(ts List, i int, s *step) bool {
	switch s.kind {
	case finalStep:
		m.End = i
		return true
	case clauseEndStep:
		return ts.EndsClause(i) && m.follow(ts, i, s.next)
	case gapStep:
		return m.takeGap(ts, i, s)
	case objectsStep:
		return m.takeObjects(ts, i, s)
	}
	for at := i; at < len(ts) && at <= i+MaxFillers; at++ {
		if s.fits(ts[at]) && m.follow(ts, at+1, s.next) {
			return true
		}
		if !ts.Is(at, Filler) {
			break
		}
	}
	return false
}

func (s *step) fits(t Token) bool {
	switch s.kind {
	case endingStep:
		return len(t.Word) > len(s.word)+2 && strings.HasSuffix(t.Word, s.word)
	case literalStep:
		return t.Class&Literal != 0
	}
	return t.Word == s.word
}

func (m *Match[M]) takeGap(ts List, i int, s *step) bool {
	for at := i; at <= min(i+MaxGap, len(ts)); at++ {
		if m.follow(ts, at, s.next) {
			return true
		}
		if ts.Is(at, Punctuation|Opener|Condition) && !ts.Is(at, Determiner) {
			break
		}
	}
	return false
}

// takeObjects takes as few tokens as the rest of the pattern allows, or all if the pattern ends here.
func (m *Match[M]) takeObjects(ts List, i int, s *step) bool {
	last := ts.From(i).End
	if s.next[0].kind == finalStep {
		m.End, m.Objects, m.HasObjects = i, Span{i, last}, true
		return true
	}
	for at := i; at <= last; at++ {
		if m.follow(ts, at, s.next) {
			m.Objects, m.HasObjects = Span{i, at}, true
			return true
		}
		if ts.Is(at, Opener) && !ts.Is(at, Determiner) {
			break
		}
	}
	return false
}

// BeforeFillers returns the index of the last token before i that is no filler.
func (ts List) BeforeFillers(i int) int {
	at := i - 1
	for at >= i-MaxFillers && ts.Is(at, Filler) {
		at--
	}
	return at
}

// StartsClause reports whether only fillers stand before token i in its clause.
func (ts List) StartsClause(i int) bool {
	before := ts.BeforeFillers(i)
	return before < 0 || ts.Is(before, Punctuation|Opener|Conjunction)
}

// EndsClause reports whether only fillers stand in a clause from token i on.
func (ts List) EndsClause(i int) bool {
	after := i
	for after < i+MaxFillers && ts.Is(after, Filler) {
		after++
	}
	return after >= len(ts) || ts.Is(after, Punctuation|Opener|Conjunction) && !ts.Is(after, Determiner)
}
