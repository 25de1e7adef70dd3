package agent

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"example.com/baton/internal/value"
)

// post is the protocol of a plain HTTP agent: the input is the request body, and the reply is in
// the response body.
func post(ctx context.Context, r request) (outcome, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, r.url, bytes.NewReader(encode(r.body)))
	if err != nil {
		return outcome{}, err
	}
	request.Header.Set("Content-Type", contentType(r.body))
	response, err := r.do(request)
	if err != nil {
		return outcome{}, err
	}
	out := response.outcome()
	if response.status/100 == 2 {
		out = out.pick(r.reply)
	}
	return out, nil
}

func contentType(body any) string {
	if _, isText := body.(string); isText {
		return "text/plain; charset=utf-8"
	}
	return "application/json"
}

// response is what an agent answered over HTTP.
type response struct {
	status int
	header http.Header
	body   []byte // at most one byte over the limit
	first  time.Duration
}

// do sends a request once, with the agent's own headers.
func (r request) do(request *http.Request) (response, error) {
	maps.Copy(request.Header, r.header)
	request.Host = cmp.Or(r.header.Get("Host"), request.Host)
	// When a kept connection breaks, net/http sends a POST again if it finds one of these spellings.
	for _, name := range []string{"Idempotency-Key", "X-Idempotency-Key"} {
		if values := request.Header[name]; values != nil {
			delete(request.Header, name)
			request.Header[strings.ToLower(name)] = values
		}
	}
	answer, err := r.client.Do(request)
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err // the URL may hold a secret
	}
	if err != nil {
		return response{}, err
	}
	defer answer.Body.Close()
	got := response{status: answer.StatusCode, header: answer.Header, first: time.Since(r.began)}
	got.body, err = io.ReadAll(io.LimitReader(answer.Body, maxOutput+1))
	if len(got.body) > maxOutput {
		return got, errTooMuch
	}
	return got, err
}

// errTooMuch counts as a broken connection, since the server may still be at work.
var errTooMuch = errors.New(tooMuch)

// undelivered lists the 4xx statuses which say that the input never reached the agent's own code.
var undelivered = []int{
	http.StatusUnauthorized, http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusProxyAuthRequired,
	http.StatusRequestTimeout, http.StatusUnsupportedMediaType, http.StatusTooManyRequests,
}

func (r response) read() outcome {
	if strings.HasPrefix(r.header.Get("Content-Type"), "text/event-stream") {
		return readStream(r.body)
	}
	out := read(r.body)
	out.response = out.value
	return out
}

func (r response) outcome() outcome {
	out := r.read()
	out.FirstOutput = r.first
	out.Unfinished = r.status == http.StatusAccepted
	status := strings.TrimSpace(fmt.Sprintf("answered %d %s", r.status, http.StatusText(r.status)))
	switch {
	case r.status/100 == 2:
	case r.status/100 == 4 && !slices.Contains(undelivered, r.status):
		out.value = rejection(out.value)
		out.Refusal = status
	default:
		out.Crash = status
		if location := r.header.Get("Location"); location != "" {
			out.Crash += ", to " + location
		}
	}
	return out
}

// rejection marks a reply as a refusal, unless it has a status of its own that says more.
func rejection(reply any) any {
	object, _ := reply.(map[string]any)
	if status, _ := object["status"].(string); status != "" && status != "ok" && status != "error" {
		return reply
	}
	return withStatus(reply, "rejected")
}

// withStatus puts into a reply the status that its protocol gave it.
func withStatus(reply any, status string) any {
	if _, ok := reply.(map[string]any); !ok {
		return map[string]any{"status": status, "message": reply}
	}
	return value.Set(reply, value.Loc{"status"}, status)
}
