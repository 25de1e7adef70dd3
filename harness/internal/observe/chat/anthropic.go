package chat

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/baton/internal/value"
)

var anthropic = &Provider{
	Name:      "anthropic",
	Formats:   []*Format{Messages},
	Hosts:     []string{"api.anthropic.com"},
	Home:      "https://api.anthropic.com",
	Endpoints: anthropicEndpoints,
	Keys: []Key{
		{Variable: "ANTHROPIC_API_KEY", Header: "X-Api-Key"},
		{Variable: "ANTHROPIC_AUTH_TOKEN", Header: "Authorization", Prefix: "Bearer "},
	},
	route: routeAnthropic,
	Variables: func(s Setup) []string {
		return append(assign(s.URL, anthropicEndpoints...), "ANTHROPIC_API_KEY="+s.Placeholder("key"))
	},
	upstream: func(endpoint string, r *http.Request, _ Getenv) (base, path string) {
		// Some clients expect the version in the endpoint, and others add it themselves.
		path = cleanPath(r)
		for strings.HasPrefix(path, "/v1/") {
			path = path[len("/v1"):]
		}
		return strings.TrimSuffix(endpoint, "/v1"), "/v1" + path
	},
}

var anthropicEndpoints = []string{"ANTHROPIC_BASE_URL", "ANTHROPIC_API_URL", "ANTHROPIC_API_BASE"}

func routeAnthropic(r *http.Request) (Route, bool) {
	switch {
	case endsWith(r, "/messages/count_tokens"):
		return Route{countField: "input_tokens"}, true
	case endsWith(r, Messages.Path) && !strings.Contains(r.URL.Path, "/threads/"):
		return Route{Format: Messages}, true
	case endsWith(r, "/messages/batches"):
		return Route{unreadable: "a batch of messages; have the client send each message by itself"}, true
	}
	return Route{}, r.Header.Get("Anthropic-Version") != "" || r.Header.Get("X-Api-Key") != ""
}

// Messages is Anthropic's Messages.
var Messages = &Format{
	Name:               "anthropic-messages",
	Path:               "/messages",
	conversationFields: []string{"system", "messages"},
	incidentalFields:   openAIIncidentals,
	codec:              messages{},
	framing:            serverSentEvents,
}

type messages struct{ typedParts }

func (messages) readHistory(request object) *conversation {
	c := new(conversation)
	c.addContent(Message{Role: System}, request, "system")
	// Claude Code opens its prompt with a block that changes on every request.
	isBillingHeader := func(m Message) bool { return strings.HasPrefix(m.Text, "x-anthropic-billing-header:") }
	c.messages = slices.DeleteFunc(c.messages, isBillingHeader)
	for _, message := range value.Objects(request["messages"]) {
		m := Message{Role: roleOf(message)}
		blocks := value.Objects(message["content"])
		if m.Role == User && (len(blocks) == 0 || blocks[0]["type"] != "tool_result") {
			c.requireResults()
		}
		if _, isText := message["content"].(string); isText {
			c.add(m, message, "content")
		}
		for _, block := range blocks {
			switch value.AsString(block["type"]) {
			case "tool_use":
				call := Message{Role: Call, ID: value.AsString(block["id"]), Tool: value.AsString(block["name"])}
				c.add(call, block, "input")
			case "tool_result":
				result := c.resultOf(value.AsString(block["tool_use_id"]), "")
				result.Failed = block["is_error"] == true
				c.addContent(result, block, "content")
			default:
				c.addTypedPart(Message{Role: RoleOfText(m.Role, value.AsString(block["text"]))}, block)
			}
		}
	}
	return c
}

func (f messages) readResponse(body object) (Response, bool) {
	content, isList := body["content"].([]any)
	usage := value.AsObject(body["usage"])
	cached := count(usage["cache_read_input_tokens"]) + count(usage["cache_creation_input_tokens"])
	message := object{"role": "assistant", "content": content}
	return Response{
		ID:           value.AsString(body["id"]),
		Model:        value.AsString(body["model"]),
		Messages:     f.readHistory(object{"messages": []any{message}}).messages,
		InputTokens:  count(usage["input_tokens"]) + cached,
		OutputTokens: count(usage["output_tokens"]),
		CutOff:       body["stop_reason"] == "max_tokens" || body["stop_reason"] == "model_context_window_exceeded",
	}, isList
}

func (messages) compose(r *Response) object {
	content, stop := []any{}, "end_turn"
	for _, m := range r.Messages {
		block := object{"type": "text", "text": m.Text}
		if m.Role == Call {
			block = object{"type": "tool_use", "id": m.ID, "name": m.Tool, "input": m.Content()}
			stop = "tool_use"
		}
		content = append(content, block)
	}
	return object{
		"id": r.ID, "type": "message", "role": "assistant", "model": r.Model, "content": content,
		"stop_reason": stop, "stop_sequence": nil,
		"usage": object{"input_tokens": r.InputTokens, "output_tokens": r.OutputTokens},
	}
}

func (messages) join(events []Event) (object, bool) {
	body, blocks := object{}, byIndex{}
	isComplete := false
	for _, event := range events {
		e := event.decoded
		index := count(e["index"])
		switch value.AsString(e["type"]) {
		case "message_start":
			maps.Copy(body, value.AsObject(e["message"]))
		case "content_block_start":
			blocks[index] = with(value.AsObject(e["content_block"]), nil)
		case "content_block_delta":
			extendBlock(blocks.at(index), without(value.AsObject(e["delta"]), "type"))
		case "message_delta":
			merge(body, with(without(e, "type", "delta"), value.AsObject(e["delta"])), false)
		case "message_stop":
			isComplete = true
		}
	}
	for _, block := range blocks {
		if input, ok := asJSON(block["partial_json"]); ok {
			block["input"] = input
		}
		delete(block, "partial_json")
	}
	return with(body, object{"content": blocks.inOrder()}), isComplete
}

func (messages) split(data []byte, body object, _ *Request) []Event {
	// An app may print a call's input, so its keys must keep their order.
	var ordered struct {
		Content []map[string]jsontext.Value `json:"content"`
	}
	_ = json.Unmarshal(data, &ordered) // A body of another shape has no blocks to stream.

	start := with(body, object{"content": []any{}, "stop_reason": nil, "stop_sequence": nil})
	events := []Event{jsonEvent(object{"type": "message_start", "message": start})}
	for i, fields := range ordered.Content {
		emptied, deltas := splitBlock(value.AsObject(value.AsList(body["content"])[i]), fields["input"])
		events = append(events, jsonEvent(object{"type": "content_block_start", "index": i, "content_block": emptied}))
		for _, delta := range deltas {
			events = append(events, jsonEvent(object{"type": "content_block_delta", "index": i, "delta": delta}))
		}
		events = append(events, jsonEvent(object{"type": "content_block_stop", "index": i}))
	}
	end := object{
		"type":  "message_delta",
		"delta": without(body, "id", "type", "role", "model", "content", "usage"),
		"usage": object{"output_tokens": count(value.AsObject(body["usage"])["output_tokens"])},
	}
	return append(events, jsonEvent(end), jsonEvent(object{"type": "message_stop"}))
}

// splitBlock returns a block as it starts, and the deltas that fill it.
func splitBlock(block object, input jsontext.Value) (emptied object, deltas []object) {
	switch {
	case input.Compact() == nil:
		delta := object{"type": "input_json_delta", "partial_json": string(input)}
		return with(block, object{"input": object{}}), []object{delta}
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

func (messages) stage(e Event) Stage {
	switch value.AsString(e.decoded["type"]) {
	case "message_stop":
		return Last
	case "message_delta":
		return Closing
	default:
		return Midway
	}
}

func (messages) deltas(event object) (found []delta) {
	for _, key := range []string{"text", "thinking", "partial_json"} {
		found = appendDelta(found, fmt.Sprint(count(event["index"])), "/delta", value.AsObject(event["delta"]), key)
	}
	return found
}
