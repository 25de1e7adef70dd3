// Package chat holds all that Baton knows about model providers: their routes, variables, credentials and formats.
//
// Each [Provider] has a file of its own, and an entry in [Providers]. Every [Format] is read into one normal form, a
// flat list of [Message], so no other package knows one format from another. Start at [RouteOf], which says what an
// HTTP request is.
//
// Reading is lenient, because compatible servers differ in small ways: a field of the wrong type counts as absent.
// Hidden reasoning is left out of the normal form.
package chat

import (
	"strings"

	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// Role says who wrote a [Message], or what it is.
type Role string

// The roles.
const (
	System    Role = "system" // This includes a developer message, and a request's instructions.
	User      Role = "user"
	Assistant Role = "assistant"
	Call      Role = "call"   // The model calls Tool, and Text holds the arguments.
	Result    Role = "result" // Text is what Tool returned.
	Other     Role = "other"  // It is an image, a file or a hosted tool's step. Text is its type and a digest.
)

// Message is one piece of a conversation.
type Message struct {
	Role Role
	Text string
	// Tool is the name of the tool, for a call or a result.
	Tool string
	// ID ties a result to its call. It may be empty, and need not be unique.
	ID string
	// Failed says that a result carries its format's own error flag, such as Anthropic's is_error. OpenAI's formats
	// have no such flag, so a result that is not Failed may still describe a failure.
	Failed bool

	// hosted holds the call and the result that a step of a provider's own tool stands for. The step itself stays
	// [Other], as recordings hold it. See [WithHostedCalls].
	hosted []Message
	// recordedAs is set for a call to one of OpenAI's own tools that the app runs, and for its result.
	recordedAs string
	// place counts from 1 in the rewrites of the request that the message was read from. It is 0 if it has none.
	place int
}

// IsModels reports whether the model wrote the message.
func (m Message) IsModels() bool { return m.Role == Assistant || m.Role == Call }

// AsRecorded returns a message as recordings hold it. They have only a digest of a step of a provider's own tool.
func (m Message) AsRecorded() Message {
	if m.recordedAs != "" {
		return Message{Role: Other, Text: m.recordedAs}
	}
	return m
}

// Content returns the JSON object or list that the message's text spells, or else the text.
func (m Message) Content() any {
	text := strings.TrimSpace(m.Text)
	if text == "" && m.Role == Call {
		return map[string]any{}
	}
	if strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[") {
		if v, err := value.ParseJSON([]byte(text)); err == nil {
			return v
		}
	}
	return m.Text
}

// Tool is a tool that a request offers.
type Tool struct {
	Name        string `json:"name"`
	Description string `json:"description,omitzero"`
	// Parameters is the JSON Schema of its arguments.
	Parameters any `json:"parameters,omitzero"`
	// Settings holds all else that the request says about it, such as the vector stores of a file search.
	Settings map[string]any `json:"settings,omitempty"`
	// BuiltIn says that the tool is the provider's own, such as a web search. Its use may show as no call.
	BuiltIn bool `json:"-"`
	// ReadOnly is the readOnlyHint among the tool's MCP annotations. It is nil if there is none.
	ReadOnly *bool `json:"-"`
}

// Response is a model's answer.
type Response struct {
	ID       string
	Model    string
	Messages []Message
	// InputTokens includes cached tokens. It is 0 when the provider gave no count.
	InputTokens  int
	OutputTokens int
	// CutOff says that a limit on tokens ended the answer.
	CutOff bool
}

// Text returns what the model said, apart from its tool calls.
func (r *Response) Text() string { return joinTexts(r.Messages, Assistant) }

// Calls returns the tool calls.
func (r *Response) Calls() []Message {
	var calls []Message
	for _, m := range r.Messages {
		if m.Role == Call {
			calls = append(calls, m)
		}
	}
	return calls
}

// Fault returns the [trace.Model.Fault] of an answer to a request with these tools.
func (r *Response) Fault(offered []Tool) string {
	if r.CutOff {
		return "was cut off by the token limit"
	}
	if tool := r.MiswrittenCall(offered); tool != "" {
		return "holds a call to " + tool + " that is written as text, so no tool ran"
	}
	return ""
}

// Offered returns the request's tools as a trace holds them.
func (r *Request) Offered() (tools []trace.Action) {
	for _, t := range r.Tools {
		tools = append(tools, trace.Action{Name: t.Name, Description: t.Description, Parameters: t.Parameters})
	}
	return tools
}

// EstimateOutput guesses the tokens of the answer from its size.
func (r *Response) EstimateOutput() int { return EstimateTokens(sizeOf(r.Messages)) }

// EstimateTokens guesses the tokens in so many bytes of text, at four bytes a token.
func EstimateTokens(bytes int) int { return (bytes + 3) / 4 }

func sizeOf(messages []Message) (bytes int) {
	for _, m := range messages {
		bytes += len(m.Text) + len(m.Tool)
	}
	return bytes
}

func joinTexts(messages []Message, role Role) string {
	var texts []string
	for _, m := range messages {
		if m.Role == role {
			texts = append(texts, m.Text)
		}
	}
	return strings.Join(texts, "\n")
}
