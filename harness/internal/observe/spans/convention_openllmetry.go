package spans

import (
	"cmp"

	"go.opentelemetry.io/collector/pdata/ptrace"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/internal/value"
)

var openLLMetryKinds = map[string]kind{"agent": agentSpan, "tool": toolSpan}

// readOpenLLMetry reads what Traceloop's OpenLLMetry adds to the GenAI convention, and the flattened messages of its
// older releases.
func readOpenLLMetry(raw ptrace.Span, s *Span) {
	attributes := raw.Attributes()
	if textOf(attributes, "gen_ai.operation.name") == "handoff" {
		s.handsOver = true
	}
	request := textOf(attributes, "llm.request.type")
	hasAnswer := has(attributes, "gen_ai.completion.0.role") || has(attributes, "gen_ai.completion.0.content")
	s.setKind(openLLMetryKinds[textOf(attributes, "traceloop.span.kind")])
	if request == "chat" || request == "completion" || hasAnswer {
		s.setKind(modelSpan)
	}
	if s.kind != modelSpan {
		s.label = cmp.Or(textOf(attributes, "traceloop.entity.name"), s.label)
	}
	switch s.kind {
	case toolSpan:
		fill(&s.tool.callID, textOf(attributes, "traceloop.association.properties.lc_tool_call_id"))
		fill(&s.tool.arguments, textOf(attributes, "traceloop.entity.input"))
		fill(&s.tool.result, textOf(attributes, "traceloop.entity.output"))
		unwrapOpenLLMetryTool(&s.tool)
	case modelSpan:
		if s.model.setting == "" { // The span's kind was not known to the GenAI convention.
			readGenAIModel(raw, &s.model)
		}
		for _, function := range flatUnder(attributes, "llm.request.functions.").items("") {
			s.model.offer(value.Text(object{
				"name": function["name"], "description": function["description"],
				"parameters": parsed(function["parameters"]),
			}))
		}
		input, output := s.model.sides()
		addOpenLLMetryMessages(input, flatUnder(attributes, "gen_ai.prompt."))
		addOpenLLMetryMessages(output, flatUnder(attributes, "gen_ai.completion."))
	}
}

// unwrapOpenLLMetryTool takes a tool's arguments and its result out of the objects that describe the run.
func unwrapOpenLLMetryTool(tool *toolRun) {
	switch run := value.AsObject(parsed(tool.arguments)); {
	case run["input_str"] != nil:
		tool.arguments = fieldText(run, "inputs", "input_str")
	case len(run) == 2 && run["args"] != nil && run["kwargs"] != nil:
		tool.arguments = fieldText(run, "kwargs")
	}
	if run := value.AsObject(parsed(tool.result)); len(run) == 2 && run["output"] != nil && run["kwargs"] != nil {
		tool.result = fieldText(run, "output")
	}
}

func addOpenLLMetryMessages(list *messageList, attributes flat) {
	messages := attributes.items("")
	for _, message := range messages {
		list.addContent(message["role"], chat.Message{Text: message["content"], ID: message["tool_call_id"]})
		for _, call := range message.items("tool_calls.") {
			name := cmp.Or(call["name"], call["function.name"])
			list.addCall(call["id"], name, cmp.Or(call["arguments"], call["function.arguments"]))
		}
		if name := message["function_call.name"]; name != "" {
			list.addCall("", name, message["function_call.arguments"])
		}
	}
	if list.messages != nil {
		list.set()
	}
}
