package spans_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/internal/observe/spans"
	"example.com/baton/harness/internal/observe/transcript"
	"example.com/baton/internal/value"
)

// span returns a span of one trace, which starts at the time that is its id. A parent of 0 is none.
func span(id, parent int, keysAndValues ...string) string {
	var attributes []string
	for i := 0; i < len(keysAndValues); i += 2 {
		const format = `{"key":"gen_ai.%s","value":{"stringValue":%s}}`
		attributes = append(attributes, fmt.Sprintf(format, keysAndValues[i], value.JSON(keysAndValues[i+1])))
	}
	const format = `{"traceId":"%032x","spanId":"%016x","parentSpanId":"%016x","startTimeUnixNano":"%[2]d000000000",` +
		`"endTimeUnixNano":"%[2]d500000000","attributes":[%[4]s]}`
	return fmt.Sprintf(format, 1, id, parent, strings.Join(attributes, ","))
}

func agent(id, parent int, name string) string {
	return span(id, parent, "operation.name", "invoke_agent", "agent.name", name)
}

const hello = `{"type":"text","content":"Hello."}`

func model(id, parent int, parts string, more ...string) string {
	return span(id, parent, append(more, "operation.name", "chat", "input.messages",
		`[{"role":"user","parts":[`+hello+`]}]`, "output.messages", `[{"role":"assistant","parts":[`+parts+`]}]`)...)
}

func decode(t *testing.T, all ...string) []*spans.Span {
	document := `{"resourceSpans":[{"scopeSpans":[{"spans":[` + strings.Join(all, ",") + `]}]}]}`
	decoded, err := spans.Decode([]byte(document))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return decoded
}

func sessionOf(t *testing.T, all ...string) (*transcript.Session, *spans.Problem) {
	open := spans.NewAssembler(spans.DefaultLimits)
	open.Add(decode(t, all...), value.Pos{}, 0)
	return open.Close()[0].Session()
}

func TestAModelCallBelongsToTheAgentAroundIt(t *testing.T) {
	s, _ := sessionOf(t, model(5, 4, hello), agent(4, 3, "billing"), model(2, 1, hello), agent(1, 0, "triage"),
		span(3, 1, "operation.name", "execute_tool", "tool.name", "specialist"))
	g := NewWithT(t)
	g.Expect(s.Exchanges).To(HaveExactElements(
		And(HaveField("Agent", "triage"), HaveField("Caller", "")),
		And(HaveField("Agent", "billing"), HaveField("Caller", "triage")),
	))
	g.Expect(s.Runs).To(HaveExactElements(And(HaveField("Tool", "specialist"), HaveField("HandsOver", true))))
}

func TestToolsAndAProvidersOwnCallsAreKept(t *testing.T) {
	const parts = `{"type":"server_tool_call","id":"1","name":"pay","server_tool_call":{"arguments":{"id":"a"}}},
		{"type":"server_tool_call_response","id":"1","server_tool_call_response":{"error":"down"}}`
	const tools = `[{"type":"function","name":"look","description":"Looks.","annotations":{"readOnlyHint":true}}]`
	s, _ := sessionOf(t, model(1, 0, parts, "tool.definitions", tools))
	g := NewWithT(t)
	g.Expect(s.Exchanges[0].Output()).To(HaveExactElements(
		And(HaveField("Tool", "pay"), HaveField("Text", `{"id":"a"}`)),
		And(HaveField("Role", chat.Result), HaveField("Failed", true)),
	))
	g.Expect(s.Exchanges[0].Request.Tools).
		To(HaveExactElements(And(HaveField("Description", "Looks."), HaveField("ReadOnly", HaveValue(BeTrue())))))
}

func TestAStoredHistoryIsRestoredFromTheTrace(t *testing.T) {
	s, _ := sessionOf(t, agent(1, 0, "x"), model(2, 1, hello), model(3, 1, hello, "request.previous_response.id", "r"))
	NewWithT(t).Expect(s.Exchanges[1].Request.Messages).To(HaveLen(3))
}

func TestATraceThatIsNotWholeIsNotJudged(t *testing.T) {
	for cause, only := range map[string]string{
		"parent of a span is missing": model(2, 1, hello),
		"provider holds":              model(1, 0, hello, "request.previous_response.id", "r"),
		"absent, empty or redacted":   span(1, 0, "operation.name", "chat"),
		"not whole JSON":              model(1, 0, `{"type":`),
		"no span of a model call":     agent(1, 0, "x"),
	} {
		_, problem := sessionOf(t, only)
		NewWithT(t).Expect(problem).To(HaveField("Cause", ContainSubstring(cause)))
	}
}

func TestATraceClosesOnceItIsWholeAndQuiet(t *testing.T) {
	g, open := NewWithT(t), spans.NewAssembler(spans.Limits{Quiet: 10, Held: 1 << 20})
	g.Expect(open.Add(decode(t, model(2, 1, hello)), value.Pos{}, 1)).To(BeEmpty())
	g.Expect(open.Add(nil, value.Pos{}, 100)).To(BeEmpty(), "its root is still to come")
	g.Expect(open.Add(decode(t, agent(1, 0, "x")), value.Pos{}, 1)).To(BeEmpty())
	g.Expect(open.Add(nil, value.Pos{}, 100)).To(HaveExactElements(HaveField("Late", false)))
	open.Add(decode(t, model(3, 1, hello)), value.Pos{}, 1)
	g.Expect(open.Close()).To(HaveExactElements(HaveField("Late", true)))
}
