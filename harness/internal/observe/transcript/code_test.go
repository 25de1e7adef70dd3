package transcript_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/internal/observe/transcript"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

const codePrompt = "def get_order(id):\ndef refund(id):\ndef final_answer(answer):"

// step has an agent's model answer a message with a text.
func step(r *transcript.Reader, prompt, given, text string) *transcript.Turn {
	messages := []chat.Message{{Role: chat.System, Text: prompt}, {Role: chat.User, Text: given}}
	t := r.Request(&transcript.Exchange{Agent: "billing", Request: &chat.Request{Messages: messages}})
	r.Respond(t, &chat.Response{Messages: []chat.Message{{Role: chat.Assistant, Text: text}}})
	return t
}

func TestTheAnswerInCode(t *testing.T) {
	const unknown = "(what its code worked out)"
	for code, want := range map[string]string{
		`<code>final_answer("Which \"order\"?")</code>`:                `Which "order"?`,
		"```py\nfinal_answer(answer='''Done.\nBye.''')\n```":           "Done.\nBye.",
		"<code>\ntext = ('Which '\n  'order?')\nfinal_answer(text)":    "Which order?",
		`{"thought": "", "code": "final_answer({'status': 'done'})"}`:  `{"status":"done"}`,
		"<code>\nfinal_answer(refund('o_1'))":                          unknown,
		"<code>\nif ok:\n  final_answer('Done.')\nfinal_answer('No.')": unknown,
	} {
		r := new(transcript.Reader)
		NewWithT(t).Expect(value.Text(r.Tools.Answer(step(r, codePrompt, "Refund", code)))).To(Equal(want), code)
	}
}

func TestCodeThatFailedGaveNoAnswer(t *testing.T) {
	r := new(transcript.Reader)
	first := step(r, codePrompt, "Refund", "<code>refund('o_1')\nfinal_answer('Done.')")
	step(r, codePrompt, "Call id: call_1\nError:\nNo such order.", "<code>final_answer('It failed.')")
	NewWithT(t).Expect(r.Tools.Answer(first)).To(BeNil())
}

func TestCodeIsSeenOnlyAtTheMocks(t *testing.T) {
	read, write := &trace.Call{}, &trace.Call{Write: true}
	for _, row := range []struct {
		why, prompt, text string
		call              *trace.Call
		unseen            []string
	}{
		{"no mock", codePrompt, "<code>get_order(1); refund(1)", nil, []string{"get_order", "refund"}},
		{"only the lookup has one", codePrompt, "<code>get_order(1); refund(1)", read, []string{"refund"}},
		{"the write has one", codePrompt, "<code>get_order(1); refund(1)", write, nil},
		{"a name in a string is no call", codePrompt, `<code>final_answer("Which one do I refund?")`, nil, nil},
		{"code for the user is no step", "Explain:\ndef refund(id):", "```python\nrefund(1)\n```", nil, nil},
	} {
		r := new(transcript.Reader)
		step(r, row.prompt, "Refund", row.text)
		if row.call != nil {
			r.CallAPI(row.call)
		}
		NewWithT(t).Expect(r.Tools.UnseenFunctions(r.Turns)).To(ConsistOf(row.unseen), row.why)
	}
}
