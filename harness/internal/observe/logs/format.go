package logs

import (
	"maps"
	"slices"
	"strings"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/internal/observe/transcript"
	"example.com/baton/internal/value"
)

// object is a JSON object. A record is decoded for one reader alone, so a format may change its objects in place.
type object = map[string]any

// format is one way in which logs hold a conversation. Each has its own file, and an entry in [formats].
type format struct {
	name string
	// recognises reports whether a request, or the response that was logged with it, is in this format.
	recognises func(request, response object) bool
	// wire reads the request and the response. It is nil for a format that is only named in an error.
	wire *chat.Format
	// adapt, if set, first turns the request and the response into what wire reads. It leaves each tool call in
	// them exactly once.
	adapt func(request, response object)
}

// formats lists the formats whose logs need adapting, or cannot be read. The first that recognises a record reads it.
var formats = []format{
	{name: "ShareGPT", recognises: hasKey("conversations")},
	langChain,
	aiSDK,
	openAIResponses,
	anthropicMessages,
	openAIChat,
}

const formatFix = `write each conversation as {"id": …, "messages": […]}, in OpenAI's or Anthropic's format`

// readRecord decodes a record, and returns its conversation. It gives a problem unless every tool call was read, and
// no conversation if the record only continues one that its provider holds.
func readRecord(r record) (parsed any, conversation *transcript.Session, problem *unread) {
	if r.err != nil {
		return nil, nil, &unread{pos: r.pos, cause: "the file cannot be read here", detail: r.err.Error()}
	}
	parsed, err := value.ParseJSON(r.data)
	if err != nil {
		const fix = "put each conversation on one line, or all of them in one JSON array"
		return nil, nil, &unread{pos: r.pos, cause: "this line is not JSON", detail: err.Error(), fix: fix}
	}
	conversation, problem = readConversation(value.AsObject(parsed))
	if problem != nil {
		problem.pos = r.pos
	}
	return parsed, conversation, problem
}

func readConversation(logged object) (*transcript.Session, *unread) {
	joinAnswer(logged)
	request, response := requestAndResponse(logged)
	f, isKnown := formatOf(request, response)
	if !isKnown {
		if problem := otherExport(logged); problem != nil {
			return nil, problem
		}
		keys := "its keys are " + value.Short(slices.Sorted(maps.Keys(logged)))
		return nil, &unread{cause: "this is no conversation in a known format", detail: keys, fix: formatFix}
	}
	if f.wire == nil {
		return nil, &unread{cause: "this is in the format " + f.name + ", which audit does not read", fix: formatFix}
	}
	if f.adapt != nil {
		f.adapt(request, response)
	}
	if problem := checkRoles(request); problem != nil {
		return nil, problem
	}
	conversation := f.wire.ReadHistory(request)
	if f.wire.PointsAtStoredHistory(request, response) || chat.LacksHistory(conversation) {
		return nil, nil
	}
	answer, isAnswer := f.wire.ReadAnswer(response) // If it holds a tool call that was not read, checkCalls says so.
	conversation = chat.WithHostedCalls(append(conversation, answer...))
	if problem := checkCalls(logged, conversation, f.name); problem != nil {
		return nil, problem
	}
	if problem := checkAnswer(logged, conversation, f.name); problem != nil && !isAnswer {
		return nil, problem
	}
	session := transcript.FromConversation(conversation, f.wire.ReadTools(request))
	if len(session.Exchanges) == 0 {
		return nil, &unread{cause: "this conversation has no messages", fix: formatFix}
	}
	return session, nil
}

// formatOf returns the format of a record. Package chat knows those whose logs can be read as they are.
func formatOf(request, response object) (_ format, isKnown bool) {
	if wire := chat.ForLog(request, response); wire != nil {
		return format{name: wire.Name, wire: wire}, true
	}
	i := slices.IndexFunc(formats, func(f format) bool { return f.recognises(request, response) })
	if i < 0 {
		return format{}, false
	}
	return formats[i], true
}

// requestAndResponse finds the two bodies in a record. Each may stand under its own key, and there under "body", or
// its fields may be the record's own.
func requestAndResponse(logged object) (request, response object) {
	inside := func(o object, key string) object {
		if inner := value.AsObject(o[key]); inner != nil {
			return inner
		}
		return o
	}
	request = logged
	if logged["messages"] == nil {
		request = inside(inside(logged, "request"), "body")
	}
	return request, inside(inside(logged, "response"), "body")
}

var roles = []string{"system", "developer", "user", "assistant", "tool", "function"}

// checkRoles refuses an unknown role, because the assistant under another name would pass for a source of ids.
func checkRoles(request object) *unread {
	messages := value.AsList(request["messages"])
	for _, item := range value.Objects(request["input"]) {
		if item["role"] != nil {
			messages = append(slices.Clip(messages), item)
		}
	}
	for _, message := range messages {
		if role := value.AsString(value.AsObject(message)["role"]); !slices.Contains(roles, role) {
			fix := "write one of " + strings.Join(roles, ", ")
			return &unread{cause: "a message has an unknown role", detail: value.Short(role), fix: fix}
		}
	}
	return nil
}

func hasKey(key string) func(request, response object) bool {
	return func(request, _ object) bool { return request[key] != nil }
}

// hasBlock recognises a format by one part of a message's content.
func hasBlock(fits func(block object) bool) func(request, response object) bool {
	return func(request, response object) bool { return slices.ContainsFunc(blocks(request, response), fits) }
}

// blocks returns the parts of the content of each message, and of the response.
func blocks(request, response object) (found []object) {
	for _, message := range append(value.Objects(request["messages"]), response) {
		found = append(found, value.Objects(message["content"])...)
	}
	return found
}
