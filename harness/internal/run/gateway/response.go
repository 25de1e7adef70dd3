package gateway

import (
	"cmp"
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/internal/value"
)

// response is what a provider answered, or what the gateway answers in its place. It has either a body or events.
type response struct {
	// status is 0 for 200.
	status int
	// header is empty for a conversation's ordinary answer, which can be sent either whole or streamed.
	header map[string]string
	body   []byte
	events []chat.Event
	// failed says that this is an error, whatever its status.
	failed bool
}

// whole returns the answer as one body.
func (r *response) whole(f *chat.Format) ([]byte, error) {
	if r.events == nil {
		return r.body, nil
	}
	return f.JoinEvents(r.events)
}

// said returns the answer to a conversation in the normal form.
func (r *response) said(f *chat.Format) (*chat.Response, error) {
	body, err := r.whole(f)
	if err != nil {
		return nil, err
	}
	return f.ParseResponse(body)
}

// write sends the response, whole or streamed as the request asks. The request is nil for an opaque call. When write
// returns an error, it has written nothing.
func (r *response) write(w http.ResponseWriter, request *chat.Request) (err error) {
	body, contentType := r.body, "application/json"
	switch {
	case request == nil:
	case r.events != nil && (request.Streamed || r.failed):
		body, contentType = request.Format.Frame(r.events...), request.Format.StreamType()
	case r.events != nil:
		body, err = r.whole(request.Format)
	case request.Streamed && !r.failed && len(r.header) == 0:
		body, err = request.Stream(r.body)
		contentType = request.Format.StreamType()
	}
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", contentType)
	for name, text := range r.header {
		w.Header().Set(name, text)
	}
	w.WriteHeader(cmp.Or(r.status, http.StatusOK))
	_, _ = w.Write(body) // An agent that hung up needs no answer.
	return nil
}

// recordedResponse is a response as a recording holds it, with a folded stream in place of events.
type recordedResponse struct {
	response
	stream chat.Folded
}

// folded returns the live response to c as a recording holds it.
func folded(c *call, live *response) recordedResponse {
	r := recordedResponse{response: *live}
	if live.events != nil {
		r.events = nil
		r.stream = c.route.Format.Fold(live.events)
	}
	return r
}

// sentTo returns r as an answer to c. The replacements are pairs of an old text and a new one.
func (r recordedResponse) sentTo(c *call, replacements []string) (_ *response, err error) {
	if len(replacements) > 0 {
		r = r.edited(strings.NewReplacer(replacements...).Replace)
	}
	if len(r.stream.Runs) > 0 && c.request != nil {
		r.events, err = c.route.Format.Unfold(r.stream)
	}
	return &r.response, err
}

// edited returns a copy of r in which each text has gone through edit.
func (r recordedResponse) edited(edit func(string) string) recordedResponse {
	r.body = editTexts(r.body, edit)
	runs := r.stream.Runs
	r.stream.Runs = nil
	for _, run := range runs {
		run.Event = run.WithData(editTexts(run.Data, edit))
		r.stream.Runs = append(r.stream.Runs, run)
	}
	return r
}

// editTexts edits each string of a JSON text, or all of another text. It leaves other bytes, such as audio, alone.
func editTexts(data []byte, edit func(string) string) []byte {
	switch {
	case isJSON(data):
		return chat.EditStrings(data, edit)
	case len(data) > 0 && utf8.Valid(data):
		return []byte(edit(string(data)))
	default:
		return data
	}
}

func isJSON(data []byte) bool { return jsontext.Value(data).IsValid(value.LenientJSON) }
