package chat

import (
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// messages is Anthropic's Messages.
type messages struct{}

func (messages) readRequest(body object) conversation {
	var c conversation
	c.addContent(Message{Role: System}, body, "system")
	c = slices.DeleteFunc(c, func(m Message) bool { return strings.HasPrefix(m.Text, "x-anthropic-billing-header:") })
	for _, message := range objects(body["messages"]) {
		m := Message{Role: roleOf(message)}
		if _, plain := message["content"].(string); plain {
			c.add(m, message, "content")
		}
		for _, block := range objects(message["content"]) {
			switch block["type"] {
			case "tool_use":
				c.add(Message{Role: Call, ID: text(block["id"]), Tool: text(block["name"])}, block, "input")
			case "tool_result":
				c.addContent(Message{Role: Result, ID: text(block["tool_use_id"])}, block, "content")
			default:
				c.addPart(m, block)
			}
		}
	}
	return c
}

func (f messages) readResponse(body object) (Response, bool) {
	content, ok := body["content"].([]any)
	usage := child(body["usage"])
	return Response{
		Messages:     f.readRequest(object{"messages": []any{object{"role": "assistant", "content": content}}}),
		InputTokens:  count(usage["input_tokens"]) + count(usage["cache_read_input_tokens"]) + count(usage["cache_creation_input_tokens"]),
		OutputTokens: count(usage["output_tokens"]),
	}, ok
}

func (messages) compose(r *Response) object {
	content, stop := []any{}, "end_turn"
	for _, m := range r.Messages {
		block := object{"type": "text", "text": m.Text}
		if m.Role == Call {
			block, stop = object{"type": "tool_use", "id": m.ID, "name": m.Tool, "input": m.Content()}, "tool_use"
		}
		content = append(content, block)
	}
	return object{
		"id": r.ID, "type": "message", "role": "assistant", "model": r.Model, "content": content,
		"stop_reason": stop, "stop_sequence": nil,
		"usage": object{"input_tokens": r.InputTokens, "output_tokens": r.OutputTokens},
	}
}

func (messages) join(events []object) (object, bool) {
	whole, blocks, done := object{}, map[int]object{}, false
	for _, e := range events {
		i := count(e["index"])
		switch e["type"] {
		case "message_start":
			whole = child(e["message"])
		case "content_block_start":
			blocks[i] = with(child(e["content_block"]), nil)
		case "content_block_delta":
			addDelta(blocks[i], child(e["delta"]))
		case "message_delta":
			usage := with(child(e["usage"]), nil)
			maps.DeleteFunc(usage, func(_ string, v any) bool { return v == nil })
			whole = with(with(whole, child(e["delta"])), object{"usage": with(child(whole["usage"]), usage)})
		case "message_stop":
			done = true
		}
	}
	content := []any{}
	for _, i := range slices.Sorted(maps.Keys(blocks)) {
		if input, ok := blocks[i]["partial_json"].(*pieces); ok && jsontext.Value(input.Bytes()).IsValid() {
			blocks[i]["input"] = jsontext.Value(input.Bytes())
		}
		content = append(content, without(blocks[i], "partial_json"))
	}
	return with(whole, object{"content": content}), done
}

func addDelta(block, delta object) {
	if block == nil {
		return
	}
	for _, key := range []string{"text", "thinking", "signature", "partial_json"} {
		if more := text(delta[key]); more != "" {
			extend(block, key, more)
		}
	}
	if citation := delta["citation"]; citation != nil {
		block["citations"] = append(list(block["citations"]), citation)
	}
}

func (messages) split(body []byte, whole object, _ *Request) []object {
	// An app may print a call's input, so its keys must keep their order.
	var ordered struct {
		Content []map[string]jsontext.Value `json:"content"`
	}
	_ = json.Unmarshal(body, &ordered) // a body of another shape has no blocks to stream

	start := with(whole, object{"content": []any{}, "stop_reason": nil, "stop_sequence": nil})
	events := []object{{"type": "message_start", "message": start}}
	for i, fields := range ordered.Content {
		empty, deltas := splitBlock(child(list(whole["content"])[i]), fields["input"])
		events = append(events, object{"type": "content_block_start", "index": i, "content_block": empty})
		for _, delta := range deltas {
			events = append(events, object{"type": "content_block_delta", "index": i, "delta": delta})
		}
		events = append(events, object{"type": "content_block_stop", "index": i})
	}
	return append(events, object{
		"type":  "message_delta",
		"delta": object{"stop_reason": whole["stop_reason"], "stop_sequence": whole["stop_sequence"]},
		"usage": object{"output_tokens": count(child(whole["usage"])["output_tokens"])},
	}, object{"type": "message_stop"})
}

// splitBlock returns a block as it starts, and the deltas that fill it.
func splitBlock(block object, input jsontext.Value) (object, []object) {
	switch {
	case input.Compact() == nil:
		return with(block, object{"input": object{}}), []object{{"type": "input_json_delta", "partial_json": string(input)}}
	case block["type"] == "text":
		return with(block, object{"text": ""}), []object{{"type": "text_delta", "text": block["text"]}}
	case block["type"] == "thinking":
		return with(block, object{"thinking": "", "signature": ""}), []object{
			{"type": "thinking_delta", "thinking": block["thinking"]},
			{"type": "signature_delta", "signature": block["signature"]},
		}
	default:
		return block, nil
	}
}
