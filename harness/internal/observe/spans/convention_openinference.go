package spans

import (
	"cmp"
	"strings"

	"go.opentelemetry.io/collector/pdata/ptrace"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/internal/value"
)

var openInferenceKinds = map[string]kind{
	"AGENT": agentSpan, "LLM": modelSpan, "TOOL": toolSpan, "GUARDRAIL": checkSpan, "EVALUATOR": checkSpan,
}

// readOpenInference reads Arize's OpenInference convention, which flattens each message into attributes.
func readOpenInference(raw ptrace.Span, s *Span) {
	attributes := raw.Attributes()
	named := textOf(attributes, "openinference.span.kind")
	if named == "" && !has(attributes, "llm.output_messages.0.message.role") {
		return
	}
	s.setKind(openInferenceKinds[strings.ToUpper(cmp.Or(named, "LLM"))])
	fill(&s.agent, textOf(attributes, "agent.name"))
	switch s.kind {
	case agentSpan:
		// A span that is only marked as an agent's is often named for a method, as in ToolCallingAgent.run.
		name, _, _ := strings.Cut(raw.Name(), ".")
		s.label = cmp.Or(textOf(attributes, "graph.node.id"), name)
	case toolSpan:
		s.tool = toolRun{
			name: textOf(attributes, "tool.name"), callID: textOf(attributes, "tool.id", "tool_call.id"),
			arguments: textOf(attributes, "input.value"), result: textOf(attributes, "output.value"),
		}
		s.handsOver = s.tool.name == "" && strings.HasPrefix(raw.Name(), "handoff")
	case modelSpan:
		readOpenInferenceModel(raw, &s.model)
	}
}

func readOpenInferenceModel(raw ptrace.Span, call *modelCall) {
	attributes := raw.Attributes()
	call.setting = "unset OPENINFERENCE_HIDE_INPUTS, OPENINFERENCE_HIDE_OUTPUTS and the other OPENINFERENCE_HIDE_ " +
		"settings, and let the framework trace sensitive data"
	call.name = textOf(attributes, "llm.model_name")
	call.inputTokens = countOf(attributes, "llm.token_count.prompt")
	call.outputTokens = countOf(attributes, "llm.token_count.completion")
	for _, tool := range flatUnder(attributes, "llm.tools.").items("") {
		call.offer(tool["tool.json_schema"])
	}
	if settings := textOf(attributes, "llm.invocation_parameters"); storedHistory().MatchString(settings) {
		call.storedHistory = true
	}
	input, output := call.sides()
	addOpenInferenceMessages(input, flatUnder(attributes, "llm.input_messages."))
	addOpenInferenceMessages(output, flatUnder(attributes, "llm.output_messages."))
}

var storedHistory = value.Pattern(`"(?:previous_response_id|previous_message_id|conversation|cached_content)": ?["{]`)

func addOpenInferenceMessages(list *messageList, attributes flat) {
	if attributes == nil {
		return
	}
	for _, message := range attributes.items("") {
		var texts []string
		for _, content := range message.items("message.contents.") {
			switch kind, text := content["message_content.type"], content["message_content.text"]; {
			case text == "" && kind != "text":
				list.addUnknownPart(message["message.role"], kind)
			case text != "" && kind != "reasoning":
				texts = append(texts, text)
			}
		}
		list.addContent(message["message.role"], chat.Message{
			Text: cmp.Or(message["message.content"], strings.Join(texts, "\n")),
			ID:   message["message.tool_call_id"], Tool: message["message.name"],
		})
		for _, call := range message.items("message.tool_calls.") {
			list.addCall(call["tool_call.id"], call["tool_call.function.name"], call["tool_call.function.arguments"])
		}
		if name := message["message.function_call_name"]; name != "" {
			list.addCall("", name, message["message.function_call_arguments_json"])
		}
	}
	list.set()
}
