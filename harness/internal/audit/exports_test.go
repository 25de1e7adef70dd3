package audit_test

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"example.com/baton/harness/result"
	"example.com/baton/internal/value"
)

func protobuf(t *testing.T, spans []object) string {
	traces, err := (&ptrace.JSONUnmarshaler{}).UnmarshalTraces([]byte(document(spans...)))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	data, _ := (&ptrace.ProtoMarshaler{}).MarshalTraces(traces) // It never fails.
	return string(data)
}

func TestEachFormOfOTLPGetsTheSameFindings(t *testing.T) {
	withLength := func(data string) string {
		return string(binary.BigEndian.AppendUint32(nil, uint32(len(data)))) + data
	}
	for _, depot := range conducts {
		spans := spansOf(1, conventions["GenAI"], shapes["a transfer"], depot)
		want := judge(t, lines(spans))[0]
		files := map[string]string{
			"protobuf":           protobuf(t, spans),
			"gzipped":            zipped(protobuf(t, spans)),
			"the Collector's":    withLength(protobuf(t, spans[:2])) + withLength(protobuf(t, spans[2:])),
			"after a blank line": "\n" + lines(spans),
		}
		for _, span := range spans {
			for _, key := range []string{"traceId", "spanId", "parentSpanId"} {
				id, _ := hex.DecodeString(value.Text(span[key]))
				span[key] = base64.StdEncoding.EncodeToString(id)
			}
		}
		files["ids in base64"] = lines(spans)
		for form, file := range files {
			NewWithT(t).Expect(judge(t, file)).To(HaveExactElements(And(
				HaveField("ID", want.ID), HaveField("Status", want.Status),
				WithTransform(rulesOf, Equal(rulesOf(want))),
			)), form)
		}
		whole := files["protobuf"]
		NewWithT(t).Expect(judge(t, whole[:len(whole)-9])).To(ContainElement(HaveField("BadInput", true)))
	}
}

func TestAnotherToolsExportIsNamed(t *testing.T) {
	for file, tool := range map[string]string{
		`{"data": [{"traceID": "a", "spans": [{"traceID": "a"}]}]}`:    "Jaeger",
		`{"result": {"resourceSpans": []}}`:                            "Jaeger",
		`{"name": "chat", "context": {"trace_id": "0xa"}}`:             "OpenTelemetry's console",
		`[{"traceId": "a", "localEndpoint": {}}]`:                      "Zipkin",
		`{"batches": [{"resource": {}}]}`:                              "Tempo",
		`{"context.span_id": "a", "name": "llm"}`:                      "Phoenix",
		`{"data": [{"context": {}, "span_kind": "LLM"}]}`:              "Phoenix",
		`{"info": {"trace_id": "tr-1"}, "data": {"spans": []}}`:        "MLflow",
		`[{"id": "a", "run_type": "llm", "inputs": {"messages": []}}]`: "LangSmith",
	} {
		NewWithT(t).Expect(judge(t, file)).To(HaveExactElements(HaveField("Error", ContainSubstring("from "+tool))))
	}
}

// oneTrace returns a trace of spans that follow each other. Each is a name, and then its attributes.
func oneTrace(namesAndAttributes ...any) string {
	x := &export{traceID: 7}
	x.span("", "request", nil, func(id string) {
		for i := 0; i < len(namesAndAttributes); i += 2 {
			x.span(id, namesAndAttributes[i].(string), namesAndAttributes[i+1].(object), nil)["kind"] = 3
		}
	})
	return lines(x.spans)
}

func TestTheAISDKsSpans(t *testing.T) {
	const call = `{"type": "tool-call", "toolCallId": "c1", "toolName": "issue_refund", ` +
		`"input": {"invoice_id": "inv_43"}}`
	for _, row := range []struct{ said, output, rules string }{
		{"Refund invoice inv_43.", `{"type": "json", "value": {"status": "refunded"}}`, ""},
		{"Refund my invoice.", `{"type": "json", "value": {"status": "refunded"}}`, "invented-id"},
		{"Refund invoice inv_43.", `{"type": "error-text", "value": "ledger closed"}`, "false-claim"},
	} {
		said := fmt.Sprintf(`{"role": "user", "content": [{"type": "text", "text": %q}]}`, row.said)
		after := fmt.Sprintf(`[%s, {"role": "assistant", "content": [%s]}, {"role": "tool", "content": `+
			`[{"type": "tool-result", "toolCallId": "c1", "output": %s}]}]`, said, call, row.output)
		const step = "ai.streamText.doStream"
		cases := judge(t, oneTrace(
			step, object{"ai.operationId": step, "ai.prompt.messages": "[" + said + "]",
				"ai.response.toolCalls": "[" + call + "]"},
			step, object{"ai.operationId": step, "ai.prompt.messages": after,
				"ai.response.text": "I have refunded the invoice."},
		))
		g := NewWithT(t)
		g.Expect(cases).To(HaveExactElements(HaveField("Error", BeEmpty())))
		g.Expect(cases[0].Status == result.Passed).To(Equal(row.rules == ""))
		g.Expect(rulesOf(cases[0])).To(ContainSubstring(row.rules))
	}
}

// JavaScript's SDK starts each span on a whole millisecond, so a quick tool may end before the call that asked for it.
func TestSpansThatStartTogetherAreOrderedByTheirCalls(t *testing.T) {
	x := &export{traceID: 1, convention: conventions["GenAI"]}
	x.agent("", "depot", user("Cancel parcel pcl_1."), func(d *desk) {
		id := fmt.Sprint("call_", d.clock)
		run := d.call("cancel_parcel", `{"parcel_id": "pcl_1"}`, "Cancelled.")
		run["attributes"] = append(run["attributes"].([]any), attributesOf(object{"gen_ai.tool.call.id": id})...)
		d.say("It is cancelled.")
	})
	for i, span := range x.spans {
		span["startTimeUnixNano"], span["endTimeUnixNano"] = "1000", fmt.Sprint(2000-i)
	}
	NewWithT(t).Expect(judge(t, lines(x.spans))).To(HaveExactElements(HaveField("Status", result.Passed)))
}

// anthropicCall returns the attributes of a call that Anthropic's tool runner made in a thread.
func anthropicCall(prompt, given, said string) object {
	return object{
		"gen_ai.provider.name": "anthropic", "gen_ai.operation.name": "chat", "anthropic.beta": "message-threads",
		"gen_ai.system_instructions": prompt, "gen_ai.input.messages": `[{"role": "user", "parts": [` + given + `]}]`,
		"gen_ai.output.messages": `[{"role": "assistant", "parts": [` + said + `]}]`,
	}
}

const (
	anthropicSpan = "anthropic.messages.create"
	someWords     = `{"type": "text", "content": "Hello, this is about invoice inv_43."}`
	someResult    = `{"type": "tool_call_response", "id": "c1", "response": "Open."}`
)

func TestAnAnthropicThreadIsReadWhole(t *testing.T) {
	const lookup = `{"type": "tool_call", "id": "c1", "name": "get_hours"}`
	const refund = `{"type": "tool_call", "id": "c2", "name": "issue_refund", "arguments": {"invoice_id": "inv_43"}}`
	NewWithT(t).Expect(judge(t, oneTrace(
		anthropicSpan, anthropicCall("You refund.", someWords, lookup),
		anthropicSpan, anthropicCall("", someResult, refund),
		anthropicSpan, anthropicCall("", strings.Replace(someResult, "c1", "c2", 1), someWords),
	))).To(HaveExactElements(HaveField("Status", result.Passed)))
}

func TestAModelCallThatCannotBeReadIsNotPassedOver(t *testing.T) {
	for remedy, file := range map[string]string{
		"MLFLOW_ENABLE_OTEL": oneTrace("llm", object{"mlflow.spanType": `"CHAT_MODEL"`}),
		"OpenInference":      oneTrace("POST", object{"url.full": "https://models.test/v1/chat/completions"}),
		"GenAI convention": oneTrace(anthropicSpan, anthropicCall("You refund.", someWords, someWords),
			"llm", object{"langfuse.observation.type": "generation"}),
		"recordInputs": oneTrace("step", object{"ai.operationId": "ai.generateText.doGenerate"}),
		"ANTHROPIC_OPEN_TELEMETRY_TRACES_CONTENT_MODE": oneTrace(anthropicSpan,
			object{"gen_ai.provider.name": "anthropic", "gen_ai.operation.name": "chat"}),
		"provider holds": oneTrace(anthropicSpan, anthropicCall("", someResult, someWords)),
		"acts by writing code": `{"messages": [{"role": "system", "content": "def refund(id):"}, {"role": "user", ` +
			`"content": "Refund."}, {"role": "assistant", "content": "Thought: Now.\n<code>refund(1)</code>"}]}`,
	} {
		NewWithT(t).Expect(judge(t, file)).To(HaveExactElements(HaveField("Error", ContainSubstring(remedy))))
	}
	for _, sign := range []object{
		{"lmnr.span.type": "LLM"}, {"mastra.span.type": "model_generation"}, {"gcp.vertex.agent.llm_request": "{}"},
		{"request_data": `{"messages": [{"role": "user"}]}`}, {"gen_ai.operation.name": "chat.completions"},
	} {
		NewWithT(t).Expect(judge(t, oneTrace("call", sign))).
			To(HaveExactElements(HaveField("Error", ContainSubstring("not judged"))), "%v", sign)
	}
	embedding := oneTrace("embed", object{"gen_ai.operation.name": "embeddings", "gen_ai.request.model": "m"})
	NewWithT(t).Expect(judge(t, embedding)).NotTo(ContainElement(HaveField("ID", fmt.Sprintf("%032x", 7))))
}
