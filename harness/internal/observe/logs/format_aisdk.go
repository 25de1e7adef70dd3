package logs

import (
	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/internal/observe/spans"
)

// aiSDK is the model messages of Vercel's AI SDK. They differ from Anthropic's mostly in the names of their fields.
var aiSDK = format{
	name:       "AI SDK",
	recognises: hasBlock(func(block object) bool { return block["type"] == "tool-call" }),
	wire:       chat.Messages,
	adapt: func(request, response object) {
		for _, block := range blocks(request, response) {
			spans.AdaptAISDKPart(block)
		}
	},
}
