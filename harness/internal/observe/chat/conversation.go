package chat

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"example.com/baton/internal/value"
)

// conversation collects the messages of a request, a response or a log, and pairs each result with its call.
type conversation struct {
	messages []Message
	// rewrites holds the functions that each put a new text in the place of one message.
	rewrites []func(text string)
	// open lists the calls that have no result yet.
	open []Message
	// flaw describes the first call or result that does not pair up.
	flaw string
}

// add appends m with the text under holder[key]. An empty text adds nothing, except for a call or a result.
func (c *conversation) add(m Message, holder object, key string) {
	switch v := holder[key].(type) {
	case nil:
	case string:
		m.Text = v
		c.rewrites = append(c.rewrites, func(text string) { holder[key] = text })
		m.place = len(c.rewrites)
	default:
		m.Text = string(value.JSON(v))
		c.rewrites = append(c.rewrites, func(text string) { holder[key] = Message{Text: text}.Content() })
		m.place = len(c.rewrites)
	}
	if m.Role == Call {
		c.open = append(c.open, m)
	}
	if m.Text != "" || m.Role == Call || m.Role == Result {
		c.messages = append(c.messages, m)
	}
}

// resultOf closes the oldest open call that a result answers, and returns the message under which that result's
// content is to be added. A result names its call by id, or if it has none, by the tool.
func (c *conversation) resultOf(id, tool string) Message {
	result := Message{Role: Result, ID: id, Tool: tool}
	i := slices.IndexFunc(c.open, func(call Message) bool {
		return id != "" && call.ID == id || id == "" && (tool == "" || call.Tool == tool)
	})
	if i >= 0 {
		result.ID, result.Tool = c.open[i].ID, c.open[i].Tool
		c.open = slices.Delete(c.open, i, i+1)
		return result
	}
	for _, earlier := range slices.Backward(c.messages) {
		if earlier.Role == Call && earlier.ID == id {
			result.Tool = earlier.Tool
			c.flaw = cmp.Or(c.flaw, "a second result for one call to "+result.Tool)
			return result
		}
	}
	c.flaw = cmp.Or(c.flaw, "a tool result with no call before it")
	return result
}

// requireResults notes a call that has no result at a point where the format wants them all.
func (c *conversation) requireResults() {
	if len(c.open) > 0 {
		c.flaw = cmp.Or(c.flaw, "a call to "+c.open[0].Tool+" that no result follows")
	}
}

// addContent is add for a field that holds either a text or a list of typed parts, as in OpenAI's and Anthropic's
// formats.
func (c *conversation) addContent(m Message, holder object, key string) {
	parts, isList := holder[key].([]any)
	if !isList || m.Role == Result && !areTypedParts(parts) {
		c.add(m, holder, key)
		return
	}
	for _, part := range value.Objects(parts) {
		c.addTypedPart(m, part)
	}
}

func (c *conversation) addTypedPart(m Message, part object) {
	switch kind := value.AsString(part["type"]); {
	case kind == "text" || kind == "input_text" || kind == "output_text":
		c.add(m, part, "text")
	case kind == "refusal":
		c.add(m, part, "refusal")
	case !isTypedReasoning(part):
		c.addOther(kind, part)
	}
}

// addOther adds a part that is no text, as its kind and a digest of its content.
func (c *conversation) addOther(kind string, part object) {
	c.messages = append(c.messages, Message{Role: Other, Text: digestOf(kind, part), hosted: hostedStep(kind, part)})
}

func digestOf(kind string, part object) string {
	digest := sha256.Sum256(value.JSON(without(part, "id", "status", "cache_control")))
	return fmt.Sprintf("%s %x", kind, digest[:6])
}

func isTypedReasoning(part object) bool {
	kind := value.AsString(part["type"])
	return kind == "thinking" || kind == "redacted_thinking" || kind == "reasoning"
}

// areTypedParts tells a list of content parts from a tool's own list of records.
func areTypedParts(list []any) bool {
	for _, item := range list {
		kind := value.AsString(value.AsObject(item)["type"])
		isFile := strings.Contains(kind, "image") || kind == "document" || kind == "input_file"
		if !isFile && !strings.HasSuffix(kind, "text") {
			return false
		}
	}
	return len(list) > 0
}

func roleOf(message object) Role {
	switch value.AsString(message["role"]) {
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
