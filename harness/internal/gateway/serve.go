package gateway

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"example.com/baton/harness/internal/chat"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// maxBody is the most that the gateway reads of a request or a response.
const maxBody = 64 << 20

// call is one model call on its way through the gateway.
type call struct {
	agent    string
	request  *chat.Request
	listener *Listener
	mode     string
	serial   int // its place among the case's calls, from 1
	start    time.Time
	first    time.Duration // until the first event of a live stream
	remember func(body []byte)
}

// Serve answers a request that arrived at the listener of an agent or an app.
func (s *Session) Serve(l *Listener, w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodConnect || strings.HasPrefix(r.RequestURI, "http") {
		s.proxy(l, w, r)
		return
	}
	if !s.enter() {
		refuse(w, errors.New("the case is over"))
		return
	}
	defer s.serving.Done()

	path, counting := strings.CutSuffix(r.URL.Path, "/count_tokens")
	if r.Method != http.MethodPost { // a health check, or a list of models
		w.WriteHeader(http.StatusNotFound)
		return
	}
	request, err := readRequest(w, r, path)
	switch {
	case err != nil && r.Context().Err() != nil: // the agent hung up
	case err != nil:
		s.fail(w, fmt.Errorf("%s: %w", l.Agent, err))
	case counting:
		send(w, "application/json", value.JSON(map[string]int{"input_tokens": chat.EstimateTokens(request.Size())}))
	default:
		c := &call{agent: l.Agent, request: request, listener: l, start: time.Now()}
		if err := s.answer(c, w, r); err != nil {
			s.fail(w, err)
		}
	}
}

func readRequest(w http.ResponseWriter, r *http.Request, path string) (*chat.Request, error) {
	format := chat.ForPath(path)
	if format == nil {
		return nil, fmt.Errorf("the gateway does not serve POST %s; it speaks Chat Completions, Responses and Messages", r.URL.Path)
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if err != nil {
		return nil, fmt.Errorf("reading a model request of at most %d MB: %w", maxBody>>20, err)
	}
	return format.ParseRequest(body)
}

// answer writes the response to c. When it returns an error, it has written nothing.
func (s *Session) answer(c *call, w http.ResponseWriter, r *http.Request) error {
	body, err := s.lookUp(c)
	if err != nil {
		return err
	}
	if body == nil {
		return s.forward(c, w, r)
	}
	if err := s.finish(c, body); err != nil {
		return err
	}
	contentType := "application/json"
	if c.request.Streamed {
		if body, err = c.request.Stream(body); err != nil {
			return err
		}
		contentType = "text/event-stream"
	}
	send(w, contentType, body)
	return nil
}

// lookUp prepares c's request and returns its scripted or recorded answer, or nil for a live call.
func (s *Session) lookUp(c *call) (body []byte, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.calls++
	c.serial = s.calls
	if c.remember, err = s.memory.Expand(c.request); err != nil {
		return nil, fmt.Errorf("%s: %w", c.agent, err)
	}
	if s.c.Prepare != nil {
		if c.agent, err = s.c.Prepare(c.request); err != nil {
			return nil, err
		}
	}
	c.mode = s.gateway.mode
	script := s.c.Scripts[c.agent]
	if script != nil {
		c.mode = Scripted
	}
	s.used(c.mode)
	switch c.mode {
	case Scripted:
		return s.nextTurn(script, c)
	case Replay:
		return s.replay(c)
	default:
		return nil, nil
	}
}

// finish takes note of the answer to c. The agent must not have the answer's end before that, or
// its next step could overtake this one.
func (s *Session) finish(c *call, body []byte) error {
	response, err := c.request.Format.ParseResponse(body)
	if err != nil {
		return fmt.Errorf("%s: %w", c.agent, err)
	}
	model := describe(c, response)

	s.mu.Lock()
	defer s.mu.Unlock()
	c.remember(body)
	if c.mode == Live || c.mode == Record {
		s.answered = append(s.answered, c)
	}
	if c.mode == Record {
		s.record(c, body)
	}
	s.c.Log.Add(trace.Event{Kind: trace.ModelCalled, Agent: c.agent, Model: model})
	if s.c.Observe != nil {
		s.c.Observe(c.request, response)
	}
	return nil
}

func describe(c *call, r *chat.Response) *trace.Model {
	m := &trace.Model{
		Name: cmp.Or(c.request.Model, r.Model), Text: r.Text(), InputTokens: r.InputTokens, OutputTokens: r.OutputTokens,
		Estimated: c.mode == Scripted, FirstOutput: cmp.Or(c.first, time.Since(c.start)),
	}
	for _, message := range c.request.Messages {
		if message.Role == chat.System || message.Role == chat.Result {
			m.Shown = append(m.Shown, message.Text)
		}
	}
	for _, tool := range r.Calls() {
		m.Tools = append(m.Tools, tool.Tool)
	}
	if m.InputTokens == 0 {
		m.InputTokens, m.OutputTokens, m.Estimated = chat.EstimateTokens(c.request.Size()), estimateOutput(r), true
	}
	return m
}

func estimateOutput(r *chat.Response) int {
	size := 0
	for _, m := range r.Messages {
		size += len(m.Text) + len(m.Tool)
	}
	return chat.EstimateTokens(size)
}

// fail refuses a call, and makes sure that the case cannot pass even if the agent swallows the error.
func (s *Session) fail(w http.ResponseWriter, err error) {
	s.mu.Lock()
	if m, ok := errors.AsType[miss](err); !ok {
		s.outcome.Err = cmp.Or(s.outcome.Err, err)
	} else if s.outcome.Misses == nil { // later misses follow from the first
		s.outcome.Misses = []trace.Miss{m.Miss}
	}
	s.mu.Unlock()
	refuse(w, err)
}

// refuse answers 400, the one status that no client retries.
func refuse(w http.ResponseWriter, err error) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(http.StatusBadRequest)
	_, _ = w.Write(chat.ErrorBody("baton: " + err.Error())) // an agent that hung up needs no answer
}

func send(w http.ResponseWriter, contentType string, body []byte) {
	w.Header().Set("Content-Type", contentType)
	_, _ = w.Write(body) // as in refuse
}
