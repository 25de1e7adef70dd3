package logs

import (
	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/internal/value"
)

// aiSDK is the model messages of Vercel's AI SDK. They differ from Anthropic's mostly in the names of their fields.
var aiSDK = format{
	name:       "AI SDK",
	recognises: hasBlock(func(block object) bool { return block["type"] == "tool-call" }),
	wire:       chat.Messages,
	adapt: func(request, response object) {
		for _, block := range blocks(request, response) {
			switch block["type"] {
			case "tool-call":
				block["type"], block["id"], block["name"] = "tool_use", block["toolCallId"], block["toolName"]
				block["input"] = value.FirstField(block, "input", "args")
			case "tool-result":
				block["type"], block["tool_use_id"] = "tool_result", block["toolCallId"]
				block["content"] = value.FirstField(block, "output", "result")
				wrapped := value.AsObject(block["output"])
				if wrapped["value"] != nil {
					block["content"] = wrapped["value"]
				}
				kind := wrapped["type"]
				block["is_error"] = kind == "error-text" || kind == "error-json" || kind == "execution-denied" ||
					block["isError"] == true
			}
		}
	},
}
