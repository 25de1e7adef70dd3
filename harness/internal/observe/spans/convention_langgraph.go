package spans

import (
	"cmp"
	"strings"

	"go.opentelemetry.io/collector/pdata/ptrace"

	"example.com/baton/internal/value"
)

// readLangGraph reads what LangChain and LangGraph put into spans under any convention: their metadata, the message
// around a tool's result, and the exception by which a graph hands over.
func readLangGraph(raw ptrace.Span, s *Span) {
	attributes := raw.Attributes()
	var metadata object
	if text := textOf(attributes, "metadata"); strings.Contains(text, `"l`) {
		metadata = value.AsObject(parsed(text))
	}
	property := func(name string) string {
		own := textOf(attributes, "traceloop.association.properties."+name, "langsmith.metadata."+name)
		return cmp.Or(own, fieldText(metadata, name))
	}
	// The metadata's name is the inner one where an instrumentation also copies the outer graph's to each span.
	s.agent = cmp.Or(property("lc_agent_name"), s.agent)
	s.isGraphNode = s.kind != modelSpan && s.kind != toolSpan && s.label != "" && s.label == property("langgraph_node")

	if s.failed && strings.Contains(failureOf(raw), "ParentCommand") {
		s.failed, s.handsOver = false, true
	}
	if s.kind == toolSpan {
		unwrapToolMessage(s)
	}
}

// failureOf returns the texts that may name the type of a span's exception.
func failureOf(raw ptrace.Span) string {
	texts := []string{textOf(raw.Attributes(), "error.type"), raw.Status().Message()}
	for _, event := range raw.Events().All() {
		texts = append(texts, textOf(event.Attributes(), "exception.type"))
	}
	return strings.Join(texts, " ")
}

func unwrapToolMessage(s *Span) {
	result := value.AsObject(parsed(s.tool.result))
	if result["goto"] != nil && result["graph"] == "__parent__" {
		s.handsOver = true
	}
	if fields := value.AsObject(value.FirstField(result, "kwargs", "data")); fields != nil {
		result = fields
	}
	if result["type"] != "tool" || result["tool_call_id"] == nil {
		return
	}
	s.tool.result = resultText(result["content"])
	fill(&s.tool.callID, fieldText(result, "tool_call_id"))
	s.failed = s.failed || result["status"] == "error"
}
