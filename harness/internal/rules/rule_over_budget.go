package rules

import (
	"cmp"
	"strconv"
	"strings"

	"example.com/baton/internal/value"
)

var overBudget = Rule{
	Name: "over-budget",
	Doc: "A cap under `budgets` is passed: the handoff's size, a text's words, the receiver's turns, calls, input tokens, " +
		"time to first output, a workflow's hops, or reads of what the handoff already carries under `records`.",
	Cure: "Send references in place of content, give the agent a stopping rule, and tell it to use the cache before it " +
		"fetches. If the cost is right, raise the cap.",
	blind: true,
	run: func(s *story, f *findings) {
		b := s.Contract.Budgets
		check := func(t *turn, most *int, what string, spent func() int) {
			if most != nil && spent() > *most {
				f.add(t.agent, b.Pos, "%s is over budget, with %d %s", t.agent, spent(), what).seeing(t.replyAt).wanting("at most %d %s", *most, what)
			}
		}
		if s.handed() {
			check(s.sent, b.HandoffBytes, "bytes in the handoff", func() int { return len(value.JSON(s.handoff)) })
			for _, field := range b.Words {
				if len(field.Path.Select(s.handoff)) == 0 {
					f.add(s.sent.agent, field.Path.Pos, "the handoff holds nothing at %s, so its words cannot be counted", field.Path).seeing(s.sent.replyAt)
				}
				check(s.sent, whole(field.Want), "words in "+field.Path.String(), func() int { return countWords(items(field.Path, s.handoff)) })
			}
		}
		for _, t := range s.turns {
			check(t, b.Calls, "calls", func() int { return len(t.calls) })
			check(t, b.ModelCalls, "model calls", func() int { return len(t.models) })
		}
		t := s.finale()
		if t == nil {
			return
		}
		if b.Turns != nil {
			most, _ := b.Turns.Path.First(t.given)
			check(t, cmp.Or(b.Turns.Max, whole(most)), "turns", func() int { return cmp.Or(len(t.models), len(t.calls)) })
		}
		if s.Kind != Stale && s.Removed == nil {
			check(t, b.Refetches, "reads of what the handoff carries", func() int { return s.refetches(t) })
		}
		first := t.end.FirstOutput
		if len(t.models) > 0 {
			first = t.models[0].FirstOutput
			check(t, b.InputTokens, "input tokens", func() int { return t.models[0].InputTokens })
		}
		if b.FirstOutput > 0 {
			check(t, new(int(b.FirstOutput.Milliseconds())), "ms to its first output", func() int { return int(first.Milliseconds()) })
		}
	},
}

// whole returns a whole number, or nil for anything else.
func whole(v any) *int {
	n, err := strconv.Atoi(value.Text(v))
	if err != nil {
		return nil
	}
	return &n
}

func countWords(v any) int { return len(strings.Fields(strings.Join(texts(v), " "))) }

// refetches counts the reads whose records were all in the handoff's cache.
func (s *story) refetches(t *turn) (count int) {
	cache := recordSet{}
	for _, path := range s.Contract.Records {
		s.collect(cache, items(path, t.given))
	}
	for _, c := range t.calls {
		read := recordSet{}
		if !c.Write && c.succeeded() {
			s.collect(read, c.Response)
		}
		if len(read) > 0 && cache.covers(read) {
			count++
		}
	}
	return count
}
