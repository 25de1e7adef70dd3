package gateway

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"example.com/baton/harness/internal/chat"
	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// Case tells a [Session] about the case that it serves. Every function but Recording may be nil.
type Case struct {
	Log *trace.Log // gets an event for each exchange
	// Recording names the recording of one repeat of the case, counted from 0. This is repeat Run of Runs.
	Recording func(run int) string
	Run, Runs int
	Scripts   map[string]*project.Script // by agent

	// Prepare sees each request first, one at a time, and may rewrite it. It returns the agent that
	// made it, which is otherwise the listener's. An error makes the case an error.
	Prepare func(*chat.Request) (agent string, err error)
	// Observe sees each exchange before the agent has the end of its answer, one at a time.
	Observe func(*chat.Request, *chat.Response)
	// Named returns values that a recording holds by name only, because they differ from run to run.
	Named func() map[string]string
	// Redactor returns what finds the secrets in a request. A recording holds those by number only.
	Redactor func() *value.Redactor
	// Stable reports whether a UUID or a timestamp is the scenario's own data, and so not volatile.
	Stable func(text string) bool
}

// Listener is where one agent, or one app, reaches the gateway.
type Listener struct {
	Agent string
	Mocks []string          // the addresses that the proxy lets through, as HOST:PORT
	Named map[string]string // like [Case].Named, for what this agent alone is given
}

// Session is the gateway during one case. It is safe for concurrent use.
type Session struct {
	gateway *Gateway
	c       Case
	serving sync.WaitGroup

	mu      sync.Mutex
	closed  bool
	cancels []context.CancelFunc // of the live calls
	memory  chat.Memory
	turns   map[string]int // scripted turns taken, by agent
	tape    *tape          // nil until a call needs it
	calls   int            // model requests so far
	outcome Outcome

	answered   []*call // the live calls that got an answer
	unanswered []unanswered

	settingSecrets []string      // the credentials in the settings of the recorded requests
	standIns       []standIn     // for the secrets in the recorded answers
	hiddenHeads    map[head]head // what [Session.withoutSecrets] has returned
}

// Outcome is what a session found.
type Outcome struct {
	Mode string // empty if no model was called; the most lifelike one if there were several
	// Misses lists the calls that got no answer. Nothing that the agent did after one is evidence.
	Misses  []trace.Miss
	Outside []trace.OutsideCall
	// Unused has an entry for each script or recording with answers left over.
	Unused  []trace.Unused
	Saved   string   // the file of a recording that was written
	Created bool     // that file is new
	Removed []string // the files of recordings that were removed
	Err     error    // why the case could not run
}

// Open starts the session of one case. Until an agent calls, it costs one allocation.
func (g *Gateway) Open(c Case) *Session { return &Session{gateway: g, c: c} }

// enter admits a request, unless the session is closed. The caller calls s.serving.Done.
func (s *Session) enter() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.closed {
		s.serving.Add(1)
	}
	return !s.closed
}

// Wait refuses further requests, ends live calls, and returns when none is being served.
func (s *Session) Wait() {
	s.mu.Lock()
	s.closed = true
	for _, cancel := range s.cancels {
		cancel()
	}
	s.mu.Unlock()
	s.serving.Wait()
}

// Close ends the session, and saves its recording if the run records. Ran lists the agents that
// were run, whose scripts should be used up. A case is not complete if it was interrupted or an
// agent crashed. Such a case leaves the recording as it was, and so does a model call that got no answer.
func (s *Session) Close(ran []string, complete bool) Outcome {
	s.Wait()
	out := &s.outcome
	out.Err = cmp.Or(out.Err, s.liveError(complete))
	out.Unused = s.unusedTurns(ran)
	switch {
	case out.Err != nil || !complete:
	case s.gateway.mode == Record:
		out.Err = s.save()
	case s.gateway.mode == Replay:
		out.Err = s.checkUsedUp()
	}
	return *out
}

func (s *Session) used(mode string) {
	order := []string{"", Scripted, Replay, Live, Record}
	if slices.Index(order, mode) > slices.Index(order, s.outcome.Mode) {
		s.outcome.Mode = mode
	}
}

// miss is the error of a call that neither a script nor a recording answers.
type miss struct{ trace.Miss }

func (m miss) Error() string { return m.Problem }
