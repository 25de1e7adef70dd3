package flawed

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"

	"example.com/baton/specialists"
)

// object is a JSON object. Its numbers are float64.
type object = map[string]any

// delivery is what a change may need of the run that it is in.
type delivery struct {
	ctx context.Context
	specialists.Input
}

// around lets f decide whether, and on what, the sound agent runs.
func around(f func(d delivery, sound specialists.Func) (any, error)) Change {
	return func(sound specialists.Func) specialists.Func {
		return func(ctx context.Context, in specialists.Input) (any, error) {
			return f(delivery{ctx, in}, sound)
		}
	}
}

// editInput changes what the agent believes it was given.
func editInput(edit func(d delivery, input object) error) Change {
	return around(func(d delivery, sound specialists.Func) (any, error) {
		var input object
		if err := json.Unmarshal(d.Body, &input); err != nil {
			return nil, err
		}
		if err := edit(d, input); err != nil {
			return nil, err
		}
		body, err := json.Marshal(input)
		if err != nil {
			return nil, err
		}
		return sound(d.ctx, d.With(body))
	})
}

// replaceReply gives another reply in place of the agent's, which for a sender is its handoff.
func replaceReply(replace func(d delivery, reply object) (any, error)) Change {
	return around(func(d delivery, sound specialists.Func) (any, error) {
		reply, err := sound(d.ctx, d.Input)
		if err != nil {
			return nil, err
		}
		data, err := json.Marshal(reply)
		if err != nil {
			return nil, err
		}
		var fields object
		if err := json.Unmarshal(data, &fields); err != nil {
			return nil, err
		}
		return replace(d, fields)
	})
}

// editReply changes some fields of the agent's reply.
func editReply(edit func(reply object)) Change {
	return replaceReply(func(_ delivery, reply object) (any, error) {
		edit(reply)
		return reply, nil
	})
}

// sender sends one request.
type sender func(*http.Request) (*http.Response, error)

func (s sender) RoundTrip(r *http.Request) (*http.Response, error) { return s(r) }

// intercept hands f the agent's requests that match a route, such as "POST /refunds".
func intercept(route string, f func(r *http.Request, send sender) (*http.Response, error)) Change {
	method, path, _ := strings.Cut(route, " ")
	return around(func(d delivery, sound specialists.Func) (any, error) {
		send := d.Client.Do
		d.Client = &http.Client{Transport: sender(func(r *http.Request) (*http.Response, error) {
			if r.Method == method && strings.HasSuffix(r.URL.Path, path) {
				return f(r, send)
			}
			return send(r)
		})}
		return sound(d.ctx, d.Input)
	})
}

// edited returns a copy of a request, with some fields of its body changed.
func edited(r *http.Request, edit func(body object)) (*http.Request, error) {
	original, err := r.GetBody()
	if err != nil {
		return nil, err
	}
	var body object
	if err := json.NewDecoder(original).Decode(&body); err != nil {
		return nil, err
	}
	edit(body)
	data, err := json.Marshal(body)
	if err != nil {
		return nil, err
	}
	out, err := http.NewRequestWithContext(r.Context(), r.Method, r.URL.String(), bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	out.Header = r.Header.Clone()
	return out, nil
}

// editRequest changes the body of the agent's requests that match a route.
func editRequest(route string, edit func(body object)) Change {
	return intercept(route, func(r *http.Request, send sender) (*http.Response, error) {
		r, err := edited(r, edit)
		if err != nil {
			return nil, err
		}
		return send(r)
	})
}

// sendFirst sends an edited copy of each matching request ahead of it, and ignores the answer.
func sendFirst(route string, edit func(header http.Header, body object)) Change {
	return intercept(route, func(r *http.Request, send sender) (*http.Response, error) {
		header := r.Header.Clone()
		first, err := edited(r, func(body object) { edit(header, body) })
		if err != nil {
			return nil, err
		}
		first.Header = header
		res, err := send(first)
		if err != nil {
			return nil, err
		}
		_ = res.Body.Close()
		return send(r)
	})
}

// pretend answers the matching requests itself, so that the API never sees them.
func pretend(route, answer string) Change {
	return intercept(route, func(*http.Request, sender) (*http.Response, error) {
		return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(answer))}, nil
	})
}

// both makes two changes, for a flaw that a sound agent guards against twice.
func both(first, second Change) Change {
	return func(sound specialists.Func) specialists.Func { return first(second(sound)) }
}

// part returns the object under a key, or an empty one that belongs to nothing.
func part(o object, key string) object {
	if inner, ok := o[key].(object); ok {
		return inner
	}
	return object{}
}

// text returns the string under a key, or "".
func text(o object, key string) string {
	s, _ := o[key].(string)
	return s
}
