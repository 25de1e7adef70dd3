package chat

import (
	"errors"
	"fmt"
	"strings"

	"example.com/baton/internal/value"
)

// Format is one wire format. A body is always the whole, unstreamed form of a response.
type Format struct {
	Name string // as recordings spell it
	Path string // the endpoint, below the API's version

	prompt, history string // the request fields that hold the conversation
	codec           codec
}

// codec is what differs between formats. Each has its own file.
type codec interface {
	readRequest(body object) conversation
	// readResponse reports false when body is no answer of this format.
	readResponse(body object) (Response, bool)
	compose(r *Response) object
	// join reports false when the events stop before the answer is complete.
	join(events []object) (object, bool)
	split(body []byte, whole object, r *Request) []object
}

// The formats.
var (
	Completions = &Format{Name: "openai-chat", Path: "/chat/completions", history: "messages", codec: completions{}}
	Responses   = &Format{Name: "openai-responses", Path: "/responses", prompt: "instructions", history: "input", codec: responses{}}
	Messages    = &Format{Name: "anthropic-messages", Path: "/messages", prompt: "system", history: "messages", codec: messages{}}
)

// ForPath returns the format that is spoken at a URL's path, or nil.
func ForPath(path string) *Format {
	for _, f := range []*Format{Completions, Responses, Messages} {
		if strings.HasSuffix(strings.TrimSuffix(path, "/"), f.Path) {
			return f
		}
	}
	return nil
}

// ParseResponse reads a response's body.
func (f *Format) ParseResponse(body []byte) (*Response, error) {
	whole, err := parseObject(body)
	if err != nil {
		return nil, fmt.Errorf("the answer cannot be read: %w", err)
	}
	r, ok := f.codec.readResponse(whole)
	if !ok {
		return nil, fmt.Errorf("the answer is not in the format %s: %s", f.Name, value.Short(whole))
	}
	r.ID, r.Model = text(whole["id"]), text(whole["model"])
	return &r, nil
}

// ReadHistory returns the conversation in a request's body that is already decoded, as in a log.
func (f *Format) ReadHistory(body map[string]any) []Message { return f.codec.readRequest(body) }

// ReadAnswer is [Format.ReadHistory] for a response's body. It reports false if that is in another format.
func (f *Format) ReadAnswer(body map[string]any) ([]Message, bool) {
	r, ok := f.codec.readResponse(body)
	return r.Messages, ok
}

// Compose returns the body of a response that says r. Its usage is r's counts.
func (f *Format) Compose(r *Response) []byte { return value.JSON(f.codec.compose(r)) }

// Join returns the body that a stream of server-sent events adds up to.
func (f *Format) Join(stream []byte) ([]byte, error) {
	events := readEvents(stream)
	for _, e := range events {
		if e["error"] != nil || e["type"] == "error" {
			return nil, fmt.Errorf("the stream holds an error: %s", value.Short(e))
		}
	}
	whole, ok := f.codec.join(events)
	if !ok {
		return nil, errors.New("the stream ended before the answer was complete")
	}
	return value.JSON(whole), nil
}

// ErrorBody returns an error in a shape that the clients of every format can read.
func ErrorBody(message string) []byte {
	return value.JSON(object{"type": "error", "error": object{"type": "invalid_request_error", "message": message}})
}

// EstimateTokens guesses the tokens in so many bytes of text, at four bytes a token.
func EstimateTokens(bytes int) int { return (bytes + 3) / 4 }
