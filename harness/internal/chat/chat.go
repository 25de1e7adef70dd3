// Package chat is the only parser of model formats: OpenAI Chat Completions, OpenAI Responses and
// Anthropic Messages, each whole or streamed.
//
// All three are read into one normal form, a flat list of [Message]. Start at [ForPath], which picks
// the [Format] of a request. Reading is lenient, because compatible servers differ in small ways: a
// field of the wrong type counts as absent. Hidden reasoning is left out of the normal form.
package chat

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"example.com/baton/internal/value"
)

// Role says who wrote a [Message], or what it is.
type Role string

// The roles.
const (
	System    Role = "system" // also a developer message, and a request's instructions
	User      Role = "user"
	Assistant Role = "assistant"
	Call      Role = "call"   // the model calls Tool; Text holds the arguments
	Result    Role = "result" // what Tool returned
	Other     Role = "other"  // an image, a file or a hosted tool's step; Text is its type and a digest
)

// Message is one piece of a conversation.
type Message struct {
	Role Role
	Text string
	Tool string // of a call or a result
	ID   string // ties a result to its call; it need not be unique

	rewrite func(text string) // puts a new text in the request that the message was read from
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
	Parameters  any    `json:"parameters,omitzero"`
	BuiltIn     bool   `json:"-"` // It is the provider's, such as a web search, and its use may show as no call.
}

// Response is a model's answer.
type Response struct {
	ID           string
	Model        string
	Messages     []Message
	InputTokens  int // 0 when the provider gave no count; cached tokens are included
	OutputTokens int
}

// Text returns what the model said, apart from its tool calls.
func (r *Response) Text() string {
	var texts []string
	for _, m := range r.Messages {
		if m.Role == Assistant {
			texts = append(texts, m.Text)
		}
	}
	return strings.Join(texts, "\n")
}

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

// conversation collects the messages of a request, a response or a log.
type conversation []Message

// add appends m with the text under holder[key]. An empty text adds nothing, but for a call or a result.
func (c *conversation) add(m Message, holder object, key string) {
	switch v := holder[key].(type) {
	case nil:
	case string:
		m.Text = v
		m.rewrite = func(text string) { holder[key] = text }
	default:
		m.Text = string(value.JSON(v))
		m.rewrite = func(text string) { holder[key] = Message{Text: text}.Content() }
	}
	if m.Role == Result {
		m.Tool = c.toolOf(m.ID, m.Tool)
	}
	if m.Text != "" || m.Role == Call || m.Role == Result {
		*c = append(*c, m)
	}
}

// addContent is add for a field that holds either a text or a list of typed parts.
func (c *conversation) addContent(m Message, holder object, key string) {
	parts, ok := holder[key].([]any)
	if !ok || m.Role == Result && !areParts(parts) {
		c.add(m, holder, key)
		return
	}
	for _, part := range objects(parts) {
		c.addPart(m, part)
	}
}

func (c *conversation) addPart(m Message, part object) {
	switch text(part["type"]) {
	case "text", "input_text", "output_text":
		c.add(m, part, "text")
	case "refusal":
		c.add(m, part, "refusal")
	case "thinking", "redacted_thinking", "reasoning":
	default:
		c.addOther(part)
	}
}

func (c *conversation) addOther(part object) {
	digest := sha256.Sum256(value.JSON(without(part, "id", "status", "cache_control")))
	*c = append(*c, Message{Role: Other, Text: fmt.Sprintf("%s %x", text(part["type"]), digest[:6])})
}

// toolOf names the tool of the latest call with this id.
func (c *conversation) toolOf(id, fallback string) string {
	for _, m := range slices.Backward(*c) {
		if m.Role == Call && m.ID == id {
			return m.Tool
		}
	}
	return fallback
}

// areParts tells a list of content parts from a tool's own list of records.
func areParts(list []any) bool {
	for _, item := range list {
		kind := text(child(item)["type"])
		if !strings.HasSuffix(kind, "text") && !strings.Contains(kind, "image") && kind != "document" && kind != "input_file" {
			return false
		}
	}
	return len(list) > 0
}

func roleOf(message object) Role {
	switch message["role"] {
	case "system", "developer":
		return System
	case "assistant":
		return Assistant
	case "tool", "function":
		return Result
	default:
		return User
	}
}
