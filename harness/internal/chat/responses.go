package chat

import "fmt"

// responses is OpenAI's Responses.
type responses struct{}

func (responses) readRequest(body object) conversation {
	var c conversation
	c.add(Message{Role: System}, body, "instructions")
	if _, plain := body["input"].(string); plain {
		c.add(Message{Role: User}, body, "input")
	}
	for _, item := range objects(body["input"]) {
		m := Message{Role: Call, ID: text(item["call_id"]), Tool: text(item["name"])}
		switch text(item["type"]) {
		case "", "message":
			c.addContent(Message{Role: roleOf(item)}, item, "content")
		case "function_call":
			c.add(m, item, "arguments")
		case "custom_tool_call":
			c.add(m, item, "input")
		case "function_call_output", "custom_tool_call_output":
			m.Role = Result
			c.addContent(m, item, "output")
		case "reasoning":
		default:
			c.addOther(item)
		}
	}
	return c
}

func (f responses) readResponse(body object) (Response, bool) {
	output, ok := body["output"].([]any)
	usage := child(body["usage"])
	return Response{
		Messages:     f.readRequest(object{"input": output}),
		InputTokens:  count(usage["input_tokens"]),
		OutputTokens: count(usage["output_tokens"]),
	}, ok && body["status"] != "failed"
}

func (responses) compose(r *Response) object {
	output := []any{}
	for i, m := range r.Messages {
		item := object{"type": "function_call", "id": "fc_" + m.ID, "call_id": m.ID, "name": m.Tool, "arguments": m.Text}
		if m.Role != Call {
			item = object{
				"type": "message", "id": fmt.Sprintf("msg_%s_%d", r.ID, i), "role": "assistant",
				"content": []any{object{"type": "output_text", "text": m.Text, "annotations": []any{}}},
			}
		}
		output = append(output, with(item, object{"status": "completed"}))
	}
	return object{
		"id": r.ID, "object": "response", "created_at": scriptedTime, "model": r.Model, "status": "completed", "output": output,
		"parallel_tool_calls": true, "tool_choice": "auto", "tools": []any{},
		"usage": object{
			"input_tokens": r.InputTokens, "output_tokens": r.OutputTokens, "total_tokens": r.InputTokens + r.OutputTokens,
			"input_tokens_details":  object{"cached_tokens": 0, "cache_write_tokens": 0},
			"output_tokens_details": object{"reasoning_tokens": 0},
		},
	}
}

func (responses) join(events []object) (object, bool) {
	var items []any
	for _, e := range events {
		switch e["type"] {
		case "response.output_item.done":
			items = append(items, e["item"])
		case "response.completed", "response.incomplete":
			whole := child(e["response"])
			if len(list(whole["output"])) == 0 {
				whole = with(whole, object{"output": items})
			}
			return whole, true
		}
	}
	return nil, false
}

func (responses) split(_ []byte, whole object, _ *Request) []object {
	var events []object
	emit := func(kind string, at, fields object) {
		events = append(events, with(with(at, fields), object{"type": "response." + kind, "sequence_number": len(events)}))
	}
	emit("created", nil, object{"response": with(whole, object{"status": "in_progress", "output": []any{}, "usage": nil})})
	for i, item := range objects(whole["output"]) {
		at := object{"output_index": i, "item_id": item["id"]}
		added := func(empty object) {
			emit("output_item.added", nil, object{"output_index": i, "item": with(item, empty)})
		}
		switch item["type"] {
		case "function_call":
			added(object{"arguments": "", "status": "in_progress"})
			emit("function_call_arguments.delta", at, object{"delta": item["arguments"]})
			emit("function_call_arguments.done", at, object{"arguments": item["arguments"], "name": item["name"]})
		case "message":
			added(object{"content": []any{}, "status": "in_progress"})
			for n, part := range objects(item["content"]) {
				splitPart(part, with(at, object{"content_index": n}), emit)
			}
		default:
			added(nil)
		}
		emit("output_item.done", nil, object{"output_index": i, "item": item})
	}
	last := "completed"
	if whole["status"] == "incomplete" {
		last = "incomplete"
	}
	emit(last, nil, object{"response": whole})
	return events
}

func splitPart(part, at object, emit func(kind string, at, fields object)) {
	kind, key := "output_text", "text"
	if part["type"] == "refusal" {
		kind, key = "refusal", "refusal"
	}
	emit("content_part.added", at, object{"part": with(part, object{key: ""})})
	emit(kind+".delta", at, object{"delta": part[key], "logprobs": []any{}})
	emit(kind+".done", at, object{key: part[key], "logprobs": []any{}})
	emit("content_part.done", at, object{"part": part})
}
