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
	"net/url"
	"strings"
	"time"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/internal/value"
)

// hopHeaders belong to one connection or one encoding, and are not passed on.
var hopHeaders = []string{
	"Connection", "Keep-Alive", "Proxy-Connection", "Proxy-Authorization", "Te", "Trailer", "Transfer-Encoding",
	"Upgrade", "Http2-Settings", "Expect", "Accept-Encoding", "Content-Length",
}

// recordedHeaders are the headers by which a client reads a response, or decides what to do about an error.
var recordedHeaders = []string{"Content-Type", "X-Amzn-Errortype", "X-Should-Retry", "Retry-After", "Retry-After-Ms"}

func (g *Gateway) newTransport() *http.Transport {
	return &http.Transport{
		Proxy: g.proxyFor, ForceAttemptHTTP2: true, MaxIdleConnsPerHost: 64, IdleConnTimeout: 2 * time.Second,
	}
}

// forward passes c on to its provider, and the response back as it arrives. A failure of the provider reaches the
// agent too, whose client may try again. [liveLog.unrecovered] decides whether it is the case's error.
func (s *Session) forward(c *call, w http.ResponseWriter) error {
	ctx, cancel := s.liveContext(c.in.Context())
	defer cancel()
	target, err := s.upstream(c)
	if err != nil {
		return fmt.Errorf("%w; %s needs a live model", err, c.agent)
	}
	out, err := s.liveRequest(ctx, c, target)
	if err != nil {
		return fmt.Errorf("%s called a model, but %w", c.agent, err)
	}
	c.out = out
	// A transport follows no redirect, so the key goes to the named endpoint alone.
	answer, err := s.gateway.transport().RoundTrip(out)
	if err != nil {
		s.reportNoAnswer(w, c, err)
		return nil
	}
	defer answer.Body.Close()
	isStream := c.request != nil && c.request.Streamed && answer.StatusCode == http.StatusOK &&
		!strings.Contains(answer.Header.Get("Content-Type"), "json")
	if isStream {
		s.relayStream(c, w, answer)
	} else {
		s.relayWhole(c, w, answer)
	}
	return nil
}

// liveContext returns a context that also ends when the session does, or after [maxWait].
func (s *Session) liveContext(parent context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithTimeout(parent, maxWait)
	context.AfterFunc(s.open, cancel)
	return ctx, cancel
}

// liveRequest returns the request to the provider, with the real credentials.
func (s *Session) liveRequest(ctx context.Context, c *call, target *url.URL) (*http.Request, error) {
	g, provider := s.gateway, c.route.Provider
	// No timeout ends an agent that calls its model in a loop, and it must not use up the other cases' calls.
	if most := max(g.opts.MaxCalls, DefaultMaxCalls) / caseShare; s.liveCalls.Add(1) > int64(most) {
		return nil, fmt.Errorf("it has made %d live calls in this case, so it may be in a loop; "+
			"if it needs more, raise --max-model-calls, of which a case may use a tenth", most)
	}
	if g.earlierCalls+g.liveCalls.Add(1) > int64(g.opts.MaxCalls) {
		return nil, fmt.Errorf("the run has reached its cap of %d live calls; raise it with --max-model-calls",
			g.opts.MaxCalls)
	}
	body := c.body
	if c.request != nil {
		body = c.request.Body()
	}
	target.RawQuery = c.in.URL.RawQuery
	out, err := http.NewRequestWithContext(ctx, c.in.Method, target.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	g.announce(provider, out)
	copyHeader(out.Header, c.in.Header)
	if provider.Sign != nil {
		return out, provider.Sign(out, c.in, body, g.opts.Getenv)
	}
	g.authorize(out, provider, s.c.redactor().Knows)
	return out, nil
}

func copyHeader(to, from http.Header) {
	maps.Copy(to, from.Clone())
	for _, name := range hopHeaders {
		to.Del(name)
	}
}

// reportNoAnswer tells the agent that the connection to its provider failed, with a status that clients retry.
func (s *Session) reportNoAnswer(w http.ResponseWriter, c *call, cause error) {
	s.noteFailure(c, nil, cause)
	c.route.Provider.WriteError(w, http.StatusBadGateway, "baton: the model endpoint failed: "+cause.Error())
}

func relayHead(w http.ResponseWriter, answer *http.Response) {
	copyHeader(w.Header(), answer.Header)
	w.Header().Del("Location") // The agent would follow it, and leave the gateway.
	w.WriteHeader(answer.StatusCode)
}

func (s *Session) relayWhole(c *call, w http.ResponseWriter, answer *http.Response) {
	body, err := io.ReadAll(http.MaxBytesReader(nil, answer.Body, maxBody))
	if err != nil {
		s.reportNoAnswer(w, c, err)
		return
	}
	body = []byte(s.gateway.hideKeys(string(body))) // A provider may quote the key that it refuses.
	r := &response{status: answer.StatusCode, body: body, failed: isFailure(c, answer.StatusCode)}
	if r.failed || c.request == nil || c.request.Streamed {
		r.header = map[string]string{}
		for _, name := range recordedHeaders {
			if text := answer.Header.Get(name); text != "" {
				r.header[name] = text
			}
		}
	}
	if r.failed {
		s.noteFailure(c, r, fmt.Errorf("it answered %s: %s", answer.Status, value.Short(string(body))))
	} else if reported, err := s.finishLive(c, r); err != nil {
		s.noteFailure(c, reported, err)
	}
	relayHead(w, answer)
	_, _ = w.Write(body) // An agent that hung up needs no answer.
}

// isFailure reports whether a status is an error. For an opaque call, "there is no such thing" is an ordinary answer.
func isFailure(c *call, status int) bool {
	isNotFound := status == http.StatusNotFound || status == http.StatusMethodNotAllowed
	return status/100 != 2 && (c.request != nil || c.in.Method == http.MethodPost || !isNotFound)
}

// finishLive is [Session.finish] for a provider's response, which may turn out to be an error or to be unreadable.
// reported is r if that is an error of the provider's own, and otherwise nil.
func (s *Session) finishLive(c *call, r *response) (reported *response, err error) {
	err = s.finish(c, r)
	if _, r.failed = errors.AsType[chat.ProviderError](err); r.failed {
		return r, err
	}
	return nil, err
}

// relayStream sends each event on as soon as it is whole. Only the events on which the agent may act are held back
// until the stream has ended, so that the exchange is in the trace before whatever the agent does next.
func (s *Session) relayStream(c *call, w http.ResponseWriter, answer *http.Response) {
	relayHead(w, answer)
	format := c.route.Format
	in := bufio.NewReader(http.MaxBytesReader(nil, answer.Body, maxBody))
	r := &response{events: []chat.Event{}}
	var unsent []byte
	flush := func() {
		_, _ = w.Write(unsent) // If the agent has hung up, its context ends the next read.
		_ = http.NewResponseController(w).Flush()
		unsent = unsent[:0]
	}

	var readErr error
	for stage := chat.Midway; stage != chat.Last && readErr == nil; {
		var event *chat.Event
		var frame []byte
		event, frame, readErr = format.ReadEvent(in)
		if event != nil {
			if len(r.events) == 0 {
				c.firstOutput = time.Since(c.start)
			}
			if hidden := s.gateway.hideKeys(string(event.Data)); hidden != string(event.Data) {
				*event = event.WithData([]byte(hidden))
				frame = format.Frame(*event)
			}
			r.events = append(r.events, *event)
			stage = max(stage, format.Stage(*event))
		} else {
			frame = []byte(s.gateway.hideKeys(string(frame)))
		}
		unsent = append(unsent, frame...)
		if stage == chat.Midway && readErr == nil {
			flush()
		}
	}

	reported, err := s.finishLive(c, r)
	brokeOff := err != nil && reported == nil && readErr != nil && !errors.Is(readErr, io.EOF)
	if brokeOff {
		err = fmt.Errorf("the stream broke off: %w", readErr)
	}
	if err != nil {
		s.noteFailure(c, reported, err)
	}
	flush()
	if brokeOff {
		panic(http.ErrAbortHandler) // This drops the agent's connection too, so that it takes no part for the whole.
	}
}
