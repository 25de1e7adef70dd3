package spans

import (
	"cmp"
	"slices"
	"strings"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/internal/value"
)

var genAIOperations = map[string]kind{
	"invoke_agent": agentSpan, "execute_tool": toolSpan,
	"chat": modelSpan, "generate_content": modelSpan, "text_completion": modelSpan,
	"chat.completions": modelSpan, "chat.streaming_completions": modelSpan, // as Semantic Kernel names them
}

// readGenAI reads OpenTelemetry's own GenAI convention, which holds each side of a call as one list of messages.
func readGenAI(raw ptrace.Span, s *Span) {
	attributes := raw.Attributes()
	operation := textOf(attributes, "gen_ai.operation.name")
	s.setKind(genAIOperations[operation])
	if operation == "" && has(attributes, "gen_ai.output.messages") {
		s.setKind(modelSpan)
	}
	fill(&s.agent, textOf(attributes, "gen_ai.agent.name"))
	if name, isNamed := strings.CutPrefix(s.label, operation+" "); isNamed {
		s.label = name
	}
	s.failed = s.failed || has(attributes, "error.type")
	switch s.kind {
	case toolSpan:
		fill(&s.tool.name, textOf(attributes, "gen_ai.tool.name"))
		fill(&s.tool.callID, textOf(attributes, "gen_ai.tool.call.id"))
		fill(&s.tool.arguments, textOf(attributes, "gen_ai.tool.call.arguments", "tool_arguments"))
		fill(&s.tool.result, textOf(attributes, "gen_ai.tool.call.result", "tool_response"))
		s.failed = s.failed || textOf(attributes, "gen_ai.tool.status") == "error"
	case modelSpan:
		readGenAIModel(raw, &s.model)
	}
}

func readGenAIModel(raw ptrace.Span, call *modelCall) {
	attributes := raw.Attributes()
	fill(&call.setting, "set OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=SPAN_ONLY with "+
		"OTEL_SEMCONV_STABILITY_OPT_IN=gen_ai_latest_experimental; in Pydantic AI, include_content=True; "+
		"in OpenLLMetry, TRACELOOP_TRACE_CONTENT=true")
	fill(&call.name, textOf(attributes, "gen_ai.request.model", "gen_ai.response.model"))
	fill(&call.inputTokens, countOf(attributes, "gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens"))
	fill(&call.outputTokens, countOf(attributes, "gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens"))
	if call.tools == nil {
		call.offer(textOf(attributes, "gen_ai.tool.definitions"))
	}

	call.storedHistory = call.storedHistory || has(attributes, "gen_ai.request.previous_response.id")

	// The same attributes may stand on the span's events, each on another.
	holders := []pcommon.Map{attributes}
	for _, event := range raw.Events().All() {
		holders = append(holders, event.Attributes())
	}
	find := func(key string) (text string) {
		for _, holder := range holders {
			text = cmp.Or(text, textOf(holder, key))
		}
		return text
	}
	input, output := call.sides()
	if prompt := find("gen_ai.system_instructions"); prompt != "" {
		input.addContent("system", chat.Message{Text: prompt})
	}
	addGenAIMessages(input, find("gen_ai.input.messages"))
	addGenAIMessages(output, find("gen_ai.output.messages"))
}

func addGenAIMessages(list *messageList, text string) {
	if text == "" || isRedacted(text) {
		return
	}
	messages, isList := parsed(text).([]any)
	if !isList {
		fill(&list.call.problem, cutShort)
	}
	for _, message := range messages {
		list.addMessage("", value.AsObject(message))
	}
	// An instrumentation may give the prompt twice: on its own, and as the first message.
	list.messages = slices.CompactFunc(list.messages, func(a, b chat.Message) bool {
		return a.Role == chat.System && b.Role == chat.System && a.Text == b.Text
	})
	if len(messages) > 0 {
		list.set()
	}
}
