package gateway

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/trace"
)

// maxBody is the most that the gateway reads of a request or a response.
const maxBody = 64 << 20

// call is one request to a provider, on its way through the gateway.
type call struct {
	agent    string
	listener *Listener
	in, out  *http.Request // out is nil unless it is passed on
	body     []byte
	route    chat.Route
	// request is nil for a call that is no conversation, which this package calls opaque.
	request *chat.Request
	// remember tells the session's memory of a conversation's answer.
	remember func(body []byte, fromProvider bool)

	mode  string
	start time.Time
	// firstOutput is how long the first event of a live stream took.
	firstOutput time.Duration
	// answer is the response to a call that could be passed on, once it has one that is no error.
	answer *response
	// reused says that the answer was paid for earlier. recordedIn is set if that was in an earlier run.
	reused     bool
	recordedIn *player
	// isStale says that the answer was recorded for another request.
	isStale bool
}

func (c *call) isPassedOn() bool { return c.mode == Live || c.mode == Record }

// Serve answers a request that arrived at the listener of an agent or an app.
func (s *Session) Serve(l *Listener, w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodConnect || strings.HasPrefix(r.RequestURI, "http") {
		s.proxy(l, w, r)
		return
	}
	c := &call{agent: l.Agent, listener: l, in: r, route: chat.RouteOf(r), start: time.Now()}
	if !s.enter() {
		refuse(w, c, trace.ErrCaseOver)
		return
	}
	defer s.serving.Done()

	if err := c.read(w); err != nil {
		if r.Context().Err() == nil { // Otherwise the agent hung up.
			s.fail(w, c, fmt.Errorf("%s: %w", c.agent, err))
		}
		return
	}
	if c.route.Provider == nil {
		w.WriteHeader(http.StatusNotFound)
		return
	}
	if err := s.answer(c, w); err != nil {
		s.fail(w, c, err)
	}
	if c.request != nil {
		c.request.DropBody() // The case keeps each request until it is judged.
	}
}

// read takes in the request's body, and parses it if it is a conversation.
func (c *call) read(w http.ResponseWriter) (err error) {
	c.body, err = io.ReadAll(http.MaxBytesReader(w, c.in.Body, maxBody))
	if err != nil {
		return fmt.Errorf("reading a model request of at most %d MB: %w", maxBody>>20, err)
	}
	if err := c.route.Check(c.in, c.body); err != nil {
		return err
	}
	if c.route.Format != nil {
		c.request, err = c.route.Parse(c.body)
	}
	return err
}

// answer writes the response to c. When it returns an error, it has written nothing.
func (s *Session) answer(c *call, w http.ResponseWriter) error {
	found, err := s.lookUp(c)
	if err != nil {
		return err
	}
	if found == nil {
		if s.c.Waiting != nil {
			defer s.c.Waiting()()
		}
		var done func()
		found, done = s.reuse(c)
		defer done()
	}
	if found == nil {
		return s.forward(c, w)
	}
	if !found.failed {
		if err := s.finish(c, found); err != nil {
			return fmt.Errorf("%s: %w", c.agent, err)
		}
	}
	return found.write(w, c.request)
}

// lookUp returns the scripted or recorded response to c, or nil if the call is to be passed on.
func (s *Session) lookUp(c *call) (*response, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.player.hasStopped() { // What the program does about the refusal is no evidence.
		return nil, stopped{s.player.stale.Stop}
	}
	c.mode = s.gateway.mode
	if c.request == nil {
		return s.lookUpOpaque(c)
	}
	if refusal := s.askForHistory(c); refusal != nil {
		return refusal, nil
	}
	if err := s.prepare(c); err != nil {
		return nil, err
	}
	switch c.mode {
	case Scripted:
		s.noteMode(Scripted)
		return s.scripts.answer(c, s.calls)
	case Replay:
		s.noteMode(Replay)
		return s.player.replay(c)
	default:
		return nil, nil
	}
}

// prepare writes out the history of c's request, lets the case edit it, and finds the agent that made it.
func (s *Session) prepare(c *call) (err error) {
	s.calls++
	c.remember = s.memory.Expand(c.request)
	for i, m := range c.request.Messages {
		c.request.Messages[i].Text = s.normal.oneCopyOf(m.Text)
	}
	wasEdited := c.request.Edited()
	if s.c.Prepare != nil {
		if c.agent, err = s.c.Prepare(c.request); err != nil {
			return err
		}
	}
	if s.c.Scripts[c.agent] != nil {
		c.mode = Scripted
		return nil
	}
	if other := s.gateway.opts.Models.For(c.agent); other != "" {
		c.in = c.route.AskFor(other, c.in, c.request)
	}
	if field := c.request.StoredHistory(); field != "" && c.request.Edited() && !wasEdited {
		return fmt.Errorf("an id cannot be taken away from %s, because its %s names a history that only the provider "+
			"has; have the app start a new conversation in each case", c.agent, field)
	}
	return nil
}

// finish takes note of a response that is no error. The agent must not have the response's end before that, or its
// next step could overtake this one. If the response holds an error after all, the result is a [chat.ProviderError].
func (s *Session) finish(c *call, r *response) error {
	if c.request == nil {
		s.finishOpaque(c, r)
		return nil
	}
	body, err := r.whole(c.route.Format)
	if err != nil {
		return err
	}
	said, err := c.route.Format.ParseResponse(body)
	if err != nil {
		return err
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	c.remember(body, c.mode != Scripted && !c.reused)
	s.noteAnswered(c, r, said.Messages)
	exchange := describe(c, said)
	c.firstOutput = exchange.FirstOutput
	s.gateway.noteSpending(c, exchange)
	s.c.Log.Add(trace.Event{Kind: trace.ModelCalled, Agent: c.agent, Model: exchange})
	if s.c.Observe != nil {
		s.c.Observe(c.request, said, c.start)
	}
	return nil
}

func (s *Session) noteAnswered(c *call, r *response, said []chat.Message) {
	if s.gateway.mode == Replay && c.request != nil {
		s.player.past = append(s.player.past, pastCall{
			agent: c.agent, sent: c.request.Messages, said: said,
			isSideCall: c.agent == c.listener.Agent, at: s.c.Log.Len(),
		})
	}
	if c.recordedIn != nil {
		s.noteMode(Replay)
	} else if c.isPassedOn() {
		s.noteMode(c.mode)
	}
	if c.isPassedOn() {
		c.answer = r
		s.live.answered = append(s.live.answered, c.summary())
	}
	if c.mode == Record {
		s.recorder.add(c, s.providerNames(c), r, said)
	}
}

// describe returns an exchange as a trace holds it.
func describe(c *call, said *chat.Response) *trace.Model {
	m := &trace.Model{
		Name:         cmp.Or(c.request.Model, said.Model),
		Text:         said.Text(),
		InputTokens:  said.InputTokens,
		OutputTokens: said.OutputTokens,
		Estimated:    c.mode == Scripted,
		Stale:        c.isStale,
		FirstOutput:  cmp.Or(c.firstOutput, time.Since(c.start)),
	}
	for _, message := range c.request.Messages {
		if message.Role == chat.System || message.Role == chat.Result {
			m.Shown = append(m.Shown, message.Text)
		}
	}
	for _, tool := range said.Calls() {
		m.Tools = append(m.Tools, tool.Tool)
	}
	m.Offered, m.Fault = c.request.Offered(), said.Fault(c.request.Tools)
	if m.InputTokens == 0 {
		m.InputTokens = chat.EstimateTokens(c.request.Size())
		m.OutputTokens = said.EstimateOutput()
		m.Estimated = true
	}
	return m
}

// fail refuses a call, and makes sure that the case cannot pass even if the agent swallows the error.
func (s *Session) fail(w http.ResponseWriter, c *call, err error) {
	s.mu.Lock()
	missed, isMiss := errors.AsType[miss](err)
	_, hasStopped := errors.AsType[stopped](err)
	switch {
	case hasStopped:
	case errors.Is(err, trace.ErrCaseOver):
	case !isMiss:
		s.outcome.Err = cmp.Or(s.outcome.Err, err)
	case s.outcome.Misses == nil: // Later misses follow from the first.
		s.outcome.Misses = []trace.Miss{missed.Miss}
	}
	s.mu.Unlock()
	refuse(w, c, err)
}

// refuse answers 400, the one status that no client retries.
func refuse(w http.ResponseWriter, c *call, err error) {
	c.route.Provider.WriteError(w, http.StatusBadRequest, "baton: "+err.Error())
}
