package audit

import (
	"cmp"
	"slices"
	"strings"

	"example.com/baton/harness/internal/observe/chat"
)

// langChain is LangChain's messages, as model_dump, messages_to_dict and dumpd write them.
var langChain = format{
	name: "LangChain",
	recognises: func(request, _ object) bool {
		return slices.ContainsFunc(objects(request["messages"]), func(message object) bool {
			return message["role"] == nil && langChainRole(message) != ""
		})
	},
	wire: chat.Completions,
	adapt: func(request, response object) {
		messages := list(request["messages"])
		for i, message := range messages {
			if role := langChainRole(child(message)); role != "" {
				messages[i] = fromLangChain(child(message), role)
			}
		}
		openAIChat.adapt(request, response)
	},
}

var langChainRoles = map[string]string{
	"human": "user", "ai": "assistant", "system": "system", "tool": "tool", "function": "function",
}

// langChainRole returns the role for a message's type or class, such as "ai" or "AIMessageChunk", or else "".
func langChainRole(message object) string {
	kind := text(message["type"])
	if class := list(message["id"]); len(class) > 0 {
		kind = text(class[len(class)-1])
	}
	kind, _, _ = strings.Cut(strings.ToLower(kind), "message")
	return langChainRoles[kind]
}

// fromLangChain converts one message. LangChain may hold a call three times: parsed, as the provider sent it, and as a
// block of the content. The first of those that is there is the one that is kept.
func fromLangChain(message object, role string) object {
	if fields := child(first(message, "kwargs", "data")); fields != nil {
		message = fields
	}
	out := object{"role": role, "content": message["content"], "name": message["name"]}
	out["tool_call_id"] = message["tool_call_id"]

	raw := child(message["additional_kwargs"])
	calls := slices.Concat(list(message["tool_calls"]), list(message["invalid_tool_calls"]))
	if len(calls) == 0 {
		calls, out["function_call"] = list(raw["tool_calls"]), raw["function_call"]
	}
	for _, block := range objects(message["content"]) {
		if !isCallType(text(block["type"])) {
			continue
		}
		id := cmp.Or(text(block["call_id"]), text(block["id"]))
		if !slices.ContainsFunc(calls, func(call any) bool { return text(child(call)["id"]) == id }) {
			arguments := first(block, "args", "input", "arguments")
			calls = append(calls, object{"id": id, "name": block["name"], "args": arguments})
		}
		clear(block)
	}
	out["tool_calls"] = calls
	if calls == nil && list(message["tool_calls"]) == nil {
		out["tool_calls"] = message["tool_calls"] // It is absent, or of a type that will be reported.
	}
	return out
}
