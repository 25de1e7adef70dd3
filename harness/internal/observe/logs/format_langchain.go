package logs

import (
	"cmp"
	"slices"
	"strings"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/internal/value"
)

// langChain is LangChain's messages, as model_dump, messages_to_dict and dumpd write them.
var langChain = format{
	name:       "LangChain",
	recognises: func(request, _ object) bool { return isLangChain(request["messages"]) },
	wire:       chat.Completions,
	adapt: func(request, response object) {
		messages := value.AsList(request["messages"])
		for i, message := range messages {
			if role := langChainRole(value.AsObject(message)); role != "" {
				messages[i] = fromLangChain(value.AsObject(message), role)
			}
		}
		openAIChat.adapt(request, response)
	},
}

func isLangChain(messages any) bool {
	return slices.ContainsFunc(value.Objects(messages), func(message object) bool {
		return message["role"] == nil && langChainRole(message) != ""
	})
}

var langChainRoles = map[string]string{
	"human": "user", "ai": "assistant", "system": "system", "tool": "tool", "function": "function",
}

// langChainRole returns the role for a message's type or class, such as "ai" or "AIMessageChunk", or else "".
func langChainRole(message object) string {
	kind := value.AsString(message["type"])
	if class := value.AsList(message["id"]); len(class) > 0 {
		kind = value.AsString(class[len(class)-1])
	}
	kind, _, _ = strings.Cut(strings.ToLower(kind), "message")
	return langChainRoles[kind]
}

// fromLangChain converts one message. LangChain may hold a call three times: parsed, as the provider sent it, and as a
// block of the content. The first of those that is there is the one that is kept.
func fromLangChain(message object, role string) object {
	if fields := value.AsObject(value.FirstField(message, "kwargs", "data")); fields != nil {
		message = fields
	}
	out := object{"role": role, "content": message["content"], "name": message["name"]}
	out["tool_call_id"], out["status"] = message["tool_call_id"], message["status"]

	raw := value.AsObject(message["additional_kwargs"])
	calls := slices.Concat(value.AsList(message["tool_calls"]), value.AsList(message["invalid_tool_calls"]))
	if len(calls) == 0 {
		calls, out["function_call"] = value.AsList(raw["tool_calls"]), raw["function_call"]
	}
	for _, block := range value.Objects(message["content"]) {
		if !isCallType(value.AsString(block["type"])) {
			continue
		}
		id := cmp.Or(value.AsString(block["call_id"]), value.AsString(block["id"]))
		hasID := func(call any) bool { return value.AsString(value.AsObject(call)["id"]) == id }
		if !slices.ContainsFunc(calls, hasID) {
			arguments := value.FirstField(block, "args", "input", "arguments")
			calls = append(calls, object{"id": id, "name": block["name"], "args": arguments})
		}
		clear(block)
	}
	out["tool_calls"] = calls
	if calls == nil && value.AsList(message["tool_calls"]) == nil {
		out["tool_calls"] = message["tool_calls"] // It is absent, or of a type that will be reported.
	}
	return out
}
