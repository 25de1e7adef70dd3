package audit

import (
	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/internal/value"
)

// anthropicBlocks maps each type of block that is about a tool to the plain type that it is read as.
var anthropicBlocks = map[string]string{
	"tool_use": "tool_use", "mcp_tool_use": "tool_use", "server_tool_use": "tool_use",
	"tool_result": "tool_result", "mcp_tool_result": "tool_result",
}

var anthropicMessages = format{
	name:       "Anthropic Messages",
	recognises: hasBlock(func(block object) bool { return anthropicBlocks[value.AsString(block["type"])] != "" }),
	wire:       chat.Messages,
	adapt: func(request, response object) {
		for _, block := range blocks(request, response) {
			if plain := anthropicBlocks[value.AsString(block["type"])]; plain != "" {
				block["type"] = plain
			}
		}
	},
}
