package gateway

import (
	"slices"
	"strings"

	"example.com/baton/harness/internal/golden"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// load reads the recording of this repeat, once. With more repeats than were recorded, the
// recordings take turns, so that each weighs the same in the pass rate.
func (s *Session) load() error {
	if s.tape != nil {
		return nil
	}
	store, run := s.gateway.opts.Store, s.c.Run
	if run > 0 && !store.Has(s.c.Recording(run)) {
		run %= max(s.recorded(0), 1)
	}
	t := &tape{name: s.c.Recording(run)}
	data, err := store.ReadBytes(t.name)
	if t.missing = data == nil; !t.missing {
		t.takes, err = decode(golden.File(t.name), data)
	}
	if err == nil {
		s.tape = t
	}
	return err
}

// recorded returns the first repeat, from the given one on, that has no recording.
func (s *Session) recorded(from int) int {
	for s.gateway.opts.Store.Has(s.c.Recording(from)) {
		from++
	}
	return from
}

// replay answers c from the first unused take that puts the same question.
func (s *Session) replay(c *call) ([]byte, error) {
	if err := s.load(); err != nil {
		return nil, err
	}
	hide, reveal := s.names(c)
	q := ask(c, hide)
	now := s.mask(q)
	for _, t := range s.tape.takes {
		if !t.used && len(t.question.messages) == len(q.messages) && slices.Equal(s.maskedOf(t).parts, now.parts) {
			t.used = true
			return carryOver(t, now, reveal), nil
		}
	}
	return nil, miss{s.explainMiss(c.agent, now)}
}

func (s *Session) maskedOf(t *take) *masked {
	if t.masked == nil {
		t.masked = s.mask(t.question)
	}
	return t.masked
}

// carryOver returns t's answer with today's value wherever it repeats a volatile or a named one.
func carryOver(t *take, now *masked, reveal []string) []byte {
	pairs := slices.Clone(reveal)
	for i, then := range t.masked.values[:min(len(t.masked.values), len(now.values))] {
		if len(then) >= minNamed && then != now.values[i] {
			pairs = append(pairs, then, now.values[i])
		}
	}
	return inStrings(t.answer, strings.NewReplacer(pairs...).Replace)
}

// checkUsedUp notes a recording that holds calls which the case no longer makes.
func (s *Session) checkUsedUp() error {
	if err := s.load(); err != nil {
		return err
	}
	for i, t := range s.tape.takes {
		if agent := t.question.head.agent; !t.used {
			s.outcome.Unused = append(s.outcome.Unused, trace.Unused{
				Kind: trace.UnusedRecording, Agent: agent, Pos: s.tapePos(), Used: i, Total: len(s.tape.takes),
			})
			break
		}
	}
	return nil
}

func (s *Session) tapePos() value.Pos {
	return value.Pos{File: golden.File(s.tape.name), Line: 1}
}
