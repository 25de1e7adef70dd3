package spans

import (
	"cmp"
	"slices"
	"strings"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/internal/value"
)

// Problem says why a trace cannot be judged.
type Problem struct {
	Cause string // the same for all traces that one remedy would cure
	Fix   string
}

var roles = map[string]chat.Role{
	"system": chat.System, "developer": chat.System,
	"user": chat.User, "human": chat.User,
	"assistant": chat.Assistant, "ai": chat.Assistant, "model": chat.Assistant, "agent": chat.Assistant,
	"tool": chat.Result, "function": chat.Result, "tool_response": chat.Result, "tool-response": chat.Result,
	"tool-call": chat.Assistant,
}

// A messageList collects the messages of one side of a model call.
type messageList struct {
	call *modelCall
	// isOutput says that the model wrote them all, whatever role they give.
	isOutput bool
	messages []chat.Message
}

// addText adds a message's text. m gives the tool and the call's id, in case the role is a tool's.
func (l *messageList) addText(role string, m chat.Message) {
	m.Role = roles[strings.ToLower(role)]
	switch {
	case l.isOutput:
		m.Role = chat.Assistant
	case m.Role == "" && m.Text != "":
		// The assistant under another name would pass for a source of ids.
		fill(&l.call.problem, &Problem{Cause: "a message has the unknown role " + value.Short(role)})
	}
	switch {
	case m.Role == chat.Result:
		l.messages = append(l.messages, m)
	case m.Text != "":
		l.messages = append(l.messages, chat.Message{Role: m.Role, Text: m.Text})
	}
}

func (l *messageList) addCall(id, tool, arguments string) {
	if tool == "" {
		fill(&l.call.problem, &Problem{Cause: "a tool call has no name"})
	}
	l.messages = append(l.messages, chat.Message{Role: chat.Call, ID: id, Tool: tool, Text: arguments})
}

// addMessage adds a message that is an object: one with GenAI's parts, or one in a provider's own shape, which older
// instrumentations pass through.
func (l *messageList) addMessage(role string, message object) {
	role = cmp.Or(fieldText(message, "role"), role)
	if role == "" { // The Responses API lists calls and their results beside the messages.
		l.addPart(role, message)
		return
	}
	m := chat.Message{ID: fieldText(message, "tool_call_id", "id"), Tool: fieldText(message, "name")}
	for _, part := range value.AsList(message["parts"]) {
		l.addPart(role, value.AsObject(part))
	}
	if message["content"] != nil {
		m.Text = fieldText(message, "content")
		l.addContent(role, m)
	}
	calls := message["tool_calls"]
	if text, isText := calls.(string); isText {
		calls = parsed(text)
	}
	for _, item := range value.AsList(calls) {
		call, function := value.AsObject(item), value.AsObject(item)
		if call["function"] != nil {
			function = value.AsObject(call["function"])
		}
		l.addCall(fieldText(call, "id"), fieldText(function, "name"), fieldText(function, "arguments", "args"))
	}
}

// addContent is [messageList.addText] for a text that may spell a list of parts.
func (l *messageList) addContent(role string, m chat.Message) {
	var parts []any
	if strings.HasPrefix(m.Text, "[") {
		parts = value.AsList(parsed(m.Text))
	}
	if !slices.ContainsFunc(parts, isPart) {
		l.addText(role, m)
		return
	}
	if roles[strings.ToLower(role)] == chat.Result && value.AsObject(parts[0])["toolResult"] == nil {
		m.Text = resultText(parts)
		l.addText(role, m)
		return
	}
	for _, part := range parts {
		l.addPart(role, value.AsObject(part))
	}
}

// isPart tells a part of a message from an item of data that the message holds as JSON.
func isPart(v any) bool {
	part := value.AsObject(v)
	isBlock := part["text"] != nil || part["toolUse"] != nil || part["toolResult"] != nil
	return partTypes[fieldText(part, "type")] != "" || isBlock && len(part) == 1
}

// partTypes gives what each type of part is read as. Any other is left out, as reasoning is, unless the user sent it.
var partTypes = map[string]chat.Role{
	"text": chat.User, "input_text": chat.User, "output_text": chat.User, "refusal": chat.User,

	"tool_call": chat.Call, "tool_use": chat.Call, "function_call": chat.Call,

	"tool_call_response": chat.Result, "tool_result": chat.Result, "function_call_output": chat.Result,

	// These are the steps of a tool that the provider runs itself.
	"server_tool_call": chat.Call, "server_tool_use": chat.Call, "mcp_tool_use": chat.Call,
	"server_tool_call_response": chat.Result, "mcp_tool_result": chat.Result,
}

func (l *messageList) addPart(role string, part object) {
	kind := fieldText(part, "type")
	as := partTypes[kind]
	switch {
	case strings.HasPrefix(kind, "server_tool_call"):
		part = withServerDetails(part, value.AsObject(part[kind]))
	case part["toolUse"] != nil:
		as, part = chat.Call, value.AsObject(part["toolUse"])
	case part["toolResult"] != nil:
		as, part = chat.Result, value.AsObject(part["toolResult"])
	case part["type"] == nil && part["text"] != nil:
		as = chat.User
	case as == "":
		l.addUnknownPart(role, kind)
	}
	id := fieldText(part, "call_id", "tool_use_id", "toolUseId", "id")
	switch as {
	case chat.Call:
		l.addCall(id, fieldText(part, "name"), fieldText(part, "arguments", "input", "args"))
	case chat.Result:
		result := resultText(value.FirstField(part, "response", "result", "output", "content"))
		failed := part["is_error"] == true || part["status"] == "error" || !value.Blank(part["error"])
		l.messages = append(l.messages, chat.Message{
			Role: chat.Result, ID: id, Tool: fieldText(part, "name"), Text: result, Failed: failed,
		})
	case chat.User:
		if value.FirstField(part, "content", "text", "refusal") == nil {
			fill(&l.call.problem, l.call.noContent())
		}
		// OpenLLMetry also prints a provider's own block for a call as a text, beside the call.
		text := fieldText(part, "content", "text", "refusal")
		if !strings.Contains(text, `"tool_use"`) || value.AsObject(parsed(text))["type"] != "tool_use" {
			l.addText(role, chat.Message{Text: text})
		}
	}
}

// addUnknownPart notes a part that may show the model what Baton cannot read: a picture, a file or stored messages.
func (l *messageList) addUnknownPart(role, kind string) {
	switch {
	case l.isOutput:
	case chat.LacksHistory(append(slices.Clip(l.messages), chat.Message{Role: chat.Other, Text: kind})):
		l.call.storedHistory = true
	case roles[strings.ToLower(role)] == chat.User:
		l.messages = append(l.messages, chat.Attachment)
	}
}

// withServerDetails returns a part of GenAI's for a provider's own tool as an ordinary call or result. The fields of
// its details are each provider's own, so all of them are the arguments or the result unless one is named so.
func withServerDetails(part, details object) object {
	content := value.FirstField(details, "arguments", "input", "output", "result", "response", "content")
	if content == nil {
		content = details
	}
	return object{
		"id": part["id"], "name": part["name"], "arguments": content, "response": content,
		"error": details["error"], "is_error": details["is_error"] == true || details["status"] == "failed",
	}
}

// resultText returns a tool's result, less the list of text parts that some formats put around it.
func resultText(result any) string {
	var texts []string
	for _, item := range value.AsList(result) {
		if part := value.AsObject(item); isPart(part) || len(part) == 1 && part["json"] != nil {
			texts = append(texts, fieldText(part, "text", "content", "json"))
		}
	}
	switch {
	case result == nil:
		return ""
	case texts == nil || len(texts) < len(value.AsList(result)):
		return value.Text(result)
	}
	return strings.Join(texts, "\n")
}

// isRedacted reports whether a text is what an instrumentation puts in the place of content.
func isRedacted(text string) bool {
	const longestMark = len(`"__REDACTED__"`)
	return len(text) <= longestMark && strings.EqualFold(strings.Trim(text, `_[]<>"*`), "redacted")
}

// checkContent finds a model call whose messages were not captured.
func (c *modelCall) checkContent() *Problem {
	isHidden := func(m chat.Message) bool { return isRedacted(m.Text) }
	isWords := func(m chat.Message) bool { return m.Role != chat.Call && m.Text != "" }
	if !slices.ContainsFunc(c.input, isWords) || c.output == nil ||
		slices.ContainsFunc(c.input, isHidden) || slices.ContainsFunc(c.output, isHidden) {
		return c.noContent()
	}
	for _, m := range c.output {
		if m.Role == chat.Call && strings.HasPrefix(m.Text, "{") && !strings.HasSuffix(strings.TrimSpace(m.Text), "}") {
			return cutShort
		}
	}
	return nil
}

func (c *modelCall) noContent() *Problem {
	return &Problem{Cause: "the messages of a model call are absent, empty or redacted", Fix: c.setting}
}

var cutShort = &Problem{
	Cause: "the messages of a model call are not whole JSON",
	Fix:   "unset OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT and OTEL_SPAN_ATTRIBUTE_VALUE_LENGTH_LIMIT, which cut them",
}

// set gives the call its input or its output, unless it has that already. An empty output stays apart from none.
func (l *messageList) set() {
	side := &l.call.input
	if l.isOutput {
		side = &l.call.output
	}
	if *side == nil {
		*side = append([]chat.Message{}, l.messages...)
	}
}

// sides returns an empty list for the call's input, and one for its output.
func (c *modelCall) sides() (input, output *messageList) {
	return &messageList{call: c}, &messageList{call: c, isOutput: true}
}
