package chat

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/baton/internal/value"
)

// Responses is OpenAI's Responses. The history that its server keeps is in openai_memory.go.
var Responses = &Format{
	Name:               "openai-responses",
	Path:               "/responses",
	conversationFields: []string{"instructions", "input"},
	incidentalFields:   slices.Concat(openAIIncidentals, storedHistoryFields),
	codec:              responses{},
	framing:            serverSentEvents,
}

type responses struct{ typedParts }

func (responses) readHistory(request object) *conversation {
	c := new(conversation)
	c.add(Message{Role: System}, request, "instructions")
	if _, isText := request["input"].(string); isText {
		c.add(Message{Role: User}, request, "input")
	}
	for _, item := range value.Objects(request["input"]) {
		call := Message{Role: Call, ID: value.AsString(item["call_id"]), Tool: value.AsString(item["name"])}
		switch kind := value.AsString(item["type"]); kind {
		case "", "message":
			c.addContent(Message{Role: roleOf(item)}, item, "content")
		case "function_call":
			c.add(call, item, "arguments")
		case "custom_tool_call":
			c.add(call, item, "input")
		case "function_call_output", "custom_tool_call_output":
			c.addContent(c.resultOf(call.ID, call.Tool), item, "output")
		case "shell_call", "local_shell_call", "apply_patch_call":
			call.Tool, call.recordedAs = strings.TrimSuffix(kind, "_call"), digestOf(kind, item)
			c.add(call, item, keyOf(item, "action", "operation"))
		case "shell_call_output", "local_shell_call_output", "apply_patch_call_output":
			result := c.resultOf(cmp.Or(call.ID, value.AsString(item["id"])), "")
			result.Failed, result.recordedAs = item["status"] == "failed", digestOf(kind, item)
			c.add(result, item, "output")
		case "reasoning":
		default:
			c.addOther(kind, item)
		}
	}
	return c
}

func (f responses) readResponse(body object) (Response, bool) {
	output, isList := body["output"].([]any)
	usage := value.AsObject(body["usage"])
	return Response{
		ID:           value.AsString(body["id"]),
		Model:        value.AsString(body["model"]),
		Messages:     f.readHistory(object{"input": output}).messages,
		InputTokens:  count(usage["input_tokens"]),
		OutputTokens: count(usage["output_tokens"]),
		CutOff:       value.AsObject(body["incomplete_details"])["reason"] == "max_output_tokens",
	}, isList && body["status"] != "failed"
}

func (responses) compose(r *Response) object {
	output := []any{}
	for i, m := range r.Messages {
		item := object{
			"type": "function_call", "id": "fc_" + m.ID, "call_id": m.ID, "name": m.Tool, "arguments": m.Text,
		}
		if m.Role != Call {
			item = object{
				"type": "message", "id": fmt.Sprintf("msg_%s_%d", r.ID, i), "role": "assistant",
				"content": []any{object{"type": "output_text", "text": m.Text, "annotations": []any{}}},
			}
		}
		output = append(output, with(item, object{"status": "completed"}))
	}
	return object{
		"id": r.ID, "object": "response", "created_at": scriptedTime, "model": r.Model, "status": "completed",
		"output": output, "parallel_tool_calls": true, "tool_choice": "auto", "tools": []any{},
		"usage": object{
			"input_tokens":          r.InputTokens,
			"output_tokens":         r.OutputTokens,
			"total_tokens":          r.InputTokens + r.OutputTokens,
			"input_tokens_details":  object{"cached_tokens": 0, "cache_write_tokens": 0},
			"output_tokens_details": object{"reasoning_tokens": 0},
		},
	}
}

func (f responses) join(events []Event) (object, bool) {
	var items []any
	for _, e := range events {
		if e.decoded["type"] == "response.output_item.done" {
			items = append(items, e.decoded["item"])
		}
		if f.stage(e) != Last {
			continue
		}
		body := value.AsObject(e.decoded["response"])
		if len(value.AsList(body["output"])) == 0 { // Some servers do not repeat the items at the end.
			body = with(body, object{"output": items})
		}
		return body, true
	}
	return nil, false
}

// responseStream builds the events of a response, and numbers them.
type responseStream []Event

// emit adds an event about the place that the fields of at name.
func (s *responseStream) emit(kind string, at, fields object) {
	head := object{"type": "response." + kind, counterField: len(*s)}
	*s = append(*s, jsonEvent(with(with(at, fields), head)))
}

func (responses) split(_ []byte, body object, _ *Request) []Event {
	var stream responseStream
	started := with(body, object{"status": "in_progress", "output": []any{}, "usage": nil})
	stream.emit("created", nil, object{"response": started})
	for i, item := range value.Objects(body["output"]) {
		stream.emitItem(i, item)
	}
	last := "completed"
	if body["status"] == "incomplete" {
		last = "incomplete"
	}
	stream.emit(last, nil, object{"response": body})
	return stream
}

func (s *responseStream) emitItem(index int, item object) {
	at := object{"output_index": index, "item_id": item["id"]}
	start := func(emptied object) {
		s.emit("output_item.added", nil, object{"output_index": index, "item": with(item, emptied)})
	}
	switch value.AsString(item["type"]) {
	case "function_call":
		start(object{"arguments": "", "status": "in_progress"})
		s.emit("function_call_arguments.delta", at, object{"delta": item["arguments"]})
		s.emit("function_call_arguments.done", at, object{"arguments": item["arguments"], "name": item["name"]})
	case "message":
		start(object{"content": []any{}, "status": "in_progress"})
		for n, part := range value.Objects(item["content"]) {
			s.emitPart(with(at, object{"content_index": n}), part)
		}
	default:
		start(nil)
	}
	s.emit("output_item.done", nil, object{"output_index": index, "item": item})
}

func (s *responseStream) emitPart(at, part object) {
	kind, key := "output_text", "text"
	if part["type"] == "refusal" {
		kind, key = "refusal", "refusal"
	}
	s.emit("content_part.added", at, object{"part": with(part, object{key: ""})})
	s.emit(kind+".delta", at, object{"delta": part[key], "logprobs": []any{}})
	s.emit(kind+".done", at, object{key: part[key], "logprobs": []any{}})
	s.emit("content_part.done", at, object{"part": part})
}

func (responses) stage(e Event) Stage {
	if kind := value.AsString(e.decoded["type"]); kind == "response.completed" || kind == "response.incomplete" {
		return Last
	}
	return Midway
}

func (responses) deltas(event object) []delta {
	kind := value.AsString(event["type"])
	if !strings.HasSuffix(kind, ".delta") {
		return nil
	}
	name := fmt.Sprint(kind, count(event["output_index"]), count(event["content_index"]), count(event["summary_index"]))
	return appendDelta(nil, name, "", event, "delta")
}
