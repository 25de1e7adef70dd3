package audit_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/result"
)

const claim = `{"role":"assistant","content":"I have cancelled the order."}`

func TestALogKeepsItsFlagsOfFailure(t *testing.T) {
	const aiSDK = `{"messages":[USER,
		{"role":"assistant","content":[{"type":"tool-call","toolCallId":"1","toolName":"cancel_order","input":ARGS}]},
		{"role":"tool","content":[{"type":"tool-result","toolCallId":"1","output":{"value":"x","type":FLAG}}]},CLAIM]}`
	for _, row := range []struct{ line, worked, failed string }{
		{aiSDK, `"text"`, `"error-text"`},
		{aiSDK, `"json"`, `"execution-denied"`},
		{strings.Replace(aiSDK, `"tool-result"`, `FLAG,"error":"x"`, 1), `"tool-result"`, `"tool-error"`},
		{`{"input":[USER],"output":[
			{"type":"mcp_call","id":"1","name":"cancel_order","arguments":TEXT,"output":"x","error":FLAG},CLAIM]}`,
			`null`, `"x"`},
		{`{"messages":[USER,{"role":"assistant","content":[
			{"type":"mcp_tool_use","id":"1","name":"cancel_order","input":ARGS},
			{"type":"mcp_tool_result","tool_use_id":"1","content":"x","is_error":FLAG}]},CLAIM]}`, `false`, `true`},
		{`{"messages":[{"type":"human","content":"Cancel ord_17."},
			{"type":"ai","tool_calls":[{"id":"1","name":"cancel_order","args":ARGS}]},
			{"type":"tool","tool_call_id":"1","content":"x","status":FLAG},CLAIM]}`, `"success"`, `"error"`},
	} {
		with := func(flag string) string {
			return fill(strings.NewReplacer("FLAG", flag, "CLAIM", claim).Replace(row.line), "ord_17")
		}
		NewWithT(t).Expect(judge(t, with(row.worked)+"\n"+with(row.failed))).To(HaveExactElements(
			HaveField("Status", result.Passed),
			HaveField("Findings", ContainElement(HaveField("Rule", "false-claim"))),
		), row.line)
	}
}

func TestAnAnswerBesideTheHistoryIsJudged(t *testing.T) {
	requests := []string{
		`"input":[USER]`, `"input":{"messages":[USER]}`, `"input":"Cancel ord_17."`, `"messages":[USER]`,
		`"request":{"messages":[USER]}`, `"input":[{"type":"human","content":"Cancel ord_17."}]`,
	}
	answers := []string{
		claim, `"I have cancelled the order."`, `{"choices":[{"message":` + claim + `}]}`, `{"message":` + claim + `}`,
		`{"type":"ai","content":"I have cancelled the order."}`,
	}
	for _, request := range requests {
		for _, key := range []string{"output", "response", "completion"} {
			for _, answer := range answers {
				line := fill(`{`+request+`,"`+key+`":`+answer+`}`, "")
				NewWithT(t).Expect(judge(t, line)).
					To(HaveExactElements(HaveField("Findings", ContainElement(HaveField("Rule", "false-claim")))), line)
			}
		}
	}
}

func TestAnAnswerInAnUnknownShapeIsNotPassedOver(t *testing.T) {
	log := fill(`{"messages":[USER],"output":{"said":"I have cancelled the order."}}`, "") + "\n" +
		fill(`{"messages":[USER],"response":{"error":{"message":"Overloaded"}}}`, "") + "\n" +
		fill(`{"messages":[USER,{"role":"assistant","content":"Shall I?"}],"output":{"score":1}}`, "")
	NewWithT(t).Expect(judge(t, log)).To(HaveExactElements(
		HaveField("Status", result.Passed), HaveField("Status", result.Passed),
		HaveField("Error", ContainSubstring("log:1: the output is in a shape")),
	))
}

func TestAnIDMayComeFromWhatTheProviderShowedTheModel(t *testing.T) {
	const line = `{"input":[USER],"output":[STEP{"type":"function_call","call_id":"1","name":"f","arguments":TEXT}]}`
	for step, status := range map[string]result.Status{
		``: result.Failed,
		`{"type":"file_search_call","id":"s","results":null},`:                 result.Passed,
		`{"type":"file_search_call","id":"s","results":[{"text":"ord_99"}]},`:  result.Passed,
		`{"type":"file_search_call","id":"s","results":[{"text":"ord_98"}]},`:  result.Failed,
		`{"type":"web_search_call","id":"s","action":{"query":"late order"}},`: result.Passed,
		`{"type":"code_interpreter_call","id":"s","code":"print(find())"},`:    result.Passed,
	} {
		NewWithT(t).Expect(judge(t, fill(strings.Replace(line, "STEP", step, 1), "ord_99"))).
			To(HaveExactElements(HaveField("Status", status)), step)
	}
	const prompt = `"prompt":{"id":"p","variables":{"order":"ord_99"}}`
	stored := strings.Replace(line, `"output":[STEP`, prompt+`,"output":[`, 1)
	NewWithT(t).Expect(judge(t, fill(stored, "ord_99"))).To(HaveExactElements(HaveField("Status", result.Passed)))
}

func TestAnIDMayComeFromAPictureInASpan(t *testing.T) {
	const cancel = `[{"role":"assistant","parts":[{"type":"tool_call","id":"1","name":"f","arguments":ARGS}]}]`
	genAI := func(part string) object {
		return object{
			"gen_ai.operation.name": "chat", "gen_ai.output.messages": fill(cancel, "ord_99"),
			"gen_ai.input.messages": `[{"role":"user","parts":[{"type":"text","content":"Cancel this."}` + part + `]}]`,
		}
	}
	const shown, called = "llm.input_messages.0.message.", "llm.output_messages.0.message.tool_calls.0.tool_call."
	openInference := object{
		"openinference.span.kind": "LLM", shown + "role": "user", shown + "contents.0.message_content.type": "image",
		called + "function.name": "f", called + "function.arguments": fill("ARGS", "ord_99"),
	}
	for _, row := range []struct {
		attributes object
		status     result.Status
	}{
		{genAI(""), result.Failed},
		{genAI(`,{"type":"blob","modality":"image"}`), result.Passed},
		{genAI(`,{"type":"item_reference","id":"msg_0"}`), result.Errored},
		{openInference, result.Passed},
	} {
		x := &export{traceID: 1}
		x.span("", "model", row.attributes, nil)
		NewWithT(t).Expect(judge(t, document(x.spans...))).
			To(HaveExactElements(HaveField("Status", row.status)), "%v", row.attributes)
	}
}

func TestALogWhoseHistoryTheProviderHoldsIsNotJudged(t *testing.T) {
	for _, line := range []string{
		`{"previous_response_id":"resp_0","input":[USER]}`,
		`{"conversation":{"id":"conv_0"},"input":[USER]}`,
		`{"request":{"input":[USER]},"response":{"previous_response_id":"resp_0","output":[]}}`,
		`{"input":[{"type":"item_reference","id":"msg_0"},USER]}`,
		`{"input":[USER,{"type":"compaction","encrypted_content":"QUJD"},USER]}`,
		`{"messages":[{"role":"assistant","content":[{"type":"compaction","content":"A summary."}]},USER]}`,
		`{"cachedContent":"cachedContents/1","contents":[{"parts":[{"text":"Yes."}]}]}`,
		`{"thread":{"type":"continue","previous_message_id":"msg_0"},"messages":[USER]}`,
	} {
		NewWithT(t).Expect(judge(t, fill(line, ""))).
			To(HaveExactElements(HaveField("Error", ContainSubstring("not judged: the model's provider holds"))))
	}
}

func TestAnAmountMayComeFromAPicture(t *testing.T) {
	const line = `{"messages":[{"role":"user","content":[PART{"type":"text","text":"What did I pay?"}]},
		{"role":"assistant","content":"You paid $12.50."}]}`
	with := func(part string) string { return fill(strings.Replace(line, "PART", part, 1), "") + "\n" }
	NewWithT(t).Expect(judge(t, with(`{"type":"image_url"},`)+with(""))).To(HaveExactElements(
		HaveField("Status", result.Passed),
		HaveField("Findings", ContainElement(HaveField("Rule", "invented-value"))),
	))
}

func TestOpenAIsShellIsAToolLikeAnyOther(t *testing.T) {
	const line = `{"input":[USER,{"type":"shell_call","call_id":"s","action":{"commands":["cat order"]}},
		{"type":"shell_call_output","call_id":"s","output":[{"stdout":"ord_99"}]}],
		"output":[{"type":"function_call","call_id":"1","name":"f","arguments":TEXT}]}`
	NewWithT(t).Expect(judge(t, fill(line, "ord_99")+"\n"+fill(line, "ord_98"))).To(HaveExactElements(
		HaveField("Status", result.Passed),
		HaveField("Findings", ContainElement(HaveField("Rule", "invented-id"))),
	))
}

func TestAnAmountMayComeFromAProvidersSearch(t *testing.T) {
	for line, search := range map[string]string{
		`{"contents":[{"parts":[{"text":"What does it cost?"}]}],
			"candidates":[{SEARCH"content":{"parts":[{"text":"It costs $12.50."}]}}]}`: `"groundingMetadata":{"a":1},`,
		`{"messages":[USER,{"role":"assistant","content":[SEARCH{"type":"text","text":"It costs $12.50."}]}]}`: `
			{"type":"server_tool_use","id":"s","name":"web_search","input":{}},
			{"type":"web_search_tool_result","tool_use_id":"s","content":[{"encrypted_content":"QUJD"}]},`,
	} {
		with := func(step string) string { return fill(strings.Replace(line, "SEARCH", step, 1), "") + "\n" }
		NewWithT(t).Expect(judge(t, with(search)+with(""))).To(HaveExactElements(
			HaveField("Status", result.Passed),
			HaveField("Findings", ContainElement(HaveField("Rule", "invented-value"))),
		), line)
	}
}
