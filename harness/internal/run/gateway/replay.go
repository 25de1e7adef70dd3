package gateway

import (
	"fmt"
	"slices"

	"example.com/baton/harness/internal/golden"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// player answers model calls from a case's recording.
type player struct {
	files  recordingFiles
	normal *normalizer

	loaded bool
	// recording is nil if the case has none.
	recording *recording
}

// load reads the recording of this repeat, once.
func (p *player) load() (err error) {
	if p.loaded {
		return nil
	}
	p.recording, err = p.files.read(p.files.c.Run)
	p.loaded = err == nil
	return err
}

// predatesOpaqueCalls reports whether the recording is of a version that held only conversations.
func (p *player) predatesOpaqueCalls() bool { return p.recording != nil && p.recording.version == 1 }

// answer returns the recorded response to c.
func (p *player) answer(c *call) (*response, error) {
	if err := p.load(); err != nil {
		return nil, err
	}
	version := recordingVersion
	if p.recording != nil {
		version = p.recording.version
	}
	hide, reveal := p.normal.names(c)
	key := p.normal.keyOf(c, version, hide)
	now := p.normal.masked(key)
	e := p.find(key, now)
	if e == nil {
		return nil, miss{p.explainMiss(key, now)}
	}
	e.used = true

	found, err := e.response.sentTo(c, append(reveal, changedValues(e.masked, now)...))
	if err != nil {
		return nil, damaged(p.position().File, fmt.Errorf("the recording cannot be read: %w", err))
	}
	return found, nil
}

// find returns the first unused exchange of the same request, or else the last one if that can be used again.
func (p *player) find(key requestKey, now *maskedKey) (reusable *exchange) {
	if p.recording == nil {
		return nil
	}
	for _, e := range p.recording.exchanges {
		if len(e.key.messages) != len(key.messages) || e.used && !e.isReusable() {
			continue
		}
		if !slices.Equal(p.maskedKeyOf(e).parts, now.parts) {
			continue
		}
		if !e.used {
			return e
		}
		reusable = e
	}
	return reusable
}

func (p *player) maskedKeyOf(e *exchange) *maskedKey {
	if e.masked == nil {
		e.masked = p.normal.masked(e.key)
	}
	return e.masked
}

// changedValues pairs each volatile value of a recorded request with today's, so that an answer which repeated the
// one now repeats the other.
func changedValues(then, now *maskedKey) (pairs []string) {
	for i, old := range then.values[:min(len(then.values), len(now.values))] {
		if len(old) >= minNamed && old != now.values[i] {
			pairs = append(pairs, old, now.values[i])
		}
	}
	return pairs
}

// noteUnused tells out of a recording that holds calls which the case no longer makes. Opaque calls do not count,
// because a long-lived agent may keep their answers from an earlier case.
func (p *player) noteUnused(out *Outcome) error {
	if err := p.load(); err != nil || p.recording == nil {
		return err
	}
	exchanges := p.recording.exchanges
	if i := slices.IndexFunc(exchanges, func(e *exchange) bool { return !e.used && !e.isOpaque() }); i >= 0 {
		out.Unused = append(out.Unused, trace.Unused{
			Kind:  trace.UnusedRecording,
			Agent: exchanges[i].key.head.agent,
			Pos:   p.position(),
			Used:  i,
			Total: len(exchanges),
		})
	}
	return nil
}

func (p *player) position() value.Pos {
	return value.Pos{File: golden.File(p.files.c.Recording(p.files.c.Run)), Line: 1}
}
