package gateway

import (
	"fmt"
	"slices"
	"sync"

	"example.com/baton/harness/internal/golden"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// player answers model calls from a case's recording.
type player struct {
	name   string // of the recording
	normal *normalizer

	// load reads the file once, and leaves recording nil if the case has none.
	load      func() error
	recording *recording

	// past holds the conversations that have been answered, and renewed today's value for each volatile one of theirs.
	past    []pastCall
	renewed map[string]string
	// latest is the exchange whose response was sent last.
	latest *exchange
	// stale is nil until a request differs from the recorded ones.
	stale *trace.Staleness
	// From then on, these spare it from reading the history again in every request. Nobody may change their results.
	lexicon *lexicon
	content func(utterance) any
	turnsIn func(utterance) []string
}

func newPlayer(name string, normal *normalizer) *player {
	p := &player{name: name, normal: normal, renewed: map[string]string{}}
	p.load = sync.OnceValue(func() (err error) {
		p.recording, err = normal.gateway.readRecording(name)
		return err
	})
	return p
}

// predatesOpaqueCalls reports whether the recording is of a version that held only conversations.
func (p *player) predatesOpaqueCalls() bool { return p.recording != nil && p.recording.version == 1 }

// answer returns the response that was recorded for the very same request, or nil.
func (p *player) answer(c *call) (*response, error) {
	if err := p.load(); err != nil || p.recording == nil {
		return nil, err
	}
	key, reveal := p.keyOf(c)
	now := p.normal.masked(key)
	e := p.find(now)
	if e == nil {
		return nil, nil
	}
	e.used = true
	return p.send(e, c, append(reveal, changedValues(e.masked.values, now.values)...))
}

// keyOf returns the key of a call as the recording would hold it, and the replacements that bring back what that hides.
func (p *player) keyOf(c *call) (key requestKey, reveal []string) {
	hide, reveal := p.normal.names(c)
	key = p.normal.keyOf(c, p.recording.version, hide)
	return key, append(reveal, p.hideInProse(key.messages)...)
}

// send returns the response of an exchange as an answer to c, and remembers the replacements that it needed.
func (p *player) send(e *exchange, c *call, replacements []string) (*response, error) {
	for pair := range slices.Chunk(replacements, 2) {
		p.renewed[pair[0]] = pair[1]
	}
	p.latest = e
	found, err := e.response.sentTo(c, replacements)
	if err != nil {
		return nil, damaged(p.position().File, fmt.Errorf("the recording cannot be read: %w", err))
	}
	return found, nil
}

// find returns the first unused exchange of the same request, or else the last one if that can be used again.
func (p *player) find(now *maskedKey) (reusable *exchange) {
	for _, e := range p.recording.exchanges {
		if e.used && !e.isReusable() || !p.isSameRequest(e, now) {
			continue
		}
		if !e.used {
			return e
		}
		reusable = e
	}
	return reusable
}

func (p *player) isSameRequest(e *exchange, now *maskedKey) bool {
	return len(e.key.messages) == len(now.messages) && p.maskedKeyOf(e).head == now.head &&
		(slices.Equal(e.masked.messages, now.messages) || p.isReordered(e, now))
}

func (p *player) maskedKeyOf(e *exchange) *maskedKey {
	if e.masked == nil {
		e.masked = p.normal.masked(e.key)
	}
	return e.masked
}

// changedValues pairs each volatile value of a recorded request with today's, so that an answer which repeated the
// one now repeats the other.
func changedValues(then, now []string) (pairs []string) {
	for i, old := range then[:min(len(then), len(now))] {
		if len(old) >= minNamed && old != now[i] {
			pairs = append(pairs, old, now[i])
		}
	}
	return pairs
}

// noteUnused tells out of a recording that holds calls which the case no longer makes.
func (p *player) noteUnused(out *Outcome) error {
	if err := p.load(); err != nil || p.recording == nil {
		return err
	}
	exchanges := p.recording.exchanges
	if i := slices.IndexFunc(exchanges, (*exchange).isLeftOver); i >= 0 {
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
	return value.Pos{File: golden.File(p.name), Line: 1}
}
