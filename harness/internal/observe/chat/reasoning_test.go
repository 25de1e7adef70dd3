package chat_test

import (
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/internal/value"
)

func TestAnIDLeavesTheReasoning(t *testing.T) {
	for _, row := range []struct {
		why        string
		format     *chat.Format
		sent, want string
	}{
		{"plain text loses the word", chat.Completions,
			`{"messages": [{"role": "assistant", "reasoning": "Refund inv_43 now", "reasoning_content": "inv_43"}]}`,
			`{"messages": [{"role": "assistant", "reasoning": "Refund  now", "reasoning_content": " "}]}`},
		{"an id may start a line", chat.Messages,
			`{"messages": [{"role": "assistant", "content": [{"type": "thinking", "thinking": "Found:\ninv_43"}]}]}`,
			`{"messages": [{"role": "assistant", "content": []}]}`},
		{"only the items made with it lose their ids", chat.Responses,
			`{"input": [{"type": "reasoning", "id": "rs_1", "summary": [{"text": "inv_43"}]},
				{"type": "message", "id": "msg_1"}, {"type": "function_call", "id": "fc_1", "call_id": "c1"},
				{"type": "reasoning", "id": "rs_2"}, {"type": "message", "id": "msg_2"}]}`,
			`{"input": [{"type": "message"}, {"type": "function_call", "call_id": "c1"},
				{"type": "reasoning", "id": "rs_2"}, {"type": "message", "id": "msg_2"}]}`},
	} {
		r := parse(t, row.format, row.sent)
		r.DropReasoning(func(text string) bool { return value.HasToken(text, "inv_43") })
		NewWithT(t).Expect(r.Body()).To(MatchJSON(row.want), row.why)
	}
}

func TestSealedReasoningLeavesTheHistory(t *testing.T) {
	for _, row := range []struct {
		format     *chat.Format
		sent, want string
	}{
		{chat.Responses,
			`{"input": [{"type": "reasoning", "id": "rs_1", "summary": []}, {"type": "message", "id": "msg_1"},
				{"type": "reasoning", "encrypted_content": "QUJD"}]}`,
			`{"input": [{"type": "message"}]}`},
		{chat.Messages,
			`{"messages": [{"role": "assistant", "content": [{"type": "thinking", "thinking": "", "signature": "QUJD"},
				{"type": "redacted_thinking", "data": "REVG"},
				{"type": "thinking", "thinking": "Easy", "signature": ""}]}]}`,
			`{"messages": [{"role": "assistant", "content": [
				{"type": "thinking", "thinking": "Easy", "signature": ""}]}]}`},
		{chat.Converse,
			`{"messages": [{"role": "assistant", "content": [{"reasoningContent": {"redactedContent": "QUJD"}},
				{"reasoningContent": {"reasoningText": {"text": "Easy", "signature": "REVG"}}}, {"text": "Hi"}]}]}`,
			`{"messages": [{"role": "assistant", "content": [{"text": "Hi"}]}]}`},
		{chat.GenerateContent,
			`{"contents": [{"role": "model", "parts": [{"thought": true, "text": "Easy", "thoughtSignature": "QUJD"},
				{"functionCall": {"name": "find"}, "thoughtSignature": "REVG"}]}]}`,
			`{"contents": [{"role": "model", "parts": [
				{"functionCall": {"name": "find"}, "thoughtSignature": "skip_thought_signature_validator"}]}]}`},
		{chat.Completions,
			`{"messages": [{"role": "assistant", "reasoning_details": [{"type": "reasoning.encrypted", "data": "QUJD"}],
				"tool_calls": [{"id": "c1", "extra_content": {"google": {"thought_signature": "REVG"}}}]}]}`,
			`{"messages": [{"role": "assistant", "reasoning_details": [], "tool_calls": [
				{"id": "c1", "extra_content": {
					"google": {"thought_signature": "skip_thought_signature_validator"}}}]}]}`},
	} {
		g, r := NewWithT(t), parse(t, row.format, row.sent)
		before, seals := spell(r.Messages), r.Seals()
		r.DropReasoning(func(text string) bool { return slices.Contains(seals, text) })
		g.Expect(r.Body()).To(MatchJSON(row.want), row.format.Name)
		g.Expect(r.Seals()).To(BeEmpty(), row.format.Name)
		g.Expect(spell(r.Messages)).To(Equal(before), "a recording of the request still matches")
	}
}

func TestAScriptedCallHasTheSignatureThatGeminiAccepts(t *testing.T) {
	body := chat.GenerateContent.Compose(&chat.Response{Messages: []chat.Message{{Role: chat.Call, Tool: "find"}}})
	NewWithT(t).Expect(string(body)).To(ContainSubstring(`"thoughtSignature":"skip_thought_signature_validator"`))
}
