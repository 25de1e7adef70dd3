package gateway

import (
	"context"
	"crypto/sha256"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
)

// A live call costs money, so a call that would be passed on first looks for an answer that has been paid for: in the
// recordings if only changes are recorded, and then among the calls of the scenario's other cases.

// statelessCalls end the paths of the opaque calls that change nothing at the provider.
var statelessCalls = []string{
	"/embeddings", "/moderations", "/count_tokens", "/input_tokens", ":countTokens", ":embedContent",
	":batchEmbedContents",
}

// dependsOnlyOnRequest reports whether another call's answer can stand for c's. It cannot if c reads or makes
// something that the provider stores.
func (c *call) dependsOnlyOnRequest() bool {
	if c.request != nil {
		return c.request.StoredHistory() == ""
	}
	path := c.in.URL.Path
	endsPath := func(end string) bool { return strings.HasSuffix(path, end) }
	listsModels := c.in.Method == http.MethodGet && strings.Contains(path, "/models")
	return listsModels || slices.ContainsFunc(statelessCalls, endsPath)
}

// reuse returns an answer to c that needs no live call, or nil. After nil, the caller passes c on, and then calls
// done, which offers the answer to the other cases.
func (s *Session) reuse(c *call) (found *response, done func()) {
	done = func() {}
	if !c.dependsOnlyOnRequest() {
		return nil, done
	}
	if found = s.unchangedAnswer(c); found == nil && s.c.Scenario != "" {
		found, done = s.sharedAnswer(c)
	}
	c.reused = found != nil
	return found, done
}

// unchangedAnswer returns the recorded answer to c, if the run keeps those. A recorded error is asked again.
func (s *Session) unchangedAnswer(c *call) *response {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range s.earlier {
		if found, _ := p.answer(c); found != nil && !found.failed {
			c.recordedIn = p
			return found
		}
	}
	return nil
}

// keepsRecording reports whether the case made exactly the calls of its recording. That file is then left as it is,
// since a new one would differ in its volatile values.
func (s *Session) keepsRecording() bool {
	if len(s.earlier) == 0 || s.earlier[0].recording == nil || len(s.live.failures) > 0 {
		return false
	}
	isNew := func(c callSummary) bool { return c.recordedIn != s.earlier[0] }
	return !slices.ContainsFunc(s.live.answered, isNew) &&
		!slices.ContainsFunc(s.earlier[0].recording.exchanges, (*exchange).isLeftOver)
}

// A draw is one live call, whose answer each case of a scenario may have once.
type draw struct {
	takenBy []string      // the ids of the cases; guarded by the mutex of the draws
	ended   chan struct{} // closed when the fields below are set

	answer      *response // nil if the call failed
	firstOutput time.Duration
	// These hold the values of the first case that the answer may repeat.
	volatile, named []string
	// maskedBy returns that case's request under the masks of any gateway.
	maskedBy func(*Gateway) *maskedKey
}

// drawKey tells which requests share their draws.
type drawKey struct {
	scenario string
	number   int
	provider string
	request  [sha256.Size]byte
}

// draws holds the live calls of a run. It is safe for concurrent use.
type draws struct {
	mu    sync.Mutex
	byKey map[drawKey][]*draw
}

// take returns the first draw that a case has not had. If that is new, the case must make the call and end the draw.
func (d *draws) take(key drawKey, caseID string) (taken *draw, isNew bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, taken := range d.byKey[key] {
		if !slices.Contains(taken.takenBy, caseID) {
			taken.takenBy = append(taken.takenBy, caseID)
			return taken, false
		}
	}
	if d.byKey == nil {
		d.byKey = map[drawKey][]*draw{}
	}
	taken = &draw{takenBy: []string{caseID}, ended: make(chan struct{})}
	d.byKey[key] = append(d.byKey[key], taken)
	return taken, true
}

// Again returns a gateway on which cases get the answers that they have had on g, and which calls no provider. No case
// may be running on g.
func (g *Gateway) Again() *Gateway {
	opts := g.opts
	opts.Live, opts.Record, opts.OnlyChanged = g.mode == Live, false, false
	again := New(opts)
	again.liveCalls.Store(int64(opts.MaxCalls))
	again.Adopt(g)
	return again
}

// Adopt lets cases have, with no wait, the answers that an earlier gateway has paid for. No case may be running on
// either.
func (g *Gateway) Adopt(earlier *Gateway) {
	g.draws.byKey = map[drawKey][]*draw{}
	for key, drawn := range earlier.draws.byKey {
		for _, d := range drawn {
			if d.answer == nil {
				continue
			}
			untaken, request := *d, d.maskedBy(g)
			untaken.takenBy, untaken.firstOutput, untaken.volatile = nil, 0, request.values
			key.request = request.digest()
			g.draws.byKey[key] = append(g.draws.byKey[key], &untaken)
		}
	}
}

// sharedAnswer is [Session.reuse] among the cases of the scenario. It waits for a call that is still under way.
func (s *Session) sharedAnswer(c *call) (found *response, done func()) {
	request, named, maskedBy := s.maskedRequest(c)
	key := drawKey{scenario: s.c.Scenario, number: s.c.Draw, provider: c.route.Provider.Name, request: request.digest()}

	ctx, cancel := s.liveContext(c.in.Context())
	defer cancel()
	for ctx.Err() == nil {
		d, isNew := s.gateway.draws.take(key, s.c.ID)
		if isNew {
			return nil, func() {
				d.answer, d.firstOutput = c.answer, c.firstOutput
				d.volatile, d.named, d.maskedBy = request.values, named, maskedBy
				close(d.ended)
			}
		}
		if !d.await(ctx, c.start) {
			continue
		}
		if found, err := folded(c, d.answer).sentTo(c, d.replacements(request, named)); err == nil {
			c.firstOutput = d.firstOutput
			return found, func() {}
		}
	}
	return nil, func() {}
}

// maskedRequest returns the key of c, the values that it holds by name, and the key for any other gateway.
func (s *Session) maskedRequest(c *call) (request *maskedKey, named []string, maskedBy func(*Gateway) *maskedKey) {
	s.mu.Lock()
	defer s.mu.Unlock()
	hide, named := s.normal.names(c)
	key := s.normal.keyOf(c, recordingVersion, hide)
	request = s.normal.masked(key)
	// A draw lasts as long as the run, so it must not keep the session alive.
	inFields, forMasks := slices.Clip(s.normal.inFields), &Case{Redactor: s.c.Redactor, Stable: s.c.Stable}
	return request, named, func(g *Gateway) *maskedKey {
		asNow := newNormalizer(g, forMasks)
		asNow.inFields = inFields
		return asNow.masked(key)
	}
}

// await reports whether the draw has an answer. It takes as long to give it as the provider did, counted from start,
// so that sharing lets no agent pass a limit on its time.
func (d *draw) await(ctx context.Context, start time.Time) bool {
	select {
	case <-d.ended:
	case <-ctx.Done():
		return false
	}
	if d.answer == nil {
		return false
	}
	select {
	case <-time.After(time.Until(start.Add(d.firstOutput))):
		return true
	case <-ctx.Done():
		return false
	}
}

// replacements pairs each named or volatile value of the first case with that of another.
func (d *draw) replacements(request *maskedKey, named []string) []string {
	pairs := changedValues(d.volatile, request.values)
	for then := range slices.Chunk(d.named, 2) {
		if i := slices.Index(named, then[0]); i >= 0 && i%2 == 0 && named[i+1] != then[1] {
			pairs = append(pairs, then[1], named[i+1])
		}
	}
	return pairs
}
