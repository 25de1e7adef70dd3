package spans

import (
	"regexp"
	"slices"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"example.com/baton/internal/value"
)

// MLflowRemedy and LangSmithRemedy say how the users of those tools get spans that can be read.
const (
	MLflowRemedy = "set MLFLOW_ENABLE_OTEL_GENAI_SEMCONV=true, and OTEL_EXPORTER_OTLP_TRACES_ENDPOINT to a Collector " +
		"that has a file exporter"
	LangSmithRemedy = "instrument the app with OpenInference's package for its framework, and send the spans to a " +
		"Collector that has a file exporter"
	anyRemedy = "instrument the model's client with OpenInference, OpenLLMetry or OpenTelemetry's GenAI convention"
)

// A sign says that a span which no convention reads may be a model call.
type sign struct {
	remedy string
	// isSure is false for a span that only names a model or its URL, or holds messages.
	isSure bool
}

var modelURL = value.Pattern(`(?:/chat/completions|/v1/responses|/v1/messages|[gG]enerateContent|/converse[-a-z]*)` +
	`(?:\?|$)`)

var (
	// modelKind matches an attribute, as KEY=VALUE, by which a tracing tool calls its span that of a model.
	modelKind = value.Pattern(`(?i)^[^=]*(?:kind|type)="?(?:llm|llm_request|chat_model|(?:model_)?generation)"?$`)
	// modelInput matches one that holds what a model is sent.
	modelInput = value.Pattern(`^[^=]*(?:llm_request|chat_ctx)=|"role": ?"user"`)
)

// hasAttribute reports whether any attribute with a text matches a pattern.
func hasAttribute(attributes pcommon.Map, pattern *regexp.Regexp) bool {
	for key, v := range attributes.All() {
		if pattern.MatchString(key + "=" + v.Str()) {
			return true
		}
	}
	return false
}

// readSigns notes the signs of a model call in a span of no known kind.
func readSigns(raw ptrace.Span, s *Span) {
	attributes := raw.Attributes()
	if has(attributes, "langsmith.span.kind") {
		s.model.setting = LangSmithRemedy
	}
	if s.kind != otherSpan {
		return
	}
	// A span with one of these has said that it is something else, such as an embedding.
	hasKind := textOf(attributes, "gen_ai.operation.name", "openinference.span.kind", "llm.request.type") != ""
	remedy := anyRemedy
	if has(attributes, "mlflow.spanType") {
		remedy = MLflowRemedy
	} else if has(attributes, "langsmith.span.kind") {
		remedy = LangSmithRemedy
	}
	switch {
	case hasAttribute(attributes, modelKind()),
		countOf(attributes, "gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens") > 0:
		s.sign = &sign{remedy, true}
	case !hasKind && textOf(attributes, "gen_ai.request.model", "llm.model_name") != "",
		!hasKind && hasAttribute(attributes, modelInput()),
		raw.Kind() == ptrace.SpanKindClient && modelURL().MatchString(textOf(attributes, "url.full", "http.url")):
		s.sign = &sign{remedy, false}
	}
}

// unreadCall finds a model call that is in no known convention. A span that lasts while a known model call does is
// taken for a wrapper of that call, or for a second record of it.
func (r *reader) unreadCall() *Problem {
	var known, signs []*Span
	for _, s := range r.trace.spans {
		if s.kind == modelSpan {
			known = append(known, s)
		} else if s.sign != nil && !s.failed && !r.of(s).inCheck {
			signs = append(signs, s)
		}
	}
	slices.SortFunc(signs, func(a, b *Span) int { return slices.Compare(a.id[:], b.id[:]) })
	for _, s := range signs {
		overlaps := func(call *Span) bool { return !call.began.After(s.ended) && !s.began.After(call.ended) }
		if known == nil || s.sign.isSure && !slices.ContainsFunc(known, overlaps) {
			return &Problem{Cause: "the span of a model call is in no convention that audit reads", Fix: s.sign.remedy}
		}
	}
	return nil
}
