package chat

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"

	"example.com/baton/internal/value"
)

// openAI is OpenAI's API, and the many servers that imitate it. Its second format is in openai_responses.go.
var openAI = &Provider{
	Name:      "openai",
	Formats:   []*Format{Responses, Completions},
	Hosts:     []string{"api.openai.com"},
	Endpoints: []string{"OPENAI_BASE_URL", "OPENAI_API_BASE"},
	Keys:      []Key{{Variable: "OPENAI_API_KEY", Header: "Authorization", Prefix: "Bearer "}},
	route: func(r *http.Request) (Route, bool) {
		return routeOpenAI(r), r.Method == http.MethodPost || strings.HasPrefix(r.URL.Path, "/v1/")
	},
	variables: openAIVariables,
	upstream: func(endpoint string, r *http.Request, _ Getenv) (base, path string) {
		if f := routeOpenAI(r).Format; f != nil && r.Method == http.MethodPost {
			return endpoint, f.Path
		}
		return endpoint, "/" + strings.TrimPrefix(cleanPath(r)[1:], "v1/")
	},
}

func routeOpenAI(r *http.Request) Route {
	switch {
	case endsWith(r, Completions.Path):
		return Route{Format: Completions}
	case endsWith(r, Responses.Path):
		return Route{Format: Responses}
	case endsWith(r, "/responses/input_tokens"):
		return Route{countField: "input_tokens"}
	case strings.Contains(r.URL.Path, "/threads"):
		return Route{unreadable: "OpenAI's Assistants API; have the client use Responses or Chat Completions"}
	}
	makesMedia := strings.Contains(r.URL.Path, "/images/") || strings.Contains(r.URL.Path, "/audio/")
	return Route{opaque: makesMedia || endsWith(r, "/videos", "/responses/compact")}
}

// openAIVariables leaves out what would stop Azure's clients, in a project that uses them.
func openAIVariables(s Setup) []string {
	base := s.URL + "/v1"
	key := "OPENAI_API_KEY=" + s.Placeholder("key")
	if !usesAzure(s) {
		return append(assign(base, "OPENAI_BASE_URL", "OPENAI_API_BASE"), key)
	}
	if !s.Recorded("openai") && !s.Mentions("OPENAI_BASE_URL") && !s.Mentions("OPENAI_API_BASE") {
		return []string{"OPENAI_BASE_URL", "OPENAI_API_BASE"}
	}
	env := []string{"OPENAI_BASE_URL=" + base, "OPENAI_API_BASE", key}
	if s.Mentions("OPENAI_API_BASE") {
		env = append(env, "OPENAI_API_BASE="+base)
	}
	return env
}

// Completions is OpenAI's Chat Completions.
var Completions = &Format{
	Name:               "openai-chat",
	Path:               "/chat/completions",
	conversationFields: []string{"messages"},
	incidentalFields:   openAIIncidentals,
	codec:              completions{},
	framing:            serverSentEvents,
}

var openAIIncidentals = []string{
	"stream", "stream_options", "store", "metadata", "user", "safety_identifier", "service_tier", "prompt_cache_key",
	"prompt_cache_retention", "cache_control",
}

const (
	// scriptedTime is when every composed response was created, so that two runs get the same bytes.
	scriptedTime = 1700000000
	// endOfStream is the data of a stream's last event, and the only one that is not JSON.
	endOfStream = "[DONE]"
)

type completions struct{}

func (completions) readHistory(request object) *conversation {
	c := new(conversation)
	for _, message := range objects(request["messages"]) {
		m := Message{Role: roleOf(message)}
		if m.Role == Result {
			m = c.resultOf(text(message["tool_call_id"]), text(message["name"]))
		} else {
			c.requireResults()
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

func (completions) readTools(request object) ([]Tool, object) { return readTypedTools(request) }

func (completions) isReasoning(part object) bool {
	return isTypedReasoning(part) || strings.HasPrefix(text(part["type"]), "reasoning.")
}

func (f completions) readResponse(body object) (Response, bool) {
	choices, usage := objects(body["choices"]), child(body["usage"])
	if len(choices) == 0 {
		return Response{}, false
	}
	message := with(child(choices[0]["message"]), object{"role": "assistant"})
	return Response{
		ID:           text(body["id"]),
		Model:        text(body["model"]),
		Messages:     f.readHistory(object{"messages": []any{message}}).messages,
		InputTokens:  count(usage["prompt_tokens"]),
		OutputTokens: count(usage["completion_tokens"]),
	}, true
}

func (completions) compose(r *Response) object {
	var calls []any
	for _, call := range r.Calls() {
		function := object{"name": call.Tool, "arguments": call.Text}
		calls = append(calls, object{"id": call.ID, "type": "function", "function": function})
	}
	message := object{"role": "assistant", "content": nil}
	if said := r.Text(); said != "" || calls == nil {
		message["content"] = said
	}
	finish := "stop"
	if calls != nil {
		message["tool_calls"] = calls
		finish = "tool_calls"
	}
	return object{
		"id": r.ID, "object": "chat.completion", "created": scriptedTime, "model": r.Model,
		"choices": []any{object{"index": 0, "message": message, "finish_reason": finish}},
		"usage": object{
			"prompt_tokens":     r.InputTokens,
			"completion_tokens": r.OutputTokens,
			"total_tokens":      r.InputTokens + r.OutputTokens,
		},
	}
}

func (f completions) join(events []Event) (object, bool) {
	body, choices := object{}, byIndex{}
	messages := map[int]*streamedMessage{}
	isComplete := false
	for _, e := range events {
		isComplete = isComplete || f.stage(e) != Midway
		merge(body, without(e.decoded, "choices", "obfuscation"), false)
		for _, part := range objects(e.decoded["choices"]) {
			i := count(part["index"])
			if messages[i] == nil {
				messages[i] = &streamedMessage{fields: object{"role": "assistant", "content": nil}, calls: byIndex{}}
			}
			messages[i].add(child(part["delta"]))
			merge(choices.at(i), without(part, "delta", "message"), true)
		}
	}
	for i, choice := range choices {
		choice["index"] = i
		choice["message"] = messages[i].fields
	}
	return with(body, object{"object": "chat.completion", "choices": choices.inOrder()}), isComplete
}

// streamedMessage is the message of one choice, as far as it has arrived.
type streamedMessage struct {
	fields object
	// calls holds the latest tool call at each index.
	calls byIndex
}

func (m *streamedMessage) add(delta object) {
	for key, v := range without(delta, "role", "tool_calls", "function_call") {
		if more := text(v); more != "" {
			extend(m.fields, key, more)
		} else if !value.Blank(v) {
			merge(m.fields, object{key: v}, true)
		}
	}
	extendCall(m.fields, delta, "function_call", "arguments")
	for position, part := range objects(delta["tool_calls"]) {
		if part["index"] != nil {
			position = count(part["index"])
		}
		if startsCall(part, m.calls[position]) {
			m.calls[position] = object{}
			m.fields["tool_calls"] = append(list(m.fields["tool_calls"]), m.calls[position])
		}
		call := m.calls[position]
		call["id"] = cmp.Or(text(call["id"]), text(part["id"]))
		call["type"] = cmp.Or(text(part["type"]), text(call["type"]), "function")
		extendCall(call, part, "function", "arguments")
		extendCall(call, part, "custom", "input")
		merge(call, without(part, "index", "id", "type", "function", "custom"), true)
	}
}

// startsCall reports whether a part is the first of a new call, and not more of the latest one at its index. Some
// compatible servers give every call the same index, or none.
func startsCall(part, latest object) bool {
	id := text(part["id"])
	isNamed := text(child(part["function"])["name"]) != ""
	return latest == nil || isNamed && id != "" && latest["id"] != "" && latest["id"] != id
}

// extendCall adds the piece of a call under delta[kind] to whole[kind]. Only its field under key comes in pieces.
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
	merge(call, without(piece, "name", key), true)
}

func (completions) split(_ []byte, body object, r *Request) (events []Event) {
	head := with(without(body, "usage"), object{"object": "chat.completion.chunk"})
	emit := func(fields object) { events = append(events, NewEvent("", value.JSON(with(head, fields)))) }
	for i, choice := range objects(body["choices"]) {
		delta := with(child(choice["message"]), nil)
		for n, call := range objects(delta["tool_calls"]) {
			call["index"] = n
		}
		emit(object{"choices": []any{object{"index": i, "delta": delta, "finish_reason": nil}}})
		emit(object{"choices": []any{with(without(choice, "message"), object{"index": i, "delta": object{}})}})
	}
	if child(r.body["stream_options"])["include_usage"] == true && body["usage"] != nil {
		emit(object{"choices": []any{}, "usage": body["usage"]})
	}
	return append(events, NewEvent("", []byte(endOfStream)))
}

func (completions) stage(e Event) Stage {
	if strings.TrimSpace(string(e.Data)) == endOfStream {
		return Last
	}
	for _, choice := range objects(e.decoded["choices"]) {
		if text(choice["finish_reason"]) != "" {
			return Closing
		}
	}
	return Midway
}

func (completions) deltas(event object) (found []delta) {
	for i, choice := range list(event["choices"]) {
		name := fmt.Sprint(count(child(choice)["index"]))
		at := fmt.Sprintf("/choices/%d/delta", i)
		fields := child(child(choice)["delta"])
		for _, key := range []string{"content", "refusal", "reasoning", "reasoning_content"} {
			found = appendDelta(found, name, at, fields, key)
		}
		found = appendDelta(found, name, at+"/function_call", child(fields["function_call"]), "arguments")
		for n, detail := range list(fields["reasoning_details"]) {
			found = appendDelta(found, name, fmt.Sprintf("%s/reasoning_details/%d", at, n), child(detail), "text")
		}
		for n, item := range list(fields["tool_calls"]) {
			call := child(item)
			callName := fmt.Sprint(name, " call ", count(call["index"]))
			callAt := fmt.Sprintf("%s/tool_calls/%d", at, n)
			found = appendDelta(found, callName, callAt+"/function", child(call["function"]), "arguments")
			found = appendDelta(found, callName, callAt+"/custom", child(call["custom"]), "input")
		}
	}
	return found
}
