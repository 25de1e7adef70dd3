package gateway

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"example.com/baton/harness/internal/chat"
	"example.com/baton/internal/value"
)

// hopHeaders belong to one connection or one encoding, and are not passed on.
var hopHeaders = []string{
	"Connection", "Keep-Alive", "Proxy-Connection", "Proxy-Authorization", "Te", "Trailer", "Transfer-Encoding", "Upgrade",
	"Expect", "Accept-Encoding", "Content-Length",
}

func newTransport() *http.Transport {
	return &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, MaxIdleConnsPerHost: 64, IdleConnTimeout: 2 * time.Second}
}

// forward passes c on to the endpoint, and its answer back as it arrives. A failure of the endpoint
// reaches the agent too, whose client may try again. [Session.liveError] decides whether it is the case's error.
func (s *Session) forward(c *call, w http.ResponseWriter, r *http.Request) error {
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	s.mu.Lock()
	s.cancels = append(s.cancels, cancel)
	if s.closed {
		cancel()
	}
	s.mu.Unlock()

	out, err := s.gateway.liveRequest(ctx, c.request, r)
	if err != nil {
		return fmt.Errorf("%s called a model, but %w", c.agent, err)
	}
	s.gateway.authorize(out.Header, providerOf(c.request.Format), s.redactor().Knows)
	// A transport follows no redirect, so the key goes to the named endpoint alone.
	answer, err := s.gateway.transport().RoundTrip(out)
	if err == nil {
		defer answer.Body.Close()
		err = s.relay(c, w, answer)
	} else {
		refuse(w, fmt.Errorf("the model endpoint failed: %w", err))
	}
	if err != nil {
		s.noteUnanswered(c, out.URL.Host, err, ctx.Err() != nil)
	}
	return nil
}

// unanswered is a live call that got no answer.
type unanswered struct {
	call *call
	err  error
	// abandoned says that the agent stopped waiting, or was stopped, before the endpoint answered.
	abandoned bool
}

func (s *Session) noteUnanswered(c *call, host string, cause error, abandoned bool) {
	problem := fmt.Sprintf("the model endpoint at %s failed %s: %v", host, c.agent, cause)
	if abandoned {
		waited := time.Since(c.start).Round(100 * time.Millisecond)
		problem = fmt.Sprintf("%s stopped waiting for the model endpoint at %s after %s", c.agent, host, waited)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unanswered = append(s.unanswered, unanswered{c, errors.New(s.gateway.hideKeys(problem)), abandoned})
}

// liveError returns the latest failure of a live call that no later call made up for. In a live run, any later
// answer does. A recording needs an answer to the same request, since a replay could not answer it otherwise.
//
// An agent that crashed abandons its calls, so those count only in a complete case.
func (s *Session) liveError(complete bool) error {
	for _, failed := range slices.Backward(s.unanswered) {
		makesUp := func(c *call) bool {
			isRetry := bytes.Equal(c.request.Body(), failed.call.request.Body())
			return c.serial > failed.call.serial && (isRetry || c.mode == Live)
		}
		if (complete || !failed.abandoned) && !slices.ContainsFunc(s.answered, makesUp) {
			return failed.err
		}
	}
	return nil
}

func (g *Gateway) liveRequest(ctx context.Context, request *chat.Request, in *http.Request) (*http.Request, error) {
	p := providerOf(request.Format)
	base := g.endpoint(p)
	if base == "" {
		return nil, fmt.Errorf("no endpoint is named: set %s before starting Baton", p.urls[0])
	}
	if g.liveCalls.Add(1) > int64(g.opts.MaxCalls) {
		return nil, fmt.Errorf("the run has reached its cap of %d live calls; raise it with --max-model-calls", g.opts.MaxCalls)
	}
	url := strings.TrimSuffix(base, p.versionInPath) + p.versionInPath + request.Format.Path
	out, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(request.Body()))
	if err != nil || out.URL.Host == "" {
		return nil, fmt.Errorf("%s is not a URL such as http://127.0.0.1:8080%s", p.urls[0], p.versionInBase)
	}
	out.URL.RawQuery = in.URL.RawQuery
	copyHeader(out.Header, in.Header)
	return out, nil
}

func copyHeader(to, from http.Header) {
	maps.Copy(to, from)
	for _, name := range hopHeaders {
		to.Del(name)
	}
}

func (s *Session) relay(c *call, w http.ResponseWriter, answer *http.Response) error {
	copyHeader(w.Header(), answer.Header)
	w.Header().Del("Location") // the agent would follow it, and leave the gateway
	w.WriteHeader(answer.StatusCode)
	source := io.LimitReader(answer.Body, maxBody)
	succeeded := answer.StatusCode/100 == 2
	if succeeded && c.request.Streamed && !strings.Contains(answer.Header.Get("Content-Type"), "json") {
		return s.relayStream(c, w, source)
	}
	body, err := io.ReadAll(source)
	body = []byte(s.gateway.hideKeys(string(body))) // A provider may quote the key that it refuses.
	switch {
	case err != nil:
	case succeeded:
		err = s.finish(c, body)
	default:
		err = fmt.Errorf("it answered %s: %s", answer.Status, value.Short(string(body)))
	}
	_, _ = w.Write(body) // an agent that hung up needs no answer
	return err
}

// relayStream sends each event on as soon as it is whole.
func (s *Session) relayStream(c *call, w http.ResponseWriter, source io.Reader) error {
	reader, control := bufio.NewReader(source), http.NewResponseController(w)
	var stream []byte
	for sent := 0; ; sent = len(stream) {
		var err error
		stream, err = appendEvent(stream, reader)
		if sent == 0 {
			c.first = time.Since(c.start)
		}
		last := err != nil || chat.IsLastEvent(stream[sent:])
		if last {
			var body []byte
			if body, err = c.request.Format.Join(stream); err == nil {
				err = s.finish(c, body)
			}
		}
		// If the agent has hung up, its context ends the next read.
		_, _ = io.WriteString(w, s.gateway.hideKeys(string(stream[sent:])))
		_ = control.Flush()
		if last {
			return err
		}
	}
}

// appendEvent reads up to the next blank line.
func appendEvent(stream []byte, reader *bufio.Reader) ([]byte, error) {
	for {
		line, err := reader.ReadBytes('\n')
		stream = append(stream, line...)
		if err != nil || len(bytes.TrimSpace(line)) == 0 {
			return stream, err
		}
	}
}
