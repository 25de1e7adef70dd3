package gateway

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/result"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/secrets"
)

// Case tells a [Session] about the case that it serves. Every function but Recording may be nil.
type Case struct {
	// Log gets an event for each exchange with a model.
	Log *trace.Log
	// Recording names the recording of one repeat of the case, counted from 0. This is repeat Run of Runs.
	Recording func(run int) string
	Run, Runs int
	// Related names the recordings of other cases, which may hold a call that this one has not recorded yet.
	Related []func(run int) string
	// Cases with the same Scenario and Draw share their live calls, unless Scenario is empty. ID tells them apart.
	Scenario, ID string
	Draw         int
	// Scripts holds the script of each agent that has one.
	Scripts map[string]*project.Script
	// Turns holds what the scenario itself gives its first agent.
	Turns []any
	// NeedsAnswers says that the case tests what a model does, so it may not end on a provider's error.
	NeedsAnswers bool
	// PlainMocks says that the mocks fill in no example, which a new recording must say too.
	PlainMocks bool

	// Waiting is called when an agent begins to wait for a live model, and what it returns when the wait is over.
	Waiting func() (over func())

	// Prepare sees each request of a conversation first, one at a time, and may rewrite it. It returns the agent that
	// made it, which is otherwise the listener's. An error makes the case an error.
	Prepare func(*chat.Request) (agent string, err error)
	// Observe sees each exchange before the agent has the end of its answer, one at a time. It sees no request that
	// the provider answered with an error.
	Observe func(request *chat.Request, answer *chat.Response, began time.Time)
	// Named returns values that a recording holds by name only, because they differ from run to run.
	Named func() map[string]string
	// Redactor returns what finds the secrets in a request. A recording holds those by number only.
	Redactor func() *secrets.Redactor
	// Stable reports whether a UUID or a timestamp is the scenario's own data, and so not volatile.
	Stable func(text string) bool
}

// recordings names the case's own recording of a repeat, and then those of its related cases.
func (c *Case) recordings(run int) []string {
	names := []string{c.Recording(run)}
	for _, related := range c.Related {
		names = append(names, related(run))
	}
	return names
}

func (c *Case) redactor() *secrets.Redactor {
	if c.Redactor == nil {
		return nil
	}
	return c.Redactor()
}

// Listener is where one agent, or one app, reaches the gateway.
type Listener struct {
	Agent string
	// Mocks lists the addresses that the proxy lets through, as HOST:PORT.
	Mocks []string
	// Named is like [Case].Named, for what this agent alone is given.
	Named map[string]string
}

// Session is the gateway during one case. It is safe for concurrent use.
type Session struct {
	liveCalls atomic.Int64

	gateway *Gateway
	c       Case
	serving sync.WaitGroup
	// open ends when end is called, and each live call with it.
	open context.Context
	end  context.CancelFunc
	// recordedCalls reads its file when it is first called.
	recordedCalls func() []gist

	// mu guards all that follows.
	mu      sync.Mutex
	calls   int // This counts the requests of conversations.
	memory  chat.Memory
	normal  *normalizer
	lexicon *lexicon
	outcome Outcome

	scripts  scriptPlayer
	player   *player
	earlier  []*player // These answer in place of the provider when only changes are recorded.
	recorder recorder
	live     liveLog
}

// Outcome is what a session found.
type Outcome struct {
	// Mode is empty if no model was called, and the most lifelike one if there were several.
	Mode string
	// Misses lists the calls that got no answer. Nothing that the agent did after one is evidence.
	Misses  []trace.Miss
	Outside []trace.OutsideCall
	// Stale is set if a replay met a request that its recording does not hold.
	Stale *trace.Staleness
	// Unused has an entry for each script or recording with answers left over.
	Unused []trace.Unused
	// Updated lists the recordings that were written or removed.
	Updated []result.Update
	// RecordedFailure is an error of the provider's that the recording ends on. If the case fails, this is why.
	RecordedFailure error
	// Err says why the case could not run.
	Err error
}

// Open starts the session of one case. It reads no file until an agent calls.
func (g *Gateway) Open(c Case) *Session {
	s := &Session{gateway: g, c: c}
	s.open, s.end = context.WithCancel(context.Background())
	s.normal, s.lexicon = newNormalizer(g, &s.c), newLexicon()
	name := c.Recording(c.Run)
	s.recordedCalls = sync.OnceValue(s.readRecordedCalls)
	s.scripts = scriptPlayer{scripts: c.Scripts, used: map[string]int{}}
	s.player = newPlayer(name, s.normal)
	s.recorder = recorder{name: name, normal: s.normal, recording: recording{version: recordingVersion}}
	if c.PlainMocks {
		s.recorder.version = plainVersion
	}
	if g.opts.OnlyChanged {
		for _, name := range c.recordings(c.Run) {
			s.earlier = append(s.earlier, newPlayer(name, s.normal))
		}
	}
	return s
}

// enter admits a request, unless the session is closed. The caller calls s.serving.Done.
func (s *Session) enter() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.open.Err() != nil {
		return false
	}
	s.serving.Add(1)
	return true
}

// Wait refuses further requests, ends live calls, and returns when none is being served.
func (s *Session) Wait() {
	s.mu.Lock()
	s.end()
	s.mu.Unlock()
	s.serving.Wait()
}

// Close ends the session, and saves its recording if the run records. Ran lists the agents that were run, whose
// scripts should be used up. A case is not complete if it was interrupted or an agent crashed. Such a case leaves the
// recording as it was, and so does a model call that got no answer.
func (s *Session) Close(ran []string, complete bool) Outcome {
	s.Wait()
	out := &s.outcome
	out.Stale = s.player.stale
	out.Unused = s.scripts.unusedTurns(ran)
	for _, failed := range s.live.unrecovered(complete) {
		// An app may handle an error by itself. But an outage must not cost a project a good recording.
		mayBeMeant := failed.canBeReplayed() && !s.c.NeedsAnswers
		if mayBeMeant && complete && s.gateway.mode == Record && !s.recorder.replacesSoundRecording() {
			out.RecordedFailure = cmp.Or(out.RecordedFailure, failed.err)
		} else {
			out.Err = cmp.Or(out.Err, failed.err)
		}
	}
	switch {
	case out.Err != nil || !complete:
	case s.gateway.mode == Record:
		out.Err = s.recorder.save(out, s.keepsRecording())
	case s.gateway.mode == Replay:
		out.Err = s.player.noteUnused(out)
	}
	return *out
}

// noteMode keeps the most lifelike mode in which a call was answered.
func (s *Session) noteMode(mode string) {
	order := []string{"", Scripted, Replay, Live, Record}
	if slices.Index(order, mode) > slices.Index(order, s.outcome.Mode) {
		s.outcome.Mode = mode
	}
}

// miss is the error of a call that neither a script nor a recording answers.
type miss struct{ trace.Miss }

func (m miss) Error() string { return m.Problem }
