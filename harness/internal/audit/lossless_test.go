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

func TestAGenerationsOutputIsJudged(t *testing.T) {
	for _, input := range []string{`[USER]`, `{"messages":[USER]}`, `"Cancel ord_17."`} {
		for _, output := range []string{claim, `"I have cancelled the order."`} {
			NewWithT(t).Expect(judge(t, fill(`{"input":`+input+`,"output":`+output+`}`, ""))).
				To(HaveExactElements(HaveField("Findings", ContainElement(HaveField("Rule", "false-claim")))), input)
		}
	}
}

func TestALogWhoseHistoryTheProviderHoldsIsNotJudged(t *testing.T) {
	for _, line := range []string{
		`{"previous_response_id":"resp_0","input":[USER]}`,
		`{"conversation":{"id":"conv_0"},"input":[USER]}`,
		`{"thread":{"type":"continue","previous_message_id":"msg_0"},"messages":[USER]}`,
	} {
		NewWithT(t).Expect(judge(t, fill(line, ""))).
			To(HaveExactElements(HaveField("Error", ContainSubstring("not judged: the model's provider holds"))))
	}
}
