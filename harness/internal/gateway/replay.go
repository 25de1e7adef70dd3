package gateway

import (
	"fmt"
	"slices"
	"strings"

	"example.com/baton/harness/internal/golden"
	"example.com/baton/internal/event"
	"example.com/baton/internal/value"
)

const recordAgain = "the recorded model calls; if the change is meant, run again with --record and review the diff"

// load reads the case's recording, once.
func (s *Session) load() error {
	if s.tape != nil {
		return nil
	}
	store := s.gateway.opts.Store
	for _, name := range s.c.Recordings {
		data, err := store.ReadBytes(name)
		if err != nil {
			return err
		}
		if data != nil {
			takes, err := decode(golden.File(name), data)
			if err == nil {
				s.tape = &tape{name: name, takes: takes}
			}
			return err
		}
	}
	s.tape = &tape{name: s.c.Recordings[0], missing: true}
	return nil
}

// replay answers c from the first unused take that puts the same question.
func (s *Session) replay(c *call) ([]byte, error) {
	if err := s.load(); err != nil {
		return nil, err
	}
	hide, reveal := s.names()
	q := ask(c, hide)
	now := s.mask(q)
	for _, t := range s.tape.takes {
		if !t.used && len(t.question.messages) == len(q.messages) && slices.Equal(s.maskedOf(t).parts, now.parts) {
			t.used = true
			return carryOver(t, now, reveal), nil
		}
	}
	return nil, miss{s.explainMiss(c.Agent, now)}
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
	if len(pairs) == 0 {
		return t.answer
	}
	for i, text := range pairs {
		quoted := value.JSON(text)
		pairs[i] = string(quoted[1 : len(quoted)-1])
	}
	return []byte(strings.NewReplacer(pairs...).Replace(string(t.answer)))
}

// checkUsedUp notes a recording that holds calls which the case no longer makes.
func (s *Session) checkUsedUp() error {
	if err := s.load(); err != nil {
		return err
	}
	for i, t := range s.tape.takes {
		if agent := t.question.head.agent; !t.used {
			s.outcome.Unused = append(s.outcome.Unused, event.Finding{
				Rule: RuleUnused, Agent: agent, Pos: s.tapePos(), Wanted: recordAgain,
				Message: fmt.Sprintf("the recording is stale: %s no longer makes model call %d of %d", agent, i+1, len(s.tape.takes)),
			})
			break
		}
	}
	return nil
}

func (s *Session) tapePos() value.Pos {
	return value.Pos{File: golden.File(s.tape.name), Line: 1}
}
