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
	Home:      "https://api.openai.com/v1",
	Endpoints: []string{"OPENAI_BASE_URL", "OPENAI_API_BASE"},
	Keys:      []Key{{Variable: "OPENAI_API_KEY", Header: "Authorization", Prefix: "Bearer "}},
	route: func(r *http.Request) (Route, bool) {
		return routeOpenAI(r), r.Method == http.MethodPost || strings.HasPrefix(r.URL.Path, "/v1/")
	},
	Variables: openAIVariables,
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

type completions struct{ typedParts }

func (completions) readHistory(request object) *conversation {
	c := new(conversation)
	for _, message := range value.Objects(request["messages"]) {
		m := Message{Role: roleOf(message)}
		if m.Role == Result {
			m = c.resultOf(value.AsString(message["tool_call_id"]), value.AsString(message["name"]))
			m.Failed = message["status"] == "error" // LangChain's logs have this flag.
		} else {
			c.requireResults()
		}
		c.addContent(m, message, "content")
		if m.Role != Assistant {
			continue
		}
		c.add(m, message, "refusal")
		for _, call := range value.Objects(message["tool_calls"]) {
			holder, key := value.AsObject(call["function"]), "arguments"
			if custom := value.AsObject(call["custom"]); custom != nil {
				holder, key = custom, "input"
			}
			id, name := value.AsString(call["id"]), value.AsString(holder["name"])
			c.add(Message{Role: Call, ID: id, Tool: name}, holder, key)
		}
		if call := value.AsObject(message["function_call"]); call != nil {
			c.add(Message{Role: Call, Tool: value.AsString(call["name"])}, call, "arguments")
		}
	}
	return c
}

func (completions) isReasoning(part object) bool {
	return isTypedReasoning(part) || strings.HasPrefix(value.AsString(part["type"]), "reasoning.")
}

func (f completions) readResponse(body object) (Response, bool) {
	choices, usage := value.Objects(body["choices"]), value.AsObject(body["usage"])
	if len(choices) == 0 {
		return Response{}, false
	}
	message := with(value.AsObject(choices[0]["message"]), object{"role": "assistant"})
	return Response{
		ID:           value.AsString(body["id"]),
		Model:        value.AsString(body["model"]),
		Messages:     f.readHistory(object{"messages": []any{message}}).messages,
		InputTokens:  count(usage["prompt_tokens"]),
		OutputTokens: count(usage["completion_tokens"]),
		CutOff:       choices[0]["finish_reason"] == "length",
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
		for _, part := range value.Objects(e.decoded["choices"]) {
			i := count(part["index"])
			if messages[i] == nil {
				messages[i] = &streamedMessage{fields: object{"role": "assistant", "content": nil}, calls: byIndex{}}
			}
			messages[i].add(value.AsObject(part["delta"]))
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
		if more := value.AsString(v); more != "" {
			extend(m.fields, key, more)
		} else if !value.Blank(v) {
			merge(m.fields, object{key: v}, true)
		}
	}
	extendCall(m.fields, delta, "function_call", "arguments")
	for position, part := range value.Objects(delta["tool_calls"]) {
		if part["index"] != nil {
			position = count(part["index"])
		}
		if startsCall(part, m.calls[position]) {
			m.calls[position] = object{}
			m.fields["tool_calls"] = append(value.AsList(m.fields["tool_calls"]), m.calls[position])
		}
		call := m.calls[position]
		call["id"] = cmp.Or(value.AsString(call["id"]), value.AsString(part["id"]))
		call["type"] = cmp.Or(value.AsString(part["type"]), value.AsString(call["type"]), "function")
		extendCall(call, part, "function", "arguments")
		extendCall(call, part, "custom", "input")
		merge(call, without(part, "index", "id", "type", "function", "custom"), true)
	}
}

// startsCall reports whether a part is the first of a new call, and not more of the latest one at its index. Some
// compatible servers give every call the same index, or none.
func startsCall(part, latest object) bool {
	id := value.AsString(part["id"])
	isNamed := value.AsString(value.AsObject(part["function"])["name"]) != ""
	return latest == nil || isNamed && id != "" && latest["id"] != "" && latest["id"] != id
}

// extendCall adds the piece of a call under delta[kind] to whole[kind]. Only its field under key comes in pieces.
func extendCall(whole, delta object, kind, key string) {
	piece := value.AsObject(delta[kind])
	if piece == nil {
		return
	}
	if whole[kind] == nil {
		whole[kind] = object{}
	}
	call := value.AsObject(whole[kind])
	call["name"] = cmp.Or(value.AsString(call["name"]), value.AsString(piece["name"]))
	extend(call, key, value.AsString(piece[key]))
	merge(call, without(piece, "name", key), true)
}

func (completions) split(_ []byte, body object, r *Request) (events []Event) {
	head := with(without(body, "usage"), object{"object": "chat.completion.chunk"})
	emit := func(fields object) { events = append(events, NewEvent("", value.JSON(with(head, fields)))) }
	for i, choice := range value.Objects(body["choices"]) {
		delta := with(value.AsObject(choice["message"]), nil)
		for n, call := range value.Objects(delta["tool_calls"]) {
			call["index"] = n
		}
		emit(object{"choices": []any{object{"index": i, "delta": delta, "finish_reason": nil}}})
		emit(object{"choices": []any{with(without(choice, "message"), object{"index": i, "delta": object{}})}})
	}
	if value.AsObject(r.body["stream_options"])["include_usage"] == true && body["usage"] != nil {
		emit(object{"choices": []any{}, "usage": body["usage"]})
	}
	return append(events, NewEvent("", []byte(endOfStream)))
}

func (completions) stage(e Event) Stage {
	if strings.TrimSpace(string(e.Data)) == endOfStream {
		return Last
	}
	for _, choice := range value.Objects(e.decoded["choices"]) {
		if value.AsString(choice["finish_reason"]) != "" {
			return Closing
		}
	}
	return Midway
}

func (completions) deltas(event object) (found []delta) {
	for i, choice := range value.AsList(event["choices"]) {
		name := fmt.Sprint(count(value.AsObject(choice)["index"]))
		at := fmt.Sprintf("/choices/%d/delta", i)
		fields := value.AsObject(value.AsObject(choice)["delta"])
		for _, key := range []string{"content", "refusal", "reasoning", "reasoning_content"} {
			found = appendDelta(found, name, at, fields, key)
		}
		found = appendDelta(found, name, at+"/function_call", value.AsObject(fields["function_call"]), "arguments")
		for n, detail := range value.AsList(fields["reasoning_details"]) {
			place := fmt.Sprintf("%s/reasoning_details/%d", at, n)
			found = appendDelta(found, name, place, value.AsObject(detail), "text")
		}
		for n, item := range value.AsList(fields["tool_calls"]) {
			call := value.AsObject(item)
			callName := fmt.Sprint(name, " call ", count(call["index"]))
			callAt := fmt.Sprintf("%s/tool_calls/%d", at, n)
			found = appendDelta(found, callName, callAt+"/function", value.AsObject(call["function"]), "arguments")
			found = appendDelta(found, callName, callAt+"/custom", value.AsObject(call["custom"]), "input")
		}
	}
	return found
}
