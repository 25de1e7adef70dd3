package gateway

import (
	"bytes"
	"mime"
	"net/http"
	"strings"

	"example.com/baton/harness/internal/observe/chat"
)

// An opaque call is one that holds no conversation, such as embeddings, moderation or a list of models. The gateway
// passes it on, records it and replays it without reading it, and it is no event of the trace.

// bodyRole is the role of the one message under which a recording holds the body of an opaque call.
const bodyRole chat.Role = "body"

// lookUpOpaque is [Session.lookUp] for an opaque call.
func (s *Session) lookUpOpaque(c *call) (*response, error) {
	isScripted := s.scripts.covers(c.agent)
	if isScripted {
		if body := s.memory.Answer(c.in, c.body); body != nil {
			c.mode = Scripted
			return &response{body: body}, nil
		}
	}
	substitute := substituteFor(c)
	if c.mode != Replay {
		_, noEndpoint := c.route.Provider.Upstream(c.in, s.gateway.opts.Getenv)
		if isScripted && substitute != nil && noEndpoint != nil {
			c.mode = Scripted
			return substitute, nil
		}
		return nil, nil
	}
	found, err := s.player.answer(c)
	if found == nil && substitute != nil && (isScripted || s.player.predatesOpaqueCalls()) {
		return substitute, nil
	}
	s.noteMode(c.mode)
	if found == nil && err == nil {
		return s.player.replay(c)
	}
	return found, err
}

// substituteFor returns what an agent with no real model can make do with, or nil. A count of tokens is estimated,
// and a lookup, such as a list of models, finds nothing.
func substituteFor(c *call) *response {
	if count := c.route.EstimateCount(c.body); count != nil {
		return &response{body: count}
	}
	if c.in.Method != http.MethodPost {
		return &response{status: http.StatusNotFound, failed: true}
	}
	return nil
}

func (s *Session) finishOpaque(c *call, r *response) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if c.mode != Scripted && r.status < http.StatusMultipleChoices {
		s.memory.Observe(c.in, c.body, r.body)
	}
	s.noteAnswered(c, r, nil)
	s.gateway.noteSpending(c, nil)
}

// target returns the method, the path and the query of a call, less its key and the API's version.
func (c *call) target() string {
	query := c.in.URL.Query()
	query.Del(c.route.Provider.KeyParameter)
	query.Del("api-version")
	return strings.TrimSuffix(c.in.Method+" "+c.in.URL.EscapedPath()+"?"+query.Encode(), "?")
}

// messages returns the messages of a conversation, or the body of an opaque call as one message.
func (c *call) messages() []chat.Message {
	switch {
	case c.request != nil:
		return c.request.Messages
	case len(c.body) == 0:
		return nil
	}
	body := c.body
	// The boundary between the parts of an upload is random.
	if _, parameters, _ := mime.ParseMediaType(c.in.Header.Get("Content-Type")); parameters["boundary"] != "" {
		body = bytes.ReplaceAll(body, []byte(parameters["boundary"]), []byte("boundary"))
	}
	return []chat.Message{{Role: bodyRole, Text: string(body)}}
}
