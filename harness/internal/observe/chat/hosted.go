package chat

import (
	"slices"
	"strings"

	"example.com/baton/internal/value"
)

// CodeInterpreter is the tool with which OpenAI runs a model's code in a sandbox.
const CodeInterpreter = "code_interpreter"

// Attachment stands for a picture or a file of which Baton has no more than that it was shown.
var Attachment = Message{Role: Other, Text: "file"}

// WithHostedCalls returns messages in which each step of a provider's own tool stands as the call or the result
// that it is.
func WithHostedCalls(messages []Message) []Message {
	if !slices.ContainsFunc(messages, func(m Message) bool { return m.hosted != nil }) {
		return messages
	}
	var all []Message
	for _, m := range messages {
		if all = append(all, m.hosted...); m.hosted == nil {
			all = append(all, m)
		}
	}
	return all
}

// hostedStep returns the call, the result or both that a part stands for, if it is about a tool that the provider
// runs itself: OpenAI's mcp_call and searches, or Anthropic's mcp_tool_use and server_tool_use with their results.
func hostedStep(kind string, part object) []Message {
	call := Message{Role: Call, ID: value.AsString(part["id"]), Tool: value.AsString(part["name"])}
	switch {
	case kind == "mcp_call":
		call.Text = value.AsString(part["arguments"])
		result := Message{Role: Result, ID: call.ID, Tool: call.Tool, Text: value.AsString(part["output"])}
		if result.Failed = hasError(part) || part["status"] == "failed"; hasError(part) {
			result.Text = value.Text(part["error"])
		}
		if part["output"] == nil && !result.Failed {
			return []Message{call}
		}
		return []Message{call, result}
	case kind == "file_search_call" || kind == "web_search_call" || kind == CodeInterpreter+"_call":
		call.Tool = strings.TrimSuffix(kind, "_call")
		call.Text = value.Text(settingsOf(part, "type", "id", "status", "container_id", "results", "outputs"))
		found := value.FirstField(part, "results", "outputs")
		if found == nil { // OpenAI shows the model what was found, and the app only if it asks.
			found = unseenFindings()
		}
		return []Message{call, {Role: Result, ID: call.ID, Tool: call.Tool, Text: value.Text(found)}}
	case kind == "mcp_tool_use" || kind == "server_tool_use":
		call.Text = value.Text(part["input"])
		return []Message{call}
	case strings.HasSuffix(kind, "_tool_result"):
		content := part["content"]
		isError := strings.HasSuffix(value.AsString(value.AsObject(content)["type"]), "_error")
		if pages := value.AsList(content); pages != nil && value.Named(pages, "encrypted_content") != nil {
			content = slices.Concat(pages, unseenFindings())
		}
		return []Message{{
			Role: Result, ID: value.AsString(part["tool_use_id"]), Text: value.Text(content),
			Failed: isError || part["is_error"] == true,
		}}
	}
	return nil
}

// groundingOf returns the search that Gemini made for an answer, if it made one.
func groundingOf(candidate object) []Message {
	if value.Blank(value.FirstField(candidate, "groundingMetadata", "urlContextMetadata")) {
		return nil
	}
	call := Message{Role: Call, Tool: "web_search"}
	result := Message{Role: Result, Tool: call.Tool, Text: value.Text(unseenFindings())}
	return []Message{{Role: Other, Text: "grounding", hosted: []Message{call, result}}}
}

// unseenFindings stands in a result for what a provider's tool has shown only to the model.
func unseenFindings() []any { return Transcript([]Message{Attachment}) }
