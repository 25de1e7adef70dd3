package logs

import (
	"strings"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/internal/value"
)

var anthropicMessages = format{
	name: "Anthropic Messages",
	recognises: hasBlock(func(block object) bool {
		kind := value.AsString(block["type"])
		return strings.HasSuffix(kind, "tool_use") || strings.HasSuffix(kind, "tool_result")
	}),
	wire: chat.Messages,
}
