package chat

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"example.com/baton/internal/value"
)

// gemini is Google's Gemini API, and the same models on Vertex AI.
var gemini = &Provider{
	Name:      "gemini",
	Formats:   []*Format{GenerateContent},
	Hosts:     []string{"generativelanguage.googleapis.com", "*aiplatform.googleapis.com"},
	Endpoints: geminiEndpoints,
	Keys: []Key{
		{Variable: geminiKeys[0], Header: "X-Goog-Api-Key"},
		{Variable: geminiKeys[1], Header: "X-Goog-Api-Key"},
		{Variable: geminiKeys[2], Header: "X-Goog-Api-Key"},
	},
	KeyParameter: "key",
	route:        routeGemini,
	Variables:    geminiVariables,
	upstream:     geminiUpstream,
	needs:        "GOOGLE_API_KEY or GOOGLE_GEMINI_BASE_URL, or for Vertex AI GOOGLE_VERTEX_BASE_URL",
	errorBody: func(_ http.Header, status int, message string) object {
		name := "INVALID_ARGUMENT"
		if status >= http.StatusInternalServerError {
			name = "UNAVAILABLE"
		}
		return object{"error": object{"code": status, "status": name, "message": message}}
	},
}

var (
	geminiEndpoints = []string{"GOOGLE_GEMINI_BASE_URL", "GEMINI_API_BASE", "GOOGLE_VERTEX_BASE_URL"}
	geminiKeys      = []string{"GOOGLE_API_KEY", "GEMINI_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY"}
)

func routeGemini(r *http.Request) (Route, bool) {
	last := r.URL.Path[strings.LastIndex(r.URL.Path, "/")+1:]
	model, method, _ := strings.Cut(last, ":")
	switch method {
	case "generateContent":
		return Route{Format: GenerateContent, model: model}, true
	case "streamGenerateContent":
		route := Route{Format: GenerateContent, model: model, streamed: true}
		if query := r.URL.Query(); query.Get("alt") != "sse" && query.Get("$alt") != "sse" {
			route.unreadable = "a Gemini stream that is one JSON list; add alt=sse to the URL"
		}
		return route, true
	case "countTokens":
		return Route{countField: "totalTokens"}, true
	case "embedContent", "batchEmbedContents", "predict":
		return Route{opaque: true}, true
	}
	var route Route
	switch last {
	case "interactions":
		route.unreadable = "Gemini's Interactions API; have the client use generateContent"
	case "cachedContents":
		route.unreadable = "a prompt that Gemini keeps in a cache; turn context caching off while the agent is tested"
	}
	hasKey := r.Header.Get("X-Goog-Api-Key") != "" || r.URL.Query().Has("key")
	return route, hasKey || strings.Contains(r.URL.Path, "/v1beta") || strings.Contains(r.URL.Path, "/v1alpha")
}

func geminiVariables(s Setup) []string {
	// LiteLLM adds no version to its endpoint, and Google's clients do.
	env := append(assign(s.URL, "GOOGLE_GEMINI_BASE_URL", "GOOGLE_VERTEX_BASE_URL"), "GEMINI_API_BASE="+s.URL+"/v1beta")
	if s.mayUse("gemini", geminiEndpoints...) && s.Getenv.first(geminiKeys...) == "" {
		env = append(env, s.placeholders(geminiKeys...)...)
	}
	return env
}

func geminiUpstream(endpoint string, r *http.Request, getenv Getenv) (base, path string) {
	path = cleanPath(r)
	if strings.Contains(path, "/publishers/") || strings.Contains(path, "/projects/") {
		return cmp.Or(strings.TrimRight(getenv.first("GOOGLE_VERTEX_BASE_URL"), "/"), endpoint), path
	}
	if endpoint == "" && getenv.first(geminiKeys...) != "" {
		endpoint = "https://generativelanguage.googleapis.com"
	}
	return strings.TrimSuffix(endpoint, "/v1beta"), path
}

// GenerateContent is Gemini's format. Each of its keys may be spelt in camel case or with underscores.
var GenerateContent = &Format{
	Name:               "gemini",
	Path:               ":generateContent",
	conversationFields: []string{"systemInstruction", "system_instruction", "contents"},
	incidentalFields:   []string{"labels", "serviceTier", "store"},
	codec:              generateContent{},
	framing:            serverSentEvents,
	recognisesLog: func(request, response object) bool {
		return request["contents"] != nil || response["candidates"] != nil && request["messages"] == nil
	},
}

type generateContent struct{}

// oneOrMany returns the objects in a field that takes either one or a list of them.
func oneOrMany(v any) []object {
	if one := value.AsObject(v); one != nil {
		return []object{one}
	}
	return value.Objects(v)
}

func (f generateContent) readHistory(request object) *conversation {
	c := new(conversation)
	// An SDK's own log has the prompt in config.
	for _, holder := range []object{request, value.AsObject(request["config"])} {
		key := keyOf(holder, "systemInstruction", "system_instruction")
		if _, isText := holder[key].(string); isText {
			c.add(Message{Role: System}, holder, key)
		}
		f.addParts(c, System, value.AsObject(holder[key]))
	}
	if _, isText := request["contents"].(string); isText {
		c.add(Message{Role: User}, request, "contents")
	}
	for _, content := range oneOrMany(request["contents"]) {
		role := Assistant // What an unknown role says must not pass for a source of ids.
		if slices.Contains([]string{"", "user", "function", "tool"}, value.AsString(content["role"])) {
			role = User
		}
		f.addParts(c, role, content)
	}
	return c
}

func (f generateContent) addParts(c *conversation, role Role, content object) {
	for _, part := range oneOrMany(content["parts"]) {
		call := value.AsObject(part[keyOf(part, "functionCall", "function_call")])
		response := value.AsObject(part[keyOf(part, "functionResponse", "function_response")])
		rest := settingsOf(without(part, thoughtSignatures...), "text", "thought")
		switch {
		case call != nil:
			// A call may have no id, and then gets one, so that two calls to one tool each find their own result.
			id := cmp.Or(value.AsString(call["id"]), fmt.Sprint("unnamed-", len(c.messages)))
			c.add(Message{Role: Call, ID: id, Tool: value.AsString(call["name"])}, call, "args")
		case response != nil:
			addFunctionResponse(c, response)
		case f.isReasoning(part):
		case part["text"] != nil || len(rest) == 0:
			c.add(Message{Role: role}, part, "text")
		default:
			c.addOther(slices.Min(slices.Collect(maps.Keys(rest))), rest)
		}
	}
}

func addFunctionResponse(c *conversation, response object) {
	id := value.AsString(response["id"])
	if !slices.ContainsFunc(c.open, func(call Message) bool { return call.ID == id }) {
		id = "" // A client may give an id to a result whose call had none.
	}
	result := c.resultOf(id, value.AsString(response["name"]))
	fields := value.AsObject(response["response"])
	result.Failed = hasError(fields)
	// A result must be an object, so clients wrap any other value.
	wrapper := keyOf(fields, "result", "output")
	if len(fields) == 1 && fields[wrapper] != nil && value.AsObject(fields[wrapper]) == nil {
		c.add(result, fields, wrapper)
		return
	}
	c.add(result, response, "response")
}

func (generateContent) readTools(request object) (tools []Tool, rest object) {
	for _, group := range oneOrMany(request["tools"]) {
		declarations := keyOf(group, "functionDeclarations", "function_declarations")
		for _, declared := range value.Objects(group[declarations]) {
			schema := keyOf(declared, "parametersJsonSchema", "parameters_json_schema", "parameters")
			tools = append(tools, Tool{
				Name:        value.AsString(declared["name"]),
				Description: value.AsString(declared["description"]),
				Parameters:  jsonSchemaOf(declared[schema]),
				Settings:    settingsOf(declared, "name", "description", schema),
			})
		}
		for _, name := range slices.Sorted(maps.Keys(without(group, declarations))) {
			if group[name] != nil {
				tools = append(tools, Tool{Name: name, Settings: value.AsObject(group[name]), BuiltIn: true})
			}
		}
	}
	return tools, without(request, "tools")
}

// jsonSchemaOf turns Gemini's own form of a schema, with types in capitals and "nullable", into JSON Schema.
func jsonSchemaOf(v any) any {
	if value.AsObject(v) == nil {
		return v
	}
	schema := with(value.AsObject(v), nil)
	if kind, isText := schema["type"].(string); isText {
		schema["type"] = strings.ToLower(kind)
	}
	if schema["type"] == "type_unspecified" {
		delete(schema, "type")
	}
	if properties := value.AsObject(schema["properties"]); properties != nil {
		converted := object{}
		for name, property := range properties {
			converted[name] = jsonSchemaOf(property)
		}
		schema["properties"] = converted
	}
	if schema["items"] != nil {
		schema["items"] = jsonSchemaOf(schema["items"])
	}
	if key := keyOf(schema, "anyOf", "any_of"); schema[key] != nil {
		var choices []any
		for _, choice := range value.AsList(schema[key]) {
			choices = append(choices, jsonSchemaOf(choice))
		}
		schema = with(without(schema, key), object{"anyOf": choices})
	}
	if schema["nullable"] == true {
		return object{"anyOf": []any{without(schema, "nullable"), object{"type": "null"}}}
	}
	return schema
}

func (generateContent) isReasoning(part object) bool {
	return part["thought"] == true && part["text"] != nil
}

func (f generateContent) readResponse(body object) (Response, bool) {
	candidates, usage := value.Objects(body["candidates"]), value.AsObject(body["usageMetadata"])
	c := new(conversation)
	if len(candidates) > 0 {
		c.messages = groundingOf(candidates[0])
		f.addParts(c, Assistant, value.AsObject(candidates[0]["content"]))
	}
	for i, m := range c.messages {
		if strings.HasPrefix(m.ID, "unnamed-") { // The call will have another place in the next request.
			c.messages[i].ID = ""
		}
	}
	return Response{
		ID:           value.AsString(body["responseId"]),
		Model:        value.AsString(body["modelVersion"]),
		Messages:     c.messages,
		InputTokens:  count(usage["promptTokenCount"]),
		OutputTokens: count(usage["candidatesTokenCount"]) + count(usage["thoughtsTokenCount"]),
		CutOff:       len(candidates) > 0 && candidates[0]["finishReason"] == "MAX_TOKENS",
	}, len(candidates) > 0 || isBlocked(body)
}

// isBlocked reports whether Gemini refused the prompt, in which case its answer has no candidates.
func isBlocked(body object) bool { return value.AsObject(body["promptFeedback"])["blockReason"] != nil }

// unsignedCall is the signature that Google sets aside for a call which its model did not make. Gemini 3 refuses a
// history in which a call has none.
const unsignedCall = "skip_thought_signature_validator"

func (generateContent) compose(r *Response) object {
	parts := []any{}
	for _, m := range r.Messages {
		part := object{"text": m.Text}
		if m.Role == Call {
			call := with(settingsOf(object{"id": m.ID, "name": m.Tool}), object{"args": m.Content()})
			part = object{"functionCall": call, "thoughtSignature": unsignedCall}
		}
		parts = append(parts, part)
	}
	content := object{"role": "model", "parts": parts}
	return object{
		"responseId":   r.ID,
		"modelVersion": r.Model,
		"candidates":   []any{object{"index": 0, "content": content, "finishReason": "STOP"}},
		"usageMetadata": object{
			"promptTokenCount":     r.InputTokens,
			"candidatesTokenCount": r.OutputTokens,
			"totalTokenCount":      r.InputTokens + r.OutputTokens,
		},
	}
}

func (generateContent) join(events []Event) (object, bool) {
	body, candidates := object{}, byIndex{}
	parts := map[int][]any{}
	isComplete := false
	for _, e := range events {
		merge(body, without(e.decoded, "candidates"), false)
		for _, candidate := range value.Objects(e.decoded["candidates"]) {
			i := count(candidate["index"])
			merge(candidates.at(i), without(candidate, "content"), false)
			for _, part := range value.Objects(value.AsObject(candidate["content"])["parts"]) {
				parts[i] = appendPart(parts[i], part)
			}
			isComplete = isComplete || candidate["finishReason"] != nil
		}
	}
	for i, candidate := range candidates {
		candidate["content"] = object{"role": "model", "parts": parts[i]}
	}
	if len(candidates) > 0 {
		body["candidates"] = candidates.inOrder()
	}
	return body, isComplete || isBlocked(body)
}

// appendPart adds a part to those of a stream. A text continues the text before it, unless only one is a thought.
func appendPart(parts []any, part object) []any {
	if len(parts) > 0 && part["text"] != nil {
		last := value.AsObject(parts[len(parts)-1])
		if last["text"] != nil && (last["thought"] == true) == (part["thought"] == true) {
			extend(last, "text", value.AsString(part["text"]))
			merge(last, without(part, "text"), false)
			return parts
		}
	}
	return append(parts, with(part, nil))
}

// split gives one event, because each event of a stream is a whole response.
func (generateContent) split(data []byte, _ object, _ *Request) []Event {
	onOneLine := EditStrings(data, func(same string) string { return same })
	return []Event{NewEvent("", onOneLine)}
}

// stage knows no last event: only the end of the connection ends a stream.
func (generateContent) stage(e Event) Stage {
	for _, candidate := range value.Objects(e.decoded["candidates"]) {
		parts := value.Objects(value.AsObject(candidate["content"])["parts"])
		hasCall := slices.ContainsFunc(parts, func(part object) bool { return part["functionCall"] != nil })
		if hasCall || candidate["finishReason"] != nil {
			return Closing
		}
	}
	return Midway
}

func (generateContent) deltas(event object) (found []delta) {
	for i, candidate := range value.AsList(event["candidates"]) {
		for n, part := range value.AsList(value.AsObject(value.AsObject(candidate)["content"])["parts"]) {
			name := fmt.Sprint(count(value.AsObject(candidate)["index"]), value.AsObject(part)["thought"] == true)
			at := fmt.Sprintf("/candidates/%d/content/parts/%d", i, n)
			found = appendDelta(found, name, at, value.AsObject(part), "text")
		}
	}
	return found
}
