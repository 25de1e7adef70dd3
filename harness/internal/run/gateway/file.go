package gateway

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/internal/value"
)

const (
	// recordingVersion is the version of a new file. It differs from plainVersion only in what the mocks filled in.
	recordingVersion = 3
	plainVersion     = 2
	// maxPlainBody is the longest body of an opaque call or its response that a recording holds as it is.
	maxPlainBody = 4 << 10
)

// recordingFile is a recording as a reviewer reads it. It holds nothing twice: a later call refers to an earlier one
// for what they share. Calls and messages are counted from 1.
type recordingFile struct {
	Version   int        `json:"version"`
	Providers []string   `json:"providers,omitempty"`
	Calls     []fileCall `json:"calls"`
}

type fileCall struct {
	Agent string `json:"agent"`
	// Continues is found only in version 1. It names the call whose head and messages come before this one's.
	Continues int    `json:"continues,omitzero"`
	Request   string `json:"request,omitzero"`
	Format    string `json:"format,omitzero"`
	Model     string `json:"model,omitzero"`
	// Settings and Tools may be the text "same as call N".
	Settings jsontext.Value `json:"settings,omitzero"`
	Tools    jsontext.Value `json:"tools,omitzero"`
	Messages []fileMessage  `json:"messages,omitempty"`
	Says     []fileMessage  `json:"says,omitempty"`
	fileResponse
}

// fileResponse is what the provider sent. Its content is in one of Answer, Text, Gzip and Stream.
type fileResponse struct {
	Failed bool              `json:"failed,omitzero"`
	Status int               `json:"status,omitzero"`
	Header map[string]string `json:"header,omitempty"`
	Answer jsontext.Value    `json:"answer,omitzero"`
	Text   string            `json:"text,omitzero"`
	Gzip   []byte            `json:"gzip,omitempty"`
	Stream []fileEvent       `json:"stream,omitempty"`
	// Cuts is [chat.Folded].Cuts, with spaces between the numbers.
	Cuts string `json:"cuts,omitzero"`
}

type fileEvent struct {
	Event     string         `json:"event,omitzero"`
	Exception bool           `json:"exception,omitzero"`
	Repeats   int            `json:"repeats,omitzero"`
	Data      jsontext.Value `json:"data,omitzero"`
	Text      string         `json:"text,omitzero"`
}

// HasPlainMocks reports whether a recording was made against mocks that filled in no example.
func HasPlainMocks(data []byte) bool {
	var version int
	return readField(data, "version", &version) && version <= plainVersion
}

func encodeRecording(r *recording) ([]byte, error) {
	file := recordingFile{Version: r.version, Providers: r.providers}
	var history history
	for _, e := range r.exchanges {
		h := e.key.head
		c := fileCall{Agent: h.agent, Request: h.target, Format: h.format, Model: h.model}
		c.Settings, c.Tools, c.Messages = history.encode(e)
		for _, m := range e.says {
			c.Says = append(c.Says, encodeMessage(m))
		}
		c.fileResponse = encodeResponse(e)
		file.Calls = append(file.Calls, c)
	}
	data, err := json.Marshal(file, value.LenientJSON, json.Deterministic(true))
	if err != nil {
		return nil, err
	}
	return layOut(data), nil
}

func encodeResponse(e *exchange) fileResponse {
	r := e.response
	out := fileResponse{Failed: r.failed, Header: r.header}
	if r.status != http.StatusOK {
		out.Status = r.status
	}
	switch {
	case e.isOpaque() && len(r.body) > maxPlainBody || !utf8.Valid(r.body):
		out.Gzip = compress(r.body)
	case isJSON(r.body):
		out.Answer = r.body
	default:
		out.Text = string(r.body)
	}
	for _, run := range r.stream.Runs {
		event := fileEvent{Event: run.Name, Exception: run.Exception, Repeats: run.Repeats, Text: string(run.Data)}
		if run.IsJSON() {
			event.Data, event.Text = run.Data, ""
		}
		out.Stream = append(out.Stream, event)
	}
	out.Cuts = strings.Trim(fmt.Sprint(r.stream.Cuts), "[]")
	return out
}

func compress(data []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write(data) // Writing to a buffer does not fail.
	_ = w.Close()
	return out.Bytes()
}

// damaged returns the error for a recording that cannot be used.
func damaged(file string, cause error) error {
	return value.Pos{File: file}.Errorf("%v", cause).WithFix("record it again with --record")
}

// decodeRecording reads a recording of any version. Its errors name the file as shown.
func decodeRecording(shown string, data []byte) (*recording, error) {
	var file recordingFile
	err := json.Unmarshal(data, &file, value.LenientJSON, json.RejectUnknownMembers(true))
	isKnownVersion := file.Version >= 1 && file.Version <= recordingVersion
	switch {
	case !isKnownVersion && (err == nil || file.Version != 0):
		return nil, damaged(shown, fmt.Errorf(
			"the recording has version %d, and this Baton reads versions 1 to %d", file.Version, recordingVersion))
	case err != nil:
		return nil, damaged(shown, fmt.Errorf("the recording cannot be read: %w", err))
	}
	r := &recording{version: file.Version, providers: file.Providers}
	var history history
	for i, c := range file.Calls {
		e, err := history.decode(c)
		if err == nil {
			e.response, err = decodeResponse(c)
		}
		if err != nil {
			return nil, damaged(shown, fmt.Errorf("call %d %w", i+1, err))
		}
		if e.key.head.format == chat.Messages.Name { // Earlier releases kept each text under the role that was sent.
			for n, m := range e.key.messages {
				e.key.messages[n].role = chat.RoleOfText(m.role, m.text)
			}
		}
		if r.version == 1 {
			e.key.messages = withBareResults(e.key.messages)
		}
		r.exchanges = append(r.exchanges, e)
	}
	return r, nil
}

// decodeResponse returns an error that completes a sentence about the call.
func decodeResponse(c fileCall) (r recordedResponse, err error) {
	r.response = response{status: c.Status, header: c.Header, failed: c.Failed}
	r.body = []byte(compact(c.Answer) + c.Text)
	if c.Status != 0 && (c.Status < 200 || c.Status > 999) {
		return r, fmt.Errorf("has the status %d", c.Status)
	}
	if len(c.Gzip) > 0 {
		if r.body, err = decompress(c.Gzip); err != nil {
			return r, fmt.Errorf("has a compressed answer that cannot be read: %w", err)
		}
	}
	for _, recorded := range c.Stream {
		event := chat.NewEvent(recorded.Event, []byte(compact(recorded.Data)+recorded.Text))
		event.Exception = recorded.Exception
		r.stream.Runs = append(r.stream.Runs, chat.Run{Event: event, Repeats: recorded.Repeats})
	}
	for field := range strings.FieldsSeq(c.Cuts) {
		cut, err := strconv.Atoi(field)
		if err != nil {
			return r, fmt.Errorf("has the cut %q, which is no number", field)
		}
		r.stream.Cuts = append(r.stream.Cuts, cut)
	}
	if len(r.body) == 0 && len(c.Stream) == 0 && c.Request == "" && !c.Failed {
		return r, errors.New("has no answer")
	}
	return r, nil
}

func decompress(data []byte) ([]byte, error) {
	in, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(http.MaxBytesReader(nil, in, maxBody))
}

// providersIn returns the providers that a recording names.
func providersIn(data []byte) (providers []string) {
	if !readField(data, "providers", &providers) && bytes.Contains(data, []byte(`"calls"`)) {
		return providersOfVersion1
	}
	return providers
}

// readField decodes one field of a recording, and reads no further than that stands. The case that needs the file
// reports what is wrong with it.
func readField(data []byte, name string, into any) (found bool) {
	in := jsontext.NewDecoder(bytes.NewBuffer(data), value.LenientJSON)
	_, err := in.ReadToken()
	for err == nil {
		var key jsontext.Token
		key, err = in.ReadToken()
		if err == nil && key.String() == name {
			return json.UnmarshalDecode(in, into) == nil
		}
		err = cmp.Or(err, in.SkipValue())
	}
	return false
}

// compact returns JSON with no spaces, or "" if it is not JSON.
func compact(v jsontext.Value) string {
	if v.Compact(value.LenientJSON) != nil {
		return ""
	}
	return string(v)
}
