package logs

import (
	"slices"

	"example.com/baton/harness/internal/observe/spans"
	"example.com/baton/internal/value"
)

const useCollector = "send the spans to a Collector that has a file exporter"

// otherExports are the forms in which tracing tools give their own traces. Each has paths that tell it, with the
// tools in an order in which no earlier one's path fits a later one's export.
var otherExports = []struct {
	tool, fix string
	paths     []string
}{
	{"Jaeger", "get /api/v3/traces/ID from Jaeger, and give its OTLP: jq .result",
		[]string{"data[0].spans[0].traceID", "spans[0].traceID", "result.resourceSpans"}},
	{"Tempo", "give the OTLP within it: jq '{resourceSpans: (.batches // .trace.resourceSpans)}'",
		[]string{"batches[0].resource", "batches[0].scopeSpans", "trace.resourceSpans"}},
	{"LangSmith", spans.LangSmithRemedy, []string{"run_type", "runs[0].run_type"}},
	{"MLflow", spans.MLflowRemedy,
		[]string{"data.spans", "traces[0].data.spans", "$.spans[0].attributes['mlflow.spanType']"}},
	{"Phoenix", "get /v1/projects/NAME/spans/otlpv1 from Phoenix, and wrap each page: " +
		"jq -c '{resourceSpans: [{scopeSpans: [{spans: .data}]}]}'",
		[]string{"span_kind", "data[0].span_kind", "data[0].span_id", "$['context.span_id']"}},
	{"Zipkin", useCollector, []string{"localEndpoint"}},
	{"OpenTelemetry's console exporter", useCollector, []string{"context.trace_id"}},
}

// otherExport returns the problem of a record that is another tool's export, or nil.
func otherExport(logged object) *unread {
	isThere := func(path value.Path) bool {
		_, found := path.First(logged)
		return found
	}
	for _, export := range otherExports {
		if slices.ContainsFunc(value.MustPaths(export.paths...), isThere) {
			return &unread{cause: "this is an export from " + export.tool + ", and audit reads OTLP", fix: export.fix}
		}
	}
	return nil
}
