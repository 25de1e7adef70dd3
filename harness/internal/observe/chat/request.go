package chat

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/baton/internal/value"
)

// Request is a call to a model.
type Request struct {
	Format *Format
	Model  string
	// Messages holds the system prompt, and then the history.
	Messages []Message
	Tools    []Tool
	// Settings holds every other field that may change the answer, such as an output schema.
	Settings map[string]any
	Streamed bool

	raw      []byte
	body     object
	rewrites []func(text string)
	// edited says that body must be sent on in place of raw.
	edited bool
	// historyFlaw is what [Request.CheckHistory] reports.
	historyFlaw string
}

// ParseRequest reads a request's body. [Route.Parse] also reads what its path says.
func (f *Format) ParseRequest(data []byte) (*Request, error) {
	body, err := parseObject(data)
	if err != nil {
		return nil, fmt.Errorf("the request cannot be read: %w", err)
	}
	r := &Request{Format: f, raw: data, body: body}
	r.Model, r.Streamed = value.AsString(body["model"]), body["stream"] == true
	r.readHistory()
	var rest object
	r.Tools, rest = f.readTools(body)
	r.Settings = settingsOf(rest, slices.Concat(f.conversationFields, f.incidentalFields, []string{"model"})...)
	return r, nil
}

// ReadTools is [Format.ReadHistory] for the tools that the request offers.
func (f *Format) ReadTools(body map[string]any) []Tool {
	tools, _ := f.readTools(body)
	return tools
}

func (f *Format) readTools(body object) (tools []Tool, rest object) {
	tools, rest = f.codec.readTools(body)
	for i, tool := range tools {
		if hint, isGiven := value.AsObject(tool.Settings["annotations"])["readOnlyHint"].(bool); isGiven {
			tools[i].ReadOnly = &hint
		}
	}
	return tools, rest
}

func (r *Request) readHistory() {
	history := r.Format.codec.readHistory(r.body)
	history.requireResults()
	r.Messages, r.rewrites, r.historyFlaw = history.messages, history.rewrites, history.flaw
}

// settingsOf returns the fields of o that are neither blank nor named.
func settingsOf(o object, except ...string) object {
	settings := without(o, except...)
	maps.DeleteFunc(settings, func(_ string, v any) bool { return value.Blank(v) })
	return settings
}

// typedParts is what the codecs of OpenAI's and Anthropic's formats share, in which each tool and part has a type.
type typedParts struct{}

func (typedParts) isReasoning(part object) bool { return isTypedReasoning(part) }

func (typedParts) readTools(request object) (tools []Tool, rest object) {
	for _, fields := range value.Objects(request["tools"]) {
		kind := value.AsString(fields["type"])
		if inner := value.AsObject(fields[kind]); inner != nil {
			fields = with(without(fields, kind, "type"), inner)
		}
		tool := Tool{
			Name:        cmp.Or(value.AsString(fields["name"]), value.AsString(fields["type"])),
			Description: value.AsString(fields["description"]),
			Parameters:  fields[keyOf(fields, "input_schema", "inputSchema", "parameters")],
			Settings:    settingsOf(fields, "name", "description", "parameters", "input_schema", "cache_control"),
			BuiltIn:     kind != "" && kind != "function" && kind != "custom",
		}
		if !tool.BuiltIn || kind == tool.Name {
			delete(tool.Settings, "type")
		}
		if tool.Settings["strict"] == false {
			delete(tool.Settings, "strict")
		}
		tools = append(tools, tool)
	}
	return tools, without(request, "tools")
}

// Prompt returns the system messages as one text.
func (r *Request) Prompt() string { return joinTexts(r.Messages, System) }

// Size returns the bytes of text that the model is given, tools included.
func (r *Request) Size() int {
	size := sizeOf(r.Messages)
	if len(r.Tools) > 0 {
		size += len(value.JSON(WithoutSettings(r.Tools)))
	}
	return size
}

// WithoutSettings returns a copy of tools in which each has only its name, description and parameters.
func WithoutSettings(tools []Tool) []Tool {
	tools = slices.Clone(tools)
	for i := range tools {
		tools[i].Settings = nil
	}
	return tools
}

// CheckHistory returns an error if a provider would refuse the history, because a tool call has no result or a
// result has no call. The error's text completes "the history holds". A history of which the provider keeps an
// unknown part cannot be checked.
func (r *Request) CheckHistory() error {
	if r.historyFlaw == "" || r.StoredHistory() != "" {
		return nil
	}
	return errors.New(r.historyFlaw)
}

// Rewrite gives message i a new text, in [Request.Messages] and in [Request.Body].
func (r *Request) Rewrite(i int, text string) {
	m := &r.Messages[i]
	if m.place == 0 || m.Text == text {
		return
	}
	r.rewrites[m.place-1](text)
	m.Text, m.recordedAs = text, ""
	r.edited = true
}

// DropBody frees the body, which takes several times the memory of the messages. The request can then still be read,
// but neither edited nor sent on.
func (r *Request) DropBody() { r.raw, r.body, r.rewrites = nil, nil, nil }

// Edited reports whether [Request.Body] differs from what the agent sent.
func (r *Request) Edited() bool { return r.edited }

// Body returns the request as it should be sent on. Only an edited conversation is encoded anew. The order of a
// schema's keys steers a model, so all else keeps its bytes.
func (r *Request) Body() []byte {
	var fields map[string]jsontext.Value
	if !r.edited || json.Unmarshal(r.raw, &fields, value.LenientJSON) != nil {
		return r.raw
	}
	for key := range fields {
		if _, kept := r.body[key]; !kept {
			delete(fields, key)
		}
	}
	for _, key := range r.Format.conversationFields {
		if v, ok := r.body[key]; ok {
			fields[key] = value.JSON(v)
		}
	}
	return value.JSON(fields)
}
