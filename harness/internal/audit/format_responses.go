package audit

import (
	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/internal/value"
)

var openAIResponses = format{
	name: "OpenAI Responses",
	recognises: func(request, response object) bool {
		hasItems := value.AsList(request["input"]) != nil || value.AsList(response["output"]) != nil
		return hasItems && request["messages"] == nil
	},
	wire: chat.Responses,
	adapt: func(request, response object) {
		splitMCPCalls(request, "input")
		splitMCPCalls(response, "output")
	},
}

// splitMCPCalls turns each call that the provider made to an MCP server into an ordinary call and its result.
func splitMCPCalls(body object, key string) {
	var items []any
	for _, item := range value.AsList(body[key]) {
		items = append(items, item)
		if call := value.AsObject(item); call["type"] == "mcp_call" {
			call["type"], call["call_id"] = "function_call", call["id"]
			result := object{"type": "function_call_output", "call_id": call["id"], "output": call["output"]}
			items = append(items, result)
		}
	}
	if items != nil {
		body[key] = items
	}
}
