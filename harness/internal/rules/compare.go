package rules

import (
	"slices"

	"example.com/baton/harness/internal/project"
	"example.com/baton/internal/value"
)

// Record returns a case's handoff and writes as its golden holds them, with no secret.
func Record(c *Case) (handoff any, writes []Write) { return tell(c).record() }

// Compare lists how a case's handoff and writes differ from a golden.
func Compare(c *Case, g *Golden) (handoff, writes []value.Difference) {
	s := tell(c)
	sent, made := s.record()
	return value.Diff(s.outline(g.Handoff), s.outline(sent)), s.compareWrites(g, g.Writes, made)
}

// CompareGoldens lists the real differences between two goldens of one scenario. c may be nil.
func CompareGoldens(p *project.Project, c *project.Contract, before, after *Golden) (handoff, writes []value.Difference) {
	s := tell(&Case{Contract: c, World: World{Project: p}})
	s.handoff = after.Handoff
	return value.Diff(s.outline(before.Handoff), s.outline(after.Handoff)), s.compareWrites(before, before.Writes, after.Writes)
}

func (s *story) record() (handoff any, writes []Write) {
	hide := s.redactor()
	object := func(m map[string]any) map[string]any { return hide.Value(m).(map[string]any) }
	writes = []Write{}
	for _, c := range s.calls {
		if c.Effect && !s.isQuestion(c) && !s.isOptional(c.Op) {
			writes = append(writes, Write{c.agent, c.Op, object(c.Path), object(c.Query), object(c.Header), hide.Value(c.Body)})
		}
	}
	return hide.Value(s.handoff), writes
}

func (s *story) redactor() *value.Redactor {
	if s.hide == nil {
		s.hide = s.World.Secrets.ForEvents(s.Events)
	}
	return s.hide
}

func (s *story) isOptional(op string) bool {
	return slices.ContainsFunc(s.Contract.Optional, func(name value.Name) bool { return name.Text == op })
}

// compareWrites pairs off the writes that are the same, in any order, then those of one operation.
func (s *story) compareWrites(g *Golden, want, got []Write) (diff []value.Difference) {
	type entry struct {
		name, key string
		essence   any
	}
	entries := func(writes []Write, handoff any, mocksToo bool) (list []entry) {
		minted := slices.Concat(s.volatileValues(handoff), s.createdIDs(writes, mocksToo))
		for _, w := range writes {
			if !s.isOptional(w.Op) {
				name, essence := w.Op+" by "+w.Agent, s.essence(w, minted)
				list = append(list, entry{name, name + value.Text(essence), essence})
			}
		}
		return list
	}
	// beyond returns the entries of a that b does not match.
	beyond := func(a, b []entry) []entry {
		count := map[string]int{}
		for _, e := range b {
			count[e.key]++
		}
		return slices.DeleteFunc(slices.Clone(a), func(e entry) bool {
			count[e.key]--
			return count[e.key] >= 0
		})
	}
	wanted, made := entries(want, g.Handoff, true), entries(got, s.handoff, true)
	// A mock mints ids in the order of the calls. Only where that differs may they differ.
	creates := map[string]bool{}
	for _, c := range s.calls {
		creates[c.Op+" by "+c.agent] = creates[c.Op+" by "+c.agent] || c.Created != ""
	}
	created := func(list []entry) []entry {
		return slices.DeleteFunc(slices.Clone(list), func(e entry) bool { return !creates[e.name] })
	}
	if len(s.Contract.Optional) == 0 && slices.EqualFunc(created(wanted), created(made), func(a, b entry) bool { return a.key == b.key }) {
		wanted, made = entries(want, g.Handoff, false), entries(got, s.handoff, false)
	}
	extra := beyond(made, wanted)
	for _, lost := range beyond(wanted, made) {
		i := slices.IndexFunc(extra, func(e entry) bool { return e.name == lost.name })
		if i < 0 {
			diff = append(diff, value.Difference{Path: lost.name, Change: "removed", Want: lost.essence})
			continue
		}
		for _, d := range value.Diff(lost.essence, extra[i].essence) {
			d.Path = lost.name + ", " + d.Path
			diff = append(diff, d)
		}
		extra = slices.Delete(extra, i, i+1)
	}
	for _, e := range extra {
		diff = append(diff, value.Difference{Path: e.name, Change: "added", Got: e.essence})
	}
	return diff
}

// createdIDs returns what the writes hold where this run's agents made up a new record's id, and on
// request the ids that the mocks minted.
func (s *story) createdIDs(writes []Write, mocksToo bool) (ids []string) {
	type place struct{ op, loc string }
	chosen := map[place]bool{}
	for _, c := range s.calls {
		if !s.mintsID(c) {
			continue
		}
		if mocksToo {
			ids = append(ids, c.Created)
		}
		scalars([]any{c.Path, c.Body}, func(at value.Loc, text string, _ bool) {
			if text == c.Created && s.isIDField(at.Field()) {
				chosen[place{c.Op, at.String()}] = true
			}
		})
	}
	for i := 0; i < len(writes) && len(chosen) > 0; i++ {
		scalars([]any{writes[i].Path, writes[i].Body}, func(at value.Loc, text string, _ bool) {
			if chosen[place{writes[i].Op, at.String()}] {
				ids = append(ids, text)
			}
		})
	}
	return ids
}
