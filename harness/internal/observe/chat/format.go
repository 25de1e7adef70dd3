package chat

import (
	"errors"
	"fmt"

	"example.com/baton/internal/value"
)

// Format is one way to put a conversation on the wire. In its methods, a body is a response in its whole form, and
// not a stream.
type Format struct {
	// Name is how recordings and messages spell the format.
	Name string
	// Path is how the path of a request ends, unless it holds the model's name.
	Path string

	// conversationFields are the fields of a request that hold the prompt and the history.
	conversationFields []string
	// incidentalFields are the fields of a request that never change what a model answers.
	incidentalFields []string
	codec            codec
	framing          framing
	// recognisesLog is set for a format whose logs can be read as they are. See [ForLog].
	recognisesLog func(request, response object) bool
}

// codec reads and writes the bodies and the events of one format.
type codec interface {
	// readHistory returns the prompt and the history of a request.
	readHistory(request object) *conversation
	// readTools returns the tools that a request offers, and the request less the fields that list them.
	readTools(request object) (tools []Tool, rest object)
	// isReasoning reports whether a part of a history is hidden reasoning.
	isReasoning(part object) bool
	// readResponse reports false when body is no answer in this format.
	readResponse(body object) (Response, bool)
	// compose returns the body of a response that says r.
	compose(r *Response) object

	// join returns the body that a stream adds up to. It reports false if the answer is not complete.
	join(events []Event) (object, bool)
	// split is the reverse of join. It gets the body both as it was written and decoded.
	split(body []byte, decoded object, r *Request) []Event
	// stage says how near an event is to the end of its stream.
	stage(e Event) Stage
	// deltas returns the pieces of longer texts that an event carries.
	deltas(event object) []delta
}

// ProviderError is an error that a provider reported in the body of a response, or in a stream, under status 200.
type ProviderError struct{ Report any }

func (e ProviderError) Error() string { return "it reported an error: " + value.Short(e.Report) }

// reportsError reports whether a body or an event is an error in place of an answer.
func reportsError(o object) bool {
	return hasError(o) || o["type"] == "error" || o["type"] == "response.failed" || o["status"] == "failed"
}

func hasError(o object) bool { return !value.Blank(o["error"]) && o["error"] != false }

// ParseResponse reads a response's body. If that holds an error, so does the result, as a [ProviderError].
func (f *Format) ParseResponse(body []byte) (*Response, error) {
	decoded, err := parseObject(body)
	if err != nil {
		return nil, fmt.Errorf("the answer cannot be read: %w", err)
	}
	if reportsError(decoded) {
		return nil, ProviderError{decoded}
	}
	r, ok := f.codec.readResponse(decoded)
	if !ok {
		return nil, fmt.Errorf("the answer is not in the format %s: %s", f.Name, value.Short(decoded))
	}
	return &r, nil
}

// Compose returns the body of a response that says r. Its usage is r's counts.
func (f *Format) Compose(r *Response) []byte { return value.JSON(f.codec.compose(r)) }

// JoinEvents returns the body that a stream adds up to. If the stream holds an error, it gives a [ProviderError].
func (f *Format) JoinEvents(events []Event) ([]byte, error) {
	for _, e := range events {
		if e.Exception || reportsError(e.decoded) {
			return nil, ProviderError{e.decoded}
		}
	}
	body, isComplete := f.codec.join(events)
	if !isComplete {
		return nil, errors.New("the stream ended before the answer was complete")
	}
	return value.JSON(body), nil
}

// ForLog returns the format of a logged request and its response, among those whose logs need no adapting. It
// returns nil if there is none.
func ForLog(request, response map[string]any) *Format {
	for _, p := range Providers {
		for _, f := range p.Formats {
			if f.recognisesLog != nil && f.recognisesLog(request, response) {
				return f
			}
		}
	}
	return nil
}

// ReadHistory returns the conversation in a request's body that is already decoded, as in a log.
func (f *Format) ReadHistory(body map[string]any) []Message {
	return f.codec.readHistory(body).messages
}

// ReadAnswer is [Format.ReadHistory] for a response's body. It reports false if that is in another format.
func (f *Format) ReadAnswer(body map[string]any) ([]Message, bool) {
	r, ok := f.codec.readResponse(body)
	return r.Messages, ok
}
