package chat

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/baton/internal/value"
)

// Request is a call to a model.
type Request struct {
	Format   *Format
	Model    string
	Messages []Message // the system prompt, then the history
	Tools    []Tool
	// Settings holds every other field that may change the answer, such as an output schema.
	Settings map[string]any
	Streamed bool

	raw    []byte
	body   object
	edited bool
}

// incidental lists the request fields that never change what a model answers.
var incidental = []string{
	"stream", "stream_options", "store", "include", "metadata", "user", "safety_identifier", "service_tier",
	"prompt_cache_key", "prompt_cache_retention", "cache_control", "previous_response_id", "conversation",
}

// ParseRequest reads a request's body.
func (f *Format) ParseRequest(data []byte) (*Request, error) {
	body, err := parseObject(data)
	if err != nil {
		return nil, fmt.Errorf("the request cannot be read: %w", err)
	}
	r := &Request{Format: f, Model: text(body["model"]), Streamed: body["stream"] == true, raw: data, body: body}
	r.Messages = f.codec.readRequest(body)
	for _, tool := range objects(body["tools"]) {
		r.Tools = append(r.Tools, readTool(tool))
	}
	r.Settings = without(without(body, incidental...), "model", "tools", f.prompt, f.history)
	for key, v := range r.Settings {
		if value.Blank(v) {
			delete(r.Settings, key)
		}
	}
	return r, nil
}

func readTool(tool object) Tool {
	kind := text(tool["type"])
	if inner := child(tool[kind]); inner != nil {
		tool = inner
	}
	t := Tool{Name: cmp.Or(text(tool["name"]), text(tool["type"])), Description: text(tool["description"])}
	t.BuiltIn = kind != "" && kind != "function" && kind != "custom"
	for _, key := range []string{"parameters", "input_schema"} {
		if tool[key] != nil {
			t.Parameters = tool[key]
		}
	}
	return t
}

// Prompt returns the system messages as one text.
func (r *Request) Prompt() string {
	var texts []string
	for _, m := range r.Messages {
		if m.Role == System {
			texts = append(texts, m.Text)
		}
	}
	return strings.Join(texts, "\n")
}

// Size returns the bytes of text that the model is given, tools included.
func (r *Request) Size() int {
	size := 0
	for _, m := range r.Messages {
		size += len(m.Text) + len(m.Tool)
	}
	if len(r.Tools) > 0 {
		size += len(value.JSON(r.Tools))
	}
	return size
}

// Rewrite gives message i a new text, in [Request.Messages] and in [Request.Body].
func (r *Request) Rewrite(i int, text string) {
	if m := &r.Messages[i]; m.rewrite != nil && m.Text != text {
		m.rewrite(text)
		m.Text, r.edited = text, true
	}
}

// DropReasoning takes out of the history each piece of hidden reasoning for which drop is true. Such
// a piece is signed, so it cannot be edited. Drop gets it as JSON.
func (r *Request) DropReasoning(drop func(piece string) bool) {
	history := value.Map(r.body[r.Format.history], func(_ value.Loc, v any) (any, bool) {
		switch child(v)["type"] {
		case "thinking", "redacted_thinking", "reasoning":
			if drop(string(value.JSON(v))) {
				r.edited = true
				return value.Drop, true
			}
		}
		return nil, false
	})
	if r.edited {
		r.setHistory(history)
	}
}

func (r *Request) setHistory(history any) {
	r.body[r.Format.history], r.edited = history, true
	r.Messages = r.Format.codec.readRequest(r.body)
}

// Body returns the request as it should be sent on. Only an edited conversation is encoded anew: the
// order of a schema's keys steers a model, so all else keeps its bytes.
func (r *Request) Body() []byte {
	var fields map[string]jsontext.Value
	if !r.edited || json.Unmarshal(r.raw, &fields) != nil {
		return r.raw
	}
	for key := range fields {
		if _, kept := r.body[key]; !kept {
			delete(fields, key)
		}
	}
	for _, key := range []string{r.Format.prompt, r.Format.history} {
		if v, ok := r.body[key]; ok {
			fields[key] = value.JSON(v)
		}
	}
	return value.JSON(fields)
}
