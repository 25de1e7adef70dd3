package chat

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	signer "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/aws/smithy-go/eventstream"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/baton/internal/value"
)

// bedrock is the runtime API of Amazon Bedrock.
var bedrock = &Provider{
	Name:      "bedrock",
	Formats:   []*Format{Converse},
	Hosts:     []string{"bedrock-runtime*.amazonaws.com"},
	Endpoints: bedrockEndpoints,
	Keys: []Key{
		{Variable: bedrockToken},
		{Variable: "AWS_ACCESS_KEY_ID"},
		{Variable: "AWS_SECRET_ACCESS_KEY"},
		{Variable: "AWS_SESSION_TOKEN"},
	},
	route:     routeBedrock,
	Variables: bedrockVariables,
	upstream: func(endpoint string, r *http.Request, getenv Getenv) (base, path string) {
		if endpoint == "" {
			endpoint = "https://bedrock-runtime." + awsRegion(r, getenv) + ".amazonaws.com"
		}
		return endpoint, cleanPath(r)
	},
	Sign: signForBedrock,
	errorBody: func(header http.Header, status int, message string) object {
		kind := "ValidationException"
		if status >= http.StatusInternalServerError {
			kind = "ServiceUnavailableException"
		}
		header.Set("X-Amzn-Errortype", kind)
		return object{"message": message}
	},
}

const (
	bedrockToken  = "AWS_BEARER_TOKEN_BEDROCK"
	defaultRegion = "us-east-1"
)

var (
	bedrockEndpoints = []string{
		"AWS_ENDPOINT_URL_BEDROCK_RUNTIME", "AWS_BEDROCK_RUNTIME_ENDPOINT", "ANTHROPIC_BEDROCK_BASE_URL",
	}
	regionVariables = []string{"AWS_REGION", "AWS_DEFAULT_REGION"}
)

func routeBedrock(r *http.Request) (Route, bool) {
	path := cleanPath(r)
	rest, isModel := strings.CutPrefix(path, "/model/")
	if !isModel {
		isGuardrail := strings.HasPrefix(path, "/guardrail")
		return Route{opaque: isGuardrail}, isGuardrail || strings.HasPrefix(r.Header.Get("Authorization"), "AWS4-")
	}
	cut := max(strings.LastIndex(rest, "/"), 0)
	model, _ := url.PathUnescape(rest[:cut]) // The server has checked the escapes.
	switch rest[cut:] {
	case "/converse":
		return Route{Format: Converse, model: model}, true
	case "/converse-stream":
		return Route{Format: Converse, model: model, streamed: true}, true
	case "/count-tokens":
		return Route{countField: "inputTokens"}, true
	case "/invoke":
		return Route{}, true // Embeddings come this way, and so do conversations in each model's own format.
	}
	return Route{unreadable: "Bedrock's InvokeModel streams; have the client use the Converse API"}, true
}

func bedrockVariables(s Setup) []string {
	env := assign(s.URL, bedrockEndpoints...)
	// With no keys in the environment, a client would look for real ones in the user's files.
	env = append(env, s.placeholders("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY")...)
	env = append(env, "AWS_PROFILE", "AWS_DEFAULT_PROFILE") // boto3 fails on a profile that the machine lacks.
	if s.Answers || slices.ContainsFunc(bedrockEndpoints, s.Mentions) {
		env = append(env, bedrockToken) // boto3 refuses to send a token, even a placeholder, without TLS.
	}
	for _, name := range regionVariables { // Each SDK reads only one of the two.
		if s.Getenv.first(name) == "" {
			env = append(env, name+"="+cmp.Or(s.Getenv.first(regionVariables...), defaultRegion))
		}
	}
	return env
}

// awsRegion returns the region for which the agent signed its request, or else the user's.
func awsRegion(r *http.Request, getenv Getenv) string {
	_, credential, _ := strings.Cut(r.Header.Get("Authorization"), "Credential=")
	scope := strings.Split(credential, "/") // KEY/DATE/REGION/SERVICE/aws4_request
	// The region becomes a part of a host's name, so it must not be able to name another host.
	if len(scope) > 2 && scope[2] != "" && strings.Trim(scope[2], "abcdefghijklmnopqrstuvwxyz0123456789-") == "" {
		return scope[2]
	}
	return cmp.Or(getenv.first(regionVariables...), defaultRegion)
}

// signForBedrock signs a request anew, since the agent's signature covers the gateway's address.
func signForBedrock(out, in *http.Request, body []byte, getenv Getenv) error {
	for _, name := range []string{"Authorization", "X-Amz-Date", "X-Amz-Security-Token", "X-Amz-Content-Sha256"} {
		out.Header.Del(name)
	}
	credentials := aws.Credentials{
		AccessKeyID:     getenv.first("AWS_ACCESS_KEY_ID"),
		SecretAccessKey: getenv.first("AWS_SECRET_ACCESS_KEY"),
		SessionToken:    getenv.first("AWS_SESSION_TOKEN"),
	}
	switch token := getenv.first(bedrockToken); {
	case token != "":
		out.Header.Set("Authorization", "Bearer "+token)
		return nil
	case credentials.HasKeys():
		digest := sha256.Sum256(body)
		bodyHash, region := hex.EncodeToString(digest[:]), awsRegion(in, getenv)
		return signer.NewSigner().SignHTTP(out.Context(), credentials, out, bodyHash, "bedrock", region, time.Now())
	case strings.HasSuffix(out.URL.Hostname(), ".amazonaws.com"):
		return errors.New("there are no AWS credentials: set " + bedrockToken + ", or AWS_ACCESS_KEY_ID and " +
			"AWS_SECRET_ACCESS_KEY, which `aws configure export-credentials --format env` prints for a profile")
	}
	return nil // A local server needs none.
}

// Converse is Bedrock's format for a conversation with any of its models.
var Converse = &Format{
	Name:               "bedrock-converse",
	Path:               "/converse",
	conversationFields: []string{"system", "messages"},
	incidentalFields:   []string{"requestMetadata", "performanceConfig", "serviceTier", "projectIdentifier"},
	codec:              converse{},
	framing:            framing{"application/vnd.amazon.eventstream", readAWSEvent, appendAWSEvent},
	recognisesLog:      isConverseLog,
}

// isConverseLog knows the format by its blocks, which have no type.
func isConverseLog(request, response object) (found bool) {
	answer := value.AsObject(value.AsObject(response["output"])["message"])
	for _, message := range append(value.Objects(request["messages"]), answer) {
		if message["tool_calls"] != nil {
			return false
		}
		for _, block := range value.Objects(message["content"]) {
			if block["type"] != nil {
				return false
			}
			found = found || block[keyOf(block, "text", "toolUse", "toolResult")] != nil
		}
	}
	return found
}

type converse struct{}

func (f converse) readHistory(request object) *conversation {
	c := new(conversation)
	f.addBlocks(c, Message{Role: System}, request["system"])
	for _, message := range value.Objects(request["messages"]) {
		m := Message{Role: roleOf(message)}
		if _, isText := message["content"].(string); isText {
			c.add(m, message, "content")
		}
		f.addBlocks(c, m, message["content"])
	}
	return c
}

func (f converse) addBlocks(c *conversation, m Message, blocks any) {
	for _, block := range value.Objects(blocks) {
		call, result := value.AsObject(block["toolUse"]), value.AsObject(block["toolResult"])
		guarded := value.AsObject(value.AsObject(block["guardContent"])["text"])
		switch {
		case block["text"] != nil || block["json"] != nil:
			c.add(m, block, keyOf(block, "text", "json"))
		case guarded != nil:
			c.add(m, guarded, "text")
		case block["citationsContent"] != nil:
			f.addBlocks(c, m, value.AsObject(block["citationsContent"])["content"])
		case call != nil:
			id, name := value.AsString(call["toolUseId"]), value.AsString(call["name"])
			c.add(Message{Role: Call, ID: id, Tool: name}, call, "input")
		case result != nil:
			f.addResult(c, result)
		case len(block) > 0 && block["cachePoint"] == nil && !f.isReasoning(block):
			c.addOther(slices.Min(slices.Collect(maps.Keys(block))), block)
		}
	}
}

func (f converse) addResult(c *conversation, fields object) {
	result := c.resultOf(value.AsString(fields["toolUseId"]), "")
	result.Failed = fields["status"] == "error"
	if len(value.AsList(fields["content"])) == 0 {
		c.add(result, nil, "")
	}
	f.addBlocks(c, result, fields["content"])
}

func (converse) readTools(request object) (tools []Tool, rest object) {
	config := value.AsObject(request["toolConfig"])
	for _, entry := range value.Objects(config["tools"]) {
		if spec := value.AsObject(entry["toolSpec"]); spec != nil {
			tools = append(tools, Tool{
				Name:        value.AsString(spec["name"]),
				Description: value.AsString(spec["description"]),
				Parameters:  value.AsObject(spec["inputSchema"])["json"],
				Settings:    settingsOf(spec, "name", "description", "inputSchema"),
			})
		} else if entry["cachePoint"] == nil {
			name := value.AsString(value.AsObject(entry["systemTool"])["name"])
			tools = append(tools, Tool{Name: name, Settings: entry, BuiltIn: true})
		}
	}
	return tools, with(request, object{"toolConfig": without(config, "tools")})
}

func (converse) isReasoning(block object) bool { return block["reasoningContent"] != nil }

func (f converse) readResponse(body object) (Response, bool) {
	message, usage := value.AsObject(value.AsObject(body["output"])["message"]), value.AsObject(body["usage"])
	c := new(conversation)
	f.addBlocks(c, Message{Role: Assistant}, message["content"])
	cached := count(usage["cacheReadInputTokens"]) + count(usage["cacheWriteInputTokens"])
	return Response{
		Messages:     c.messages,
		InputTokens:  count(usage["inputTokens"]) + cached,
		OutputTokens: count(usage["outputTokens"]),
		CutOff:       body["stopReason"] == "max_tokens" || body["stopReason"] == "model_context_window_exceeded",
	}, message != nil
}

func (converse) compose(r *Response) object {
	content, stop := []any{}, "end_turn"
	for _, m := range r.Messages {
		block := object{"text": m.Text}
		if m.Role == Call {
			block = object{"toolUse": object{"toolUseId": m.ID, "name": m.Tool, "input": m.Content()}}
			stop = "tool_use"
		}
		content = append(content, block)
	}
	return object{
		"output":     object{"message": object{"role": "assistant", "content": content}},
		"stopReason": stop,
		"metrics":    object{"latencyMs": 0},
		"usage": object{
			"inputTokens":  r.InputTokens,
			"outputTokens": r.OutputTokens,
			"totalTokens":  r.InputTokens + r.OutputTokens,
		},
	}
}

func (converse) join(events []Event) (object, bool) {
	body, blocks := object{}, byIndex{}
	isComplete := false
	for _, e := range events {
		index := count(e.decoded["contentBlockIndex"])
		switch e.Name {
		case "contentBlockStart":
			extendBlock(blocks.at(index), value.AsObject(e.decoded["start"]))
		case "contentBlockDelta":
			extendBlock(blocks.at(index), value.AsObject(e.decoded["delta"]))
		case "messageStop", "metadata":
			merge(body, without(e.decoded, paddingFields...), false)
			isComplete = isComplete || e.Name == "messageStop"
		}
	}
	var content []any
	for _, block := range blocks.inOrder() {
		content = append(content, finishConverseBlock(block))
	}
	return with(body, object{"output": object{"message": object{"role": "assistant", "content": content}}}), isComplete
}

// finishConverseBlock turns what the deltas of a block add up to into the form that it has in a whole response.
func finishConverseBlock(block object) object {
	call, reasoning := value.AsObject(block["toolUse"]), value.AsObject(block["reasoningContent"])
	switch {
	case call != nil:
		input, ok := asJSON(call["input"])
		if !ok {
			input = jsontext.Value("{}")
		}
		call["input"] = input
	case reasoning != nil && reasoning["redactedContent"] == nil:
		block["reasoningContent"] = object{"reasoningText": reasoning}
	case block["citations"] != nil:
		content := []any{object{"text": block["text"]}}
		return object{"citationsContent": object{"content": content, "citations": block["citations"]}}
	}
	return block
}

func (converse) split(data []byte, body object, _ *Request) (events []Event) {
	// An app may print a call's input, so its keys must keep their order.
	var ordered struct {
		Output struct {
			Message struct {
				Content []struct {
					Call map[string]jsontext.Value `json:"toolUse"`
				} `json:"content"`
			} `json:"message"`
		} `json:"output"`
	}
	_ = json.Unmarshal(data, &ordered) // A body of another shape has no blocks to stream.

	emit := func(name string, fields object) { events = append(events, NewEvent(name, value.JSON(fields))) }
	emit("messageStart", object{"role": "assistant"})
	blocks := value.AsList(value.AsObject(value.AsObject(body["output"])["message"])["content"])
	for i, fields := range ordered.Output.Message.Content {
		block := value.AsObject(blocks[i])
		if call := value.AsObject(block["toolUse"]); call != nil {
			start := object{"toolUse": without(call, "input")}
			emit("contentBlockStart", object{"contentBlockIndex": i, "start": start})
		}
		for _, delta := range splitConverseBlock(block, fields.Call["input"]) {
			emit("contentBlockDelta", object{"contentBlockIndex": i, "delta": delta})
		}
		emit("contentBlockStop", object{"contentBlockIndex": i})
	}
	metadata := without(body, "output", "stopReason", "additionalModelResponseFields")
	emit("messageStop", without(body, append(slices.Collect(maps.Keys(metadata)), "output")...))
	emit("metadata", metadata)
	return events
}

// splitConverseBlock returns the deltas that make up a block. Each may hold only one field.
func splitConverseBlock(block object, input jsontext.Value) (deltas []object) {
	reasoning := value.AsObject(value.AsObject(block["reasoningContent"])["reasoningText"])
	cited := value.AsObject(block["citationsContent"])
	switch {
	case input.Compact() == nil:
		return []object{{"toolUse": object{"input": string(input)}}}
	case reasoning != nil:
		for _, key := range []string{"text", "signature"} {
			if reasoning[key] != nil {
				deltas = append(deltas, object{"reasoningContent": object{key: reasoning[key]}})
			}
		}
		return deltas
	case cited != nil:
		deltas = value.Objects(cited["content"])
		for _, citation := range value.AsList(cited["citations"]) {
			deltas = append(deltas, object{"citation": citation})
		}
		return deltas
	}
	return []object{block}
}

func (converse) stage(e Event) Stage {
	if e.Name == "messageStop" { // The event with the usage comes after it.
		return Closing
	}
	return Midway
}

func (converse) deltas(event object) []delta {
	name, fields := fmt.Sprint(count(event["contentBlockIndex"])), value.AsObject(event["delta"])
	found := appendDelta(nil, name, "/delta", fields, "text")
	found = appendDelta(found, name, "/delta/toolUse", value.AsObject(fields["toolUse"]), "input")
	reasoning := value.AsObject(fields["reasoningContent"])
	return appendDelta(found, name+" reasoning", "/delta/reasoningContent", reasoning, "text")
}

func readAWSEvent(in *bufio.Reader) (e *Event, frame []byte, err error) {
	var read bytes.Buffer
	message, err := eventstream.NewDecoder().Decode(io.TeeReader(in, &read), nil)
	if err != nil {
		return nil, read.Bytes(), err
	}
	header := func(name string) string {
		if v := message.Headers.Get(name); v != nil {
			return v.String()
		}
		return ""
	}
	event := NewEvent(cmp.Or(header(":event-type"), header(":exception-type")), message.Payload)
	if header(":message-type") == "error" {
		event = NewEvent(header(":error-code"), value.JSON(object{"message": header(":error-message")}))
	}
	event.Exception = header(":message-type") != "event"
	return &event, read.Bytes(), nil
}

func appendAWSEvent(out []byte, e Event) []byte {
	kind := "event"
	if e.Exception {
		kind = "exception"
	}
	message := eventstream.Message{Payload: e.Data}
	message.Headers.Set(":"+kind+"-type", eventstream.StringValue(e.Name))
	message.Headers.Set(":content-type", eventstream.StringValue("application/json"))
	message.Headers.Set(":message-type", eventstream.StringValue(kind))
	buffer := bytes.NewBuffer(out)
	_ = eventstream.NewEncoder().Encode(buffer, message) // Writing to a buffer does not fail.
	return buffer.Bytes()
}
