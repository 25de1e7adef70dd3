package agent

import (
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
		out = out.pick(r.spec.Reply)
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
	if request.Header["Idempotency-Key"] != nil || request.Header["X-Idempotency-Key"] != nil {
		request.GetBody = nil // or net/http would send it again when a kept connection breaks
	}
	answer, err := r.client.Do(request)
	if err != nil {
		return response{}, err
	}
	defer answer.Body.Close()
	got := response{status: answer.StatusCode, header: answer.Header, first: time.Since(r.began)}
	got.body, err = io.ReadAll(io.LimitReader(answer.Body, maxOutput+1))
	if len(got.body) > maxOutput {
		return got, errFlood
	}
	return got, err
}

// errFlood counts as a broken connection, since the server may still be at work.
var errFlood = errors.New(tooMuch)

// unheard lists the 4xx statuses which say that the input never reached the agent's own code.
var unheard = []int{
	http.StatusUnauthorized, http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusProxyAuthRequired,
	http.StatusRequestTimeout, http.StatusUnsupportedMediaType, http.StatusTooManyRequests,
}

func (r response) outcome() outcome {
	out := read(r.body)
	out.FirstOutput = r.first
	switch {
	case r.status/100 == 2:
	case r.status/100 == 4 && !slices.Contains(unheard, r.status):
		out.value = rejection(out.value)
	default:
		out.Crash = strings.TrimSpace(fmt.Sprintf("answered %d %s", r.status, http.StatusText(r.status)))
		if location := r.header.Get("Location"); location != "" {
			out.Crash += ", to " + location
		}
	}
	return out
}

// rejection marks a reply as a refusal, unless it has a status of its own that says more.
func rejection(reply any) any {
	object, ok := reply.(map[string]any)
	if !ok {
		return map[string]any{"status": "rejected", "message": reply}
	}
	if status, _ := object["status"].(string); status != "" && status != "ok" && status != "error" {
		return reply
	}
	return value.Set(reply, value.Loc{"status"}, "rejected")
}
