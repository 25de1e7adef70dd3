// Package spans reads OpenTelemetry spans, and gives each trace as a [transcript.Session].
//
// [Decode] reads one OTLP document, and keeps of each span only what the conventions understand. An [Assembler]
// gathers the spans of each trace, and [Trace.Session] finds the agents and the order of their work. A convention is
// one file, and one entry in the list of conventions.
package spans

import (
	"cmp"
	"time"
	"unique"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"example.com/baton/harness/internal/observe/chat"
)

// A convention fills in what a span's attributes and events say in one vocabulary. It leaves alone what an earlier
// convention has filled in, since instrumentations mix them.
type convention func(raw ptrace.Span, s *Span)

var conventions = []convention{
	readOpenInference, readGenAI, readOpenLLMetry, readGenAIEvents, readAnthropic, readAISDK, readLangGraph, readSigns,
}

// A kind says what a span stands for.
type kind int

const (
	otherSpan kind = iota
	agentSpan
	modelSpan
	toolSpan
	checkSpan // a guardrail or an evaluation, whose model calls are no agent's work
)

// Span is what matters of one span.
type Span struct {
	traceID      pcommon.TraceID
	id, parent   pcommon.SpanID
	began, ended time.Time
	// startsService says that its parent, if it has one, belongs to another process.
	startsService bool
	failed        bool

	kind  kind
	label string // its own name, less what an instrumentation adds to it
	agent string // the agent that it names as its owner, or ""
	// isGraphNode says that it is one node of a graph, and that its parent is the graph.
	isGraphNode bool
	handsOver   bool // it passes control to another agent

	model modelCall
	tool  toolRun
	sign  *sign // nil unless it may be a model call that no convention reads
}

// modelCall is the part of a [Span] that only a model call has.
type modelCall struct {
	name                      string
	input, output             []chat.Message
	inputTokens, outputTokens int
	tools                     []definition // of those that it was offered
	// storedHistory says that the provider holds the earlier messages, so that input has only the new ones.
	storedHistory bool
	// setting names what makes its instrumentation capture messages.
	setting string
	// problem says why the messages cannot be trusted to be whole, or is nil.
	problem *Problem
}

// A definition is the JSON of one tool or of a list of them. It is interned, since it is long and every span of an
// agent repeats it.
type definition = unique.Handle[string]

// offer notes the definition of tools that the model was offered, unless it is empty.
func (c *modelCall) offer(text string) {
	if text != "" && text != "[]" {
		c.tools = append(c.tools, unique.Make(text))
	}
}

// toolRun is the part of a [Span] that only the run of a tool has.
type toolRun struct{ name, callID, arguments, result string }

// remoteParent is the bit of a span's flags that OTLP calls SPAN_FLAGS_CONTEXT_IS_REMOTE_MASK.
const remoteParent = 0x200

func read(raw ptrace.Span) *Span {
	isCalled := raw.Kind() == ptrace.SpanKindServer || raw.Kind() == ptrace.SpanKindConsumer
	s := &Span{
		traceID: raw.TraceID(), id: raw.SpanID(), parent: raw.ParentSpanID(),
		began: raw.StartTimestamp().AsTime(), ended: raw.EndTimestamp().AsTime(),
		startsService: isCalled || raw.Flags()&remoteParent != 0,
		failed:        raw.Status().Code() == ptrace.StatusCodeError,
		label:         raw.Name(),
	}
	for _, convention := range conventions {
		convention(raw, s)
	}
	if s.kind == modelSpan {
		s.model.problem = cmp.Or(checkLimits(raw), s.model.problem, s.model.checkContent())
	}
	return s
}

// checkLimits finds a span from which the SDK has dropped something, which may have been a message.
func checkLimits(raw ptrace.Span) *Problem {
	isCut := false
	for _, event := range raw.Events().All() {
		isCut = isCut || raw.DroppedEventsCount() > 0 && isMessageEvent(event)
	}
	if raw.DroppedAttributesCount() == 0 && !isCut {
		return nil
	}
	return &Problem{
		Cause: "the SDK dropped attributes or events of a model call",
		Fix:   "raise OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT and OTEL_SPAN_EVENT_COUNT_LIMIT",
	}
}

// size estimates the bytes that a span holds.
func (s *Span) size() int {
	const spanOverhead, messageOverhead = 400, 100
	size := spanOverhead + len(s.label) + len(s.tool.arguments) + len(s.tool.result)
	for _, messages := range [][]chat.Message{s.model.input, s.model.output} {
		for _, m := range messages {
			size += messageOverhead + len(m.Text)
		}
	}
	return size
}

// setKind gives the span a kind, unless it has one.
func (s *Span) setKind(k kind) { s.kind = cmp.Or(s.kind, k) }

// fill gives a field a value, unless it has one.
func fill[T comparable](field *T, v T) { *field = cmp.Or(*field, v) }
