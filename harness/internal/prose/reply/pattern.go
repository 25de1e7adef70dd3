package reply

import (
	"slices"
	"strings"
)

// Each language describes its wordings as patterns over tokens, one to a line, in this notation:
//
//	(a b|c)   either "a b" or "c"
//	[a|b]     "a", "b" or nothing
//	<name>    one of the language's shorthands
//	*ed       a word with this ending; not at the start of a pattern
//	~         a value, such as 42; not at the start of a pattern
//	…         a few tokens of the same clause, or none
//	^ and $   the start and the end of a clause
//	_         the objects of a request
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
	maxGap     = 8
	maxFillers = 4
	maxObjects = 80
)

// A pattern is one compiled line.
type pattern struct {
	class class // This is what a pattern for a word class marks its tokens with.
	cue   cue   // This is what any other pattern means.

	atClauseStart bool
	objectsFirst  bool
}

// A patternSet finds patterns by their first word.
type patternSet map[string][]patternStart

type patternStart struct {
	*pattern
	first *step
}

var notation = strings.NewReplacer("(", " ( ", ")", " ) ", "[", " [ ", "]", " ] ", "|", " | ")

// add compiles each line as a pattern with the given meaning. It panics on a mistake in the notation.
func (set patternSet) add(lines string, meaning pattern) {
	for line := range strings.Lines(lines) {
		p := meaning
		line, p.atClauseStart = strings.CutPrefix(strings.TrimSpace(line), "^")
		line, p.objectsFirst = strings.CutPrefix(line, "_")
		if line == "" {
			continue
		}
		parser := patternParser{strings.Fields(notation.Replace(line))}
		firsts := parser.alternatives([]*step{{kind: finalStep}})
		if len(parser.items) > 0 {
			panic("reply: unbalanced brackets in the pattern " + line)
		}
		for _, first := range firsts {
			if first.kind != wordStep {
				panic("reply: no word starts the pattern " + line)
			}
			set[first.word] = append(set[first.word], patternStart{&p, first})
		}
	}
}

// A patternParser reads a pattern from its end, so that each step is made after the steps that follow it.
type patternParser struct{ items []string }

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
			panic("reply: unknown shorthand " + item)
		default:
			for _, t := range slices.Backward(tokenize(item)) {
				current = []*step{{word: t.word, next: current}}
			}
		}
	}
	return slices.Concat(current, others)
}

// A span is a range of tokens.
type span struct{ start, end int }

// from returns the span in which the objects of a request may stand, if they start at token i.
func (ts tokens) from(i int) span { return span{i, min(i+maxObjects, len(ts))} }

// A match is one place where a pattern fits.
type match struct {
	*pattern
	span
	objects    span
	hasObjects bool
}

// matchesAt calls found for each pattern that starts at token i.
func (set patternSet) matchesAt(ts tokens, i int, found func(match)) {
	for _, start := range set[ts[i].word] {
		if start.atClauseStart && !ts.startsClause(i) {
			continue
		}
		m := match{pattern: start.pattern, span: span{start: i}}
		if m.follow(ts, i+1, start.first.next) {
			found(m)
		}
	}
}

// follow reports whether one of the steps leads from token i to the end of the pattern.
func (m *match) follow(ts tokens, i int, steps []*step) bool {
	for _, s := range steps {
		if m.take(ts, i, s) {
			return true
		}
	}
	return false
}

func (m *match) take(ts tokens, i int, s *step) bool {
	switch s.kind {
	case finalStep:
		m.end = i
		return true
	case clauseEndStep:
		return ts.endsClause(i) && m.follow(ts, i, s.next)
	case gapStep:
		return m.takeGap(ts, i, s)
	case objectsStep:
		return m.takeObjects(ts, i, s)
	}
	for at := i; at < len(ts) && at <= i+maxFillers; at++ {
		if s.fits(ts[at]) && m.follow(ts, at+1, s.next) {
			return true
		}
		if !ts.is(at, filler) {
			break
		}
	}
	return false
}

func (s *step) fits(t token) bool {
	switch s.kind {
	case endingStep:
		return len(t.word) > len(s.word)+2 && strings.HasSuffix(t.word, s.word)
	case literalStep:
		return t.class&literal != 0
	}
	return t.word == s.word
}

func (m *match) takeGap(ts tokens, i int, s *step) bool {
	for at := i; at <= min(i+maxGap, len(ts)); at++ {
		if m.follow(ts, at, s.next) {
			return true
		}
		if ts.is(at, punctuation|opener|condition) && !ts.is(at, determiner) {
			break
		}
	}
	return false
}

// takeObjects takes as few tokens as the rest of the pattern allows, or all if the pattern ends here.
func (m *match) takeObjects(ts tokens, i int, s *step) bool {
	last := ts.from(i).end
	if s.next[0].kind == finalStep {
		m.end, m.objects, m.hasObjects = i, span{i, last}, true
		return true
	}
	for at := i; at <= last; at++ {
		if m.follow(ts, at, s.next) {
			m.objects, m.hasObjects = span{i, at}, true
			return true
		}
		if ts.is(at, opener) && !ts.is(at, determiner) {
			break
		}
	}
	return false
}

// beforeFillers returns the index of the last token before i that is no filler.
func (ts tokens) beforeFillers(i int) int {
	at := i - 1
	for at >= i-maxFillers && ts.is(at, filler) {
		at--
	}
	return at
}

func (ts tokens) startsClause(i int) bool {
	before := ts.beforeFillers(i)
	return before < 0 || ts.is(before, punctuation|opener|conjunction)
}

func (ts tokens) endsClause(i int) bool {
	after := i
	for after < i+maxFillers && ts.is(after, filler) {
		after++
	}
	return after >= len(ts) || ts.is(after, punctuation|opener|conjunction) && !ts.is(after, determiner)
}
