package spans

import (
	"cmp"
	"strings"

	"go.opentelemetry.io/collector/pdata/ptrace"

	"example.com/baton/internal/value"
)

const choiceEvent = "gen_ai.choice"

// messageEvents gives the role of each event that holds one message.
var messageEvents = map[string]string{
	"gen_ai.system.message": "system", "gen_ai.user.message": "user", "gen_ai.assistant.message": "assistant",
	"gen_ai.tool.message": "tool", choiceEvent: "assistant",
}

func isMessageEvent(event ptrace.SpanEvent) bool { return messageEvents[event.Name()] != "" }

// readGenAIEvents reads the GenAI convention up to its version 1.36, in which each message is an event of the span.
// Before that, all the messages of one side were one event.
func readGenAIEvents(raw ptrace.Span, s *Span) {
	if s.kind != modelSpan {
		return
	}
	input, output := s.model.sides()
	for _, event := range raw.Events().All() {
		switch attributes := event.Attributes(); {
		case isMessageEvent(event):
			// The body of the event is either its attributes, or JSON in one of them.
			body := value.AsObject(parsed(textOf(attributes, "gen_ai.event.content")))
			if body == nil {
				body = object{}
				for key, v := range attributes.All() {
					body[key] = v.AsString()
				}
			}
			addEvent(input, output, event.Name(), body)
		case strings.HasPrefix(event.Name(), "gen_ai.content."):
			whole, answer := s.model.sides()
			addGenAIMessages(whole, textOf(attributes, "gen_ai.prompt"))
			addGenAIMessages(answer, textOf(attributes, "gen_ai.completion"))
		}
	}
	// Pydantic AI once kept these events as JSON in an attribute.
	for _, event := range value.AsList(parsed(textOf(raw.Attributes(), "events"))) {
		addEvent(input, output, fieldText(value.AsObject(event), "event.name"), value.AsObject(event))
	}
	for _, list := range []*messageList{input, output} {
		if list.messages != nil {
			list.set()
		}
	}
}

func addEvent(input, output *messageList, name string, body object) {
	role := messageEvents[name]
	if name != choiceEvent {
		input.addMessage(role, body)
		return
	}
	text := fieldText(body, "message")
	message := value.AsObject(parsed(text))
	if value.FirstField(message, "role", "content", "tool_calls") == nil {
		message = object{"content": cmp.Or(text, fieldText(body, "content")), "tool_calls": body["tool_calls"]}
	}
	output.addMessage(role, message)
}
