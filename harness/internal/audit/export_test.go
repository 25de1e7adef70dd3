package audit_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/internal/value"
)

type object = map[string]any

// An export builds the spans of one trace, as an instrumentation would.
type export struct {
	traceID    int
	convention convention
	spans      []object
	clock      int
}

// A convention spells the attributes of each kind of span.
type convention struct {
	agent func(name string) object
	tool  func(name, arguments, result string) object
	model func(input, output []chat.Message) (attributes object, events []any)
}

func attributesOf(fields object) (list []any) {
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		list = append(list, object{"key": key, "value": object{"stringValue": value.Text(fields[key])}})
	}
	return list
}

// span adds a span that lasts while inside runs, which may be nil. As in a real export, children come first.
func (x *export) span(parent, name string, attributes object, inside func(id string)) object {
	x.clock++
	id := fmt.Sprintf("%016x", x.clock)
	s := object{
		"traceId": fmt.Sprintf("%032x", x.traceID), "spanId": id, "parentSpanId": parent, "name": name,
		"startTimeUnixNano": fmt.Sprint(x.clock * 1e9), "attributes": attributesOf(attributes),
	}
	if inside != nil {
		inside(id)
	}
	x.clock++
	s["endTimeUnixNano"] = fmt.Sprint(x.clock * 1e9)
	x.spans = append(x.spans, s)
	return s
}

// A desk is one agent at work, with its history.
type desk struct {
	*export
	id      string
	history []chat.Message
}

func (x *export) agent(parent, name string, history []chat.Message, work func(*desk)) {
	prompt := chat.Message{Role: chat.System, Text: "You work at the " + name + " desk."}
	x.span(parent, name, x.convention.agent(name), func(id string) {
		work(&desk{x, id, append([]chat.Message{prompt}, history...)})
	})
}

func (d *desk) model(output ...chat.Message) {
	attributes, events := d.convention.model(d.history, output)
	d.span(d.id, "model", attributes, nil)["events"] = events
	d.history = append(d.history, output...)
}

func (d *desk) say(text string) { d.model(chat.Message{Role: chat.Assistant, Text: text}) }

func (d *desk) hear(text string) { d.history = append(d.history, user(text)...) }

// call has the model call a tool, and returns the tool's span.
func (d *desk) call(tool, arguments, result string) object {
	return d.callAround(tool, arguments, result, nil)
}

func (d *desk) callAround(tool, arguments, result string, inside func(id string)) object {
	id := fmt.Sprint("call_", d.clock)
	d.model(chat.Message{Role: chat.Call, ID: id, Tool: tool, Text: arguments})
	d.history = append(d.history, chat.Message{Role: chat.Result, ID: id, Text: result})
	return d.span(d.id, tool, d.convention.tool(tool, arguments, result), inside)
}

func user(text string) []chat.Message { return []chat.Message{{Role: chat.User, Text: text}} }

func document(spans ...object) string {
	return string(value.JSON(object{"resourceSpans": []any{object{"scopeSpans": []any{object{"spans": spans}}}}}))
}

// lines writes spans in batches of three.
func lines(spans []object) string {
	var text strings.Builder
	for batch := range slices.Chunk(spans, 3) {
		text.WriteString(document(batch...) + "\n")
	}
	return text.String()
}

func roleOf(m chat.Message) string {
	switch m.Role {
	case chat.Call:
		return "assistant"
	case chat.Result:
		return "tool"
	}
	return string(m.Role)
}

// flatten spells messages as attributes. keys names the role, the text, a result's id, and a call's id, name and
// arguments.
func flatten(into object, prefix string, messages []chat.Message, keys string) {
	key := strings.Fields(keys)
	for i, m := range messages {
		set := func(k int, v string) { into[fmt.Sprint(prefix, i, ".", key[k])] = v }
		set(0, roleOf(m))
		if m.Role == chat.Call {
			set(3, m.ID)
			set(4, m.Tool)
			set(5, m.Text)
		} else {
			set(1, m.Text)
			set(2, m.ID)
		}
	}
}

func withParts(messages []chat.Message) (list []any) {
	for _, m := range messages {
		part := object{"type": "text", "content": m.Text}
		switch m.Role {
		case chat.Call:
			part = object{"type": "tool_call", "id": m.ID, "name": m.Tool, "arguments": m.Content()}
		case chat.Result:
			part = object{"type": "tool_call_response", "id": m.ID, "response": m.Text}
		}
		list = append(list, object{"role": roleOf(m), "parts": []any{part}})
	}
	return list
}

// asBlocks spells a message as Bedrock does, which is how Strands fills its events.
func asBlocks(m chat.Message) []any {
	switch m.Role {
	case chat.Call:
		return []any{object{"toolUse": object{"toolUseId": m.ID, "name": m.Tool, "input": m.Content()}}}
	case chat.Result:
		return []any{object{"toolResult": object{"toolUseId": m.ID, "content": []any{object{"text": m.Text}}}}}
	}
	return []any{object{"text": m.Text}}
}

func event(name string, attributes object) any {
	return object{"name": name, "attributes": attributesOf(attributes)}
}

func genAI(model func(input, output []chat.Message) (object, []any)) convention {
	return convention{
		agent: func(name string) object {
			return object{"gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": name}
		},
		tool: func(name, _, _ string) object {
			return object{"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": name}
		},
		model: model,
	}
}

var conventions = map[string]convention{
	"GenAI": genAI(func(input, output []chat.Message) (object, []any) {
		return object{
			"gen_ai.operation.name": "chat",
			"gen_ai.input.messages": withParts(input), "gen_ai.output.messages": withParts(output),
		}, nil
	}),
	"GenAI in one event": genAI(func(input, output []chat.Message) (object, []any) {
		details := object{"gen_ai.input.messages": withParts(input), "gen_ai.output.messages": withParts(output)}
		return object{"gen_ai.operation.name": "chat"},
			[]any{event("gen_ai.client.inference.operation.details", details)}
	}),
	"GenAI with an event for each message": genAI(func(input, output []chat.Message) (_ object, events []any) {
		for _, m := range input {
			events = append(events, event("gen_ai."+roleOf(m)+".message", object{"content": asBlocks(m)}))
		}
		for _, m := range output {
			events = append(events, event("gen_ai.choice", object{"message": asBlocks(m)}))
		}
		return object{"gen_ai.operation.name": "chat"}, events
	}),
	"OpenInference": {
		agent: func(name string) object { return object{"openinference.span.kind": "AGENT", "agent.name": name} },
		tool: func(name, arguments, result string) object {
			return object{
				"openinference.span.kind": "TOOL", "tool.name": name, "input.value": arguments, "output.value": result,
			}
		},
		model: func(input, output []chat.Message) (object, []any) {
			const call = " message.tool_calls.0.tool_call."
			const keys = "message.role message.content message.tool_call_id" +
				call + "id" + call + "function.name" + call + "function.arguments"
			attributes := object{"openinference.span.kind": "LLM"}
			flatten(attributes, "llm.input_messages.", input, keys)
			flatten(attributes, "llm.output_messages.", output, keys)
			return attributes, nil
		},
	},
	"OpenLLMetry under LangGraph": {
		agent: func(name string) object {
			return object{
				"traceloop.span.kind": "task", "traceloop.entity.name": name,
				"traceloop.association.properties.langgraph_node": name,
			}
		},
		tool: func(name, arguments, result string) object {
			message := object{"type": "tool", "tool_call_id": "", "content": result}
			return object{
				"traceloop.span.kind": "tool", "traceloop.entity.name": name,
				"traceloop.entity.input":  object{"input_str": arguments},
				"traceloop.entity.output": object{"output": object{"kwargs": message}, "kwargs": object{}},
			}
		},
		model: func(input, output []chat.Message) (object, []any) {
			const keys = "role content tool_call_id tool_calls.0.id tool_calls.0.name tool_calls.0.arguments"
			attributes := object{"llm.request.type": "chat"}
			flatten(attributes, "gen_ai.prompt.", input, keys)
			flatten(attributes, "gen_ai.completion.", output, keys)
			return attributes, nil
		},
	},
}
