package spans

import (
	"cmp"
	"strings"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/internal/value"
)

var aiSDKOperation = value.Pattern(`^ai\.(?:generate|stream)(?:Text|Object)(\.do\w+)?$`)

// readAISDK reads the ai.* spans of Vercel's AI SDK. One call of generateText or the like is an agent's work, which
// its functionId names, and each step within it is a model call.
func readAISDK(raw ptrace.Span, s *Span) {
	attributes := raw.Attributes()
	operation := textOf(attributes, "ai.operationId")
	if operation == "ai.toolCall" {
		s.setKind(toolSpan)
		fill(&s.tool.name, textOf(attributes, "ai.toolCall.name"))
		fill(&s.tool.callID, textOf(attributes, "ai.toolCall.id"))
		fill(&s.tool.arguments, textOf(attributes, "ai.toolCall.args"))
		fill(&s.tool.result, textOf(attributes, "ai.toolCall.result"))
		return
	}
	switch parts := aiSDKOperation().FindStringSubmatch(operation); {
	case parts == nil:
	case parts[1] == "":
		s.setKind(agentSpan)
		s.label = textOf(attributes, "ai.telemetry.functionId")
	default:
		s.setKind(modelSpan)
		readAISDKModel(attributes, &s.model)
	}
}

func readAISDKModel(attributes pcommon.Map, call *modelCall) {
	call.setting = "leave recordInputs and recordOutputs on in the AI SDK's telemetry settings"
	fill(&call.name, textOf(attributes, "ai.model.id"))
	fill(&call.inputTokens, countOf(attributes, "ai.usage.inputTokens", "ai.usage.promptTokens"))
	fill(&call.outputTokens, countOf(attributes, "ai.usage.outputTokens", "ai.usage.completionTokens"))
	if call.tools == nil {
		for _, tool := range value.AsList(parsed(textOf(attributes, "ai.prompt.tools"))) {
			call.offer(value.Text(tool))
		}
	}

	input, output := call.sides()
	for _, message := range call.listIn(textOf(attributes, "ai.prompt.messages")) {
		role := fieldText(message, "role")
		if text, isText := message["content"].(string); isText {
			input.addText(role, chat.Message{Text: text})
		}
		for _, part := range value.Objects(message["content"]) {
			AdaptAISDKPart(part)
			input.addPart(role, part)
		}
	}
	input.set()

	output.addText("", chat.Message{Text: textOf(attributes, "ai.response.text", "ai.response.object")})
	for _, made := range call.listIn(textOf(attributes, "ai.response.toolCalls")) {
		output.addCall(fieldText(made, "toolCallId"), fieldText(made, "toolName"), fieldText(made, "input", "args"))
	}
	if output.messages != nil || has(attributes, "ai.response.text") {
		output.set()
	}
}

// listIn returns the objects of the JSON list in an attribute, and notes a problem if that is not whole.
func (c *modelCall) listIn(text string) []object {
	list := parsed(text)
	if list == nil && strings.HasPrefix(text, "[") {
		c.problem = cmp.Or(c.problem, cutShort)
	}
	return value.Objects(list)
}

// AdaptAISDKPart turns a part of one of the AI SDK's messages into Anthropic's block for the same, in place.
func AdaptAISDKPart(part map[string]any) {
	switch part["type"] {
	case "tool-call":
		part["type"], part["id"], part["name"] = "tool_use", part["toolCallId"], part["toolName"]
		part["input"] = value.FirstField(part, "input", "args")
	case "tool-result":
		wrapped := value.AsObject(part["output"])
		part["type"], part["tool_use_id"] = "tool_result", part["toolCallId"]
		part["content"] = value.FirstField(part, "output", "result")
		if wrapped["value"] != nil {
			part["content"] = wrapped["value"]
		}
		kind := wrapped["type"]
		part["is_error"] = kind == "error-text" || kind == "error-json" || kind == "execution-denied" ||
			part["isError"] == true
		delete(part, "output")
	case "tool-error":
		part["type"], part["tool_use_id"] = "tool_result", part["toolCallId"]
		part["content"], part["is_error"] = part["error"], true
	}
}
