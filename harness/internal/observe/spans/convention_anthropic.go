package spans

import (
	"slices"
	"strings"

	"go.opentelemetry.io/collector/pdata/ptrace"

	"example.com/baton/harness/internal/observe/chat"
)

// readAnthropic reads what Anthropic's own SDKs add to the GenAI convention. They name each span after their method.
func readAnthropic(raw ptrace.Span, s *Span) {
	attributes := raw.Attributes()
	if !strings.HasPrefix(raw.Name(), "anthropic.") || !has(attributes, "gen_ai.provider.name") {
		return
	}
	switch s.kind {
	case agentSpan:
		s.label = ""
	case toolSpan:
		fill(&s.tool.result, resultText(parsed(textOf(attributes, "anthropic.tool_result.content"))))
	case modelSpan:
		if strings.Contains(raw.Name(), ".messages.") { // OpenLLMetry's span is anthropic.chat.
			s.model.setting = "set ANTHROPIC_OPEN_TELEMETRY_TRACES_CONTENT_MODE=content"
		}
		if textOf(attributes, "anthropic.content.truncated") == "true" {
			fill(&s.model.problem, &Problem{
				Cause: "the SDK cut the messages of a model call short",
				Fix:   "raise ANTHROPIC_OPEN_TELEMETRY_TRACES_MAX_CONTENT_BYTES",
			})
		}
		// Nothing marks a request that continues a thread, but it holds neither the prompt nor the model's own words.
		isHistory := func(m chat.Message) bool { return m.Role != chat.User && m.Role != chat.Result }
		usesThreads := strings.Contains(textOf(attributes, "anthropic.beta"), "message-threads")
		if usesThreads && !slices.ContainsFunc(s.model.input, isHistory) {
			s.model.storedHistory = true
		}
	}
}
