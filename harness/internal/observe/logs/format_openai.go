package logs

import (
	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/internal/value"
)

var openAIChat = format{
	name:       "OpenAI Chat Completions",
	recognises: hasKey("messages"),
	wire:       chat.Completions,
	adapt: func(request, _ object) {
		if prompt := request["system"]; prompt != nil { // Some loggers keep the prompt beside the messages.
			system := object{"role": "system", "content": prompt}
			request["messages"] = append([]any{system}, value.AsList(request["messages"])...)
		}
		for _, message := range value.Objects(request["messages"]) {
			for _, call := range value.Objects(message["tool_calls"]) {
				nestFunction(call)
			}
		}
	},
}

// nestFunction turns a flat call, such as LangChain's {"name", "args"}, into one of Chat Completions.
func nestFunction(call object) {
	if call["function"] != nil || call["custom"] != nil {
		return
	}
	function := object{"name": call["name"]}
	for _, key := range []string{"args", "arguments", "input", "parameters"} {
		if call[key] != nil {
			function["arguments"] = call[key]
			delete(call, key)
			break
		}
	}
	call["function"] = function
}
