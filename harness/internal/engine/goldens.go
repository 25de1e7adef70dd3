package engine

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"example.com/baton/harness/internal/golden"
	"example.com/baton/harness/internal/rules"
	"example.com/baton/harness/result"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// The two goldens of a handoff, below its folder.
const (
	handoffGolden = "/handoff"
	writesGolden  = "/writes"
)

// Golden reads the handoff and the writes in one folder of the store.
func (s *Suite) Golden(folder string) (*rules.Golden, error) {
	handoff, badHandoff := s.Goldens.Read(folder + handoffGolden)
	writes, badWrites := s.Goldens.Read(folder + writesGolden)
	if err := errors.Join(badHandoff, badWrites); err != nil {
		return nil, err
	}
	return NewGolden(handoff, writes)
}

// NewGolden makes a golden from its two files. If either is nil, it is missing.
func NewGolden(handoff, writes *value.Node) (*rules.Golden, error) {
	if handoff == nil || writes == nil {
		return &rules.Golden{Missing: true}, nil
	}
	g := &rules.Golden{Handoff: handoff.Value, HandoffPos: handoff.Pos, WritesPos: writes.Pos}
	return g, value.Decode(writes, &g.Writes)
}

// useGolden makes the scenario's golden part of the judgement.
func (s *session) useGolden() (err error) {
	s.judged.Golden, err = s.suite.Golden(s.scenario.ID)
	return err
}

// stage replays one agent's writes from a golden into the mocks.
func (s *session) stage(g *rules.Golden, agent string) error {
	for _, write := range g.Writes {
		if write.Agent != agent {
			continue
		}
		api, id, _ := strings.Cut(write.Op, ".")
		call, err := (*trace.Call)(nil), errors.New("no description has it")
		if s.suite.isOperation(write.Op) {
			call, err = s.mocks[api].Apply(agent, id, write.Path, write.Query, write.Header, write.Body)
		}
		if err == nil && !call.Effect {
			err = errors.New(cmp.Or(call.Problem, "it had no effect"))
		}
		if err != nil {
			return s.broken("golden", g.WritesPos, "%s's write %s cannot be replayed (%v); record it again with --update", agent, write.Op, err)
		}
		s.log.Add(trace.Event{Kind: trace.Called, Agent: agent, Call: call, Staged: true})
	}
	return nil
}

// recording reports whether this run writes the scenario's goldens.
func (s *session) recording() bool { return s.suite.options.Update && s.c.records && s.run == 0 }

// recordWhenSound calls record at the very end of a recording run, if nothing has failed by then.
func (s *session) recordWhenSound(record func() error) {
	if s.recording() {
		s.record = record
	}
}

func (s *session) recordGolden() error { return s.recordGoldenIn(s.scenario.ID, &s.judged) }

// recordGoldenIn writes the goldens of a judged handoff. A file with no real difference is left
// untouched, and one that cannot be read is replaced.
func (s *session) recordGoldenIn(folder string, judged *rules.Case) error {
	handoff, writes := rules.Record(judged)
	files := []struct {
		name    string
		content any
		diff    []value.Difference
	}{{name: folder + handoffGolden, content: handoff}, {name: folder + writesGolden, content: writes}}

	old, err := s.suite.Golden(folder)
	first := len(s.res.Updated)
	created := err != nil || old.Missing
	if !created {
		files[0].diff, files[1].diff = rules.Compare(judged, old)
	}
	for _, file := range slices.Backward(files) { // The handoff goes last, as it is what reviewers read.
		if !created && len(file.diff) == 0 {
			continue
		}
		if err := s.suite.Goldens.Write(file.name, file.content); err != nil {
			return err
		}
		s.res.Updated = slices.Insert(s.res.Updated, first, result.Update{File: golden.File(file.name), Created: created, Diff: file.diff})
	}
	return nil
}
