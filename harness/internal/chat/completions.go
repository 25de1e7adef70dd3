package chat

import (
	"cmp"
	"maps"
	"slices"

	"example.com/baton/internal/value"
)

// completions is OpenAI's Chat Completions.
type completions struct{}

// ReadLog returns the conversation in a list of Chat Completions messages, as logs hold them.
func ReadLog(messages []any) []Message {
	return completions{}.readRequest(object{"messages": messages})
}

func (completions) readRequest(body object) conversation {
	var c conversation
	for _, message := range objects(body["messages"]) {
		m := Message{Role: roleOf(message)}
		if m.Role == Result {
			m.ID, m.Tool = text(message["tool_call_id"]), text(message["name"])
		}
		c.addContent(m, message, "content")
		if m.Role != Assistant {
			continue
		}
		c.add(m, message, "refusal")
		for _, call := range objects(message["tool_calls"]) {
			holder, key := child(call["function"]), "arguments"
			if custom := child(call["custom"]); custom != nil {
				holder, key = custom, "input"
			}
			c.add(Message{Role: Call, ID: text(call["id"]), Tool: text(holder["name"])}, holder, key)
		}
		if call := child(message["function_call"]); call != nil {
			c.add(Message{Role: Call, Tool: text(call["name"])}, call, "arguments")
		}
	}
	return c
}

func (completions) readResponse(body object) (Response, bool) {
	choices, usage := objects(body["choices"]), child(body["usage"])
	if len(choices) == 0 {
		return Response{}, false
	}
	return Response{
		Messages:     ReadLog([]any{with(child(choices[0]["message"]), object{"role": "assistant"})}),
		InputTokens:  count(usage["prompt_tokens"]),
		OutputTokens: count(usage["completion_tokens"]),
	}, true
}

func (completions) compose(r *Response) object {
	message, finish := object{"role": "assistant", "content": nil}, "stop"
	var calls []any
	for _, call := range r.Calls() {
		calls = append(calls, object{"id": call.ID, "type": "function", "function": object{"name": call.Tool, "arguments": call.Text}})
	}
	if said := r.Text(); said != "" || calls == nil {
		message["content"] = said
	}
	if calls != nil {
		message["tool_calls"], finish = calls, "tool_calls"
	}
	return object{
		"id": r.ID, "object": "chat.completion", "created": scriptedTime, "model": r.Model,
		"choices": []any{object{"index": 0, "message": message, "finish_reason": finish}},
		"usage": object{
			"prompt_tokens": r.InputTokens, "completion_tokens": r.OutputTokens, "total_tokens": r.InputTokens + r.OutputTokens,
		},
	}
}

// scriptedTime is when every composed response was created, so that two runs get the same bytes.
const scriptedTime = 1700000000

// choice is one answer of a stream, as far as it has arrived.
type choice struct {
	message object
	calls   map[int]object // the latest at each index
	finish  any
}

func (completions) join(events []object) (object, bool) {
	whole, choices, done := object{}, map[int]*choice{}, false
	for _, chunk := range events {
		done = done || chunk["type"] == endOfStream
		for _, key := range []string{"id", "created", "model", "usage"} {
			if !value.Blank(chunk[key]) {
				whole[key] = chunk[key]
			}
		}
		for _, part := range objects(chunk["choices"]) {
			i := count(part["index"])
			if choices[i] == nil {
				choices[i] = &choice{message: object{"role": "assistant", "content": nil}, calls: map[int]object{}}
			}
			choices[i].add(child(part["delta"]))
			if text(part["finish_reason"]) != "" {
				choices[i].finish, done = part["finish_reason"], true
			}
		}
	}
	var joined []any
	for _, i := range slices.Sorted(maps.Keys(choices)) {
		joined = append(joined, object{"index": i, "message": choices[i].message, "finish_reason": choices[i].finish})
	}
	return with(whole, object{"object": "chat.completion", "choices": joined}), done
}

func (c *choice) add(delta object) {
	for key, v := range delta {
		if more := text(v); more != "" && key != "role" {
			extend(c.message, key, more)
		}
	}
	extendCall(c.message, delta, "function_call", "arguments")
	for position, part := range objects(delta["tool_calls"]) {
		i, id := position, text(part["id"])
		if part["index"] != nil {
			i = count(part["index"])
		}
		// Some compatible servers give every call the same index, or none.
		named := text(child(part["function"])["name"]) != ""
		if call := c.calls[i]; call == nil || named && id != "" && call["id"] != "" && call["id"] != id {
			c.calls[i] = object{}
			c.message["tool_calls"] = append(list(c.message["tool_calls"]), c.calls[i])
		}
		call := c.calls[i]
		call["id"], call["type"] = cmp.Or(text(call["id"]), id), cmp.Or(text(part["type"]), text(call["type"]), "function")
		extendCall(call, part, "function", "arguments")
		extendCall(call, part, "custom", "input")
	}
}

// extendCall adds the piece of a call under delta[kind] to whole[kind]. Only its field under key comes in parts.
func extendCall(whole, delta object, kind, key string) {
	piece := child(delta[kind])
	if piece == nil {
		return
	}
	if whole[kind] == nil {
		whole[kind] = object{}
	}
	call := child(whole[kind])
	call["name"] = cmp.Or(text(call["name"]), text(piece["name"]))
	extend(call, key, text(piece[key]))
}

func (completions) split(_ []byte, whole object, r *Request) []object {
	head := with(without(whole, "usage"), object{"object": "chat.completion.chunk"})
	var events []object
	for i, choice := range objects(whole["choices"]) {
		delta := with(child(choice["message"]), nil)
		for n, call := range objects(delta["tool_calls"]) {
			call["index"] = n
		}
		events = append(events,
			with(head, object{"choices": []any{object{"index": i, "delta": delta, "finish_reason": nil}}}),
			with(head, object{"choices": []any{object{"index": i, "delta": object{}, "finish_reason": choice["finish_reason"]}}}))
	}
	if child(r.body["stream_options"])["include_usage"] == true && whole["usage"] != nil {
		events = append(events, with(head, object{"choices": []any{}, "usage": whole["usage"]}))
	}
	return append(events, object{"type": endOfStream})
}
