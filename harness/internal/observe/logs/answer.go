package logs

import (
	"maps"
	"slices"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/internal/value"
)

// answerKeys are where a record may hold the model's last answer, apart from the history.
var answerKeys = []string{"output", "response", "completion"}

// joinAnswer serves a record whose answer is one message or one text, as Langfuse writes a generation. It moves that
// answer to the end of the record's history.
func joinAnswer(logged object) {
	i := slices.IndexFunc(answerKeys, func(key string) bool { return messageIn(logged[key]) != nil })
	if i < 0 {
		return
	}
	if request := value.AsObject(logged["input"]); request["messages"] != nil {
		delete(logged, "input")
		maps.Copy(logged, request)
	}
	request, _ := requestAndResponse(logged)
	if text, isText := request["input"].(string); isText && request["messages"] == nil {
		request["input"] = []any{object{"role": "user", "content": text}}
	}
	history := "messages"
	isItem := func(item object) bool { return item["call_id"] != nil || item["role"] == nil }
	switch {
	case request["messages"] != nil:
	case slices.ContainsFunc(value.Objects(request["input"]), isItem) && !isLangChain(request["input"]):
		history = "input"
	case value.AsList(request["input"]) != nil:
		request["messages"], request["input"] = request["input"], nil
	default:
		return
	}
	request[history] = append(value.AsList(request[history]), messageIn(logged[answerKeys[i]]))
	delete(logged, answerKeys[i])
}

// messageIn returns the message that an answer is or wraps, or nil.
func messageIn(answer any) object {
	if text, isText := answer.(string); isText {
		return object{"role": "assistant", "content": text}
	}
	message := value.AsObject(answer)
	if choices := value.Objects(message["choices"]); len(choices) > 0 {
		message = choices[0]
	}
	if inner := value.AsObject(message["message"]); inner != nil {
		message = inner
	}
	if message["role"] == nil && langChainRole(message) == "" {
		return nil
	}
	return message
}

// checkAnswer is for a record whose answer was not read. It refuses one that seems to hold an answer all the same,
// since a claim in it would go unjudged. A failed call has none.
func checkAnswer(logged object, conversation []chat.Message, formatName string) *unread {
	isAnswered := len(conversation) > 0 && conversation[len(conversation)-1].Role == chat.Assistant
	for _, key := range answerKeys {
		if !isAnswered && holdsData(logged[key]) && value.Named(logged[key], "error") == nil {
			return &unread{
				cause:  "the " + key + " is in a shape that the format " + formatName + " does not have",
				detail: value.Short(logged[key]), fix: formatFix,
			}
		}
	}
	return nil
}
