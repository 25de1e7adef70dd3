package chat_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/internal/value"
)

// sameConversation is one conversation, as a client of each format sends it.
var sameConversation = map[*chat.Format]string{
	chat.Completions: `{"model":"m","temperature":0,"user":"u1",
		"tools":[{"type":"function","function":{"name":"find","strict":false,"parameters":{"z":1,"a":2}}}],
		"messages":[
			{"role":"developer","content":"Be brief."},
			{"role":"user","content":[{"type":"text","text":"I am cus_1."}]},
			{"role":"assistant","content":null,"tool_calls":[
				{"id":"c1","type":"function","function":{"name":"find","arguments":"{\"id\":\"cus_1\"}"}}]},
			{"role":"tool","tool_call_id":"c1","content":"cus_1 is Ada"}]}`,
	chat.Responses: `{"model":"m","temperature":0,"include":[],"instructions":"Be brief.",
		"tools":[{"type":"function","name":"find","parameters":{"z":1,"a":2}}],
		"input":[
			{"role":"user","content":"I am cus_1."},
			{"type":"reasoning","id":"rs_1","summary":[{"type":"summary_text","text":"cus_1 wants help"}]},
			{"type":"function_call","id":"fc_1","call_id":"c1","name":"find","arguments":"{\"id\":\"cus_1\"}"},
			{"type":"function_call_output","call_id":"c1","output":"cus_1 is Ada"}]}`,
	chat.Messages: `{"model":"m","temperature":0,"tools":[{"name":"find","input_schema":{"z":1,"a":2}}],
		"system":[{"type":"text","text":"x-anthropic-billing-header: 7"},{"type":"text","text":"Be brief."}],
		"messages":[
			{"role":"user","content":"I am cus_1."},
			{"role":"assistant","content":[
				{"type":"thinking","thinking":"cus_1 wants help","signature":"s"},
				{"type":"tool_use","id":"c1","name":"find","input":{"id":"cus_1"}}]},
			{"role":"user","content":[
				{"type":"tool_result","tool_use_id":"c1","content":[{"type":"text","text":"cus_1 is Ada"}]}]}]}`,
	chat.GenerateContent: `{"temperature":0,"labels":{"a":"b"},"system_instruction":{"parts":[{"text":"Be brief."}]},
		"tools":[{"functionDeclarations":[{"name":"find","parameters_json_schema":{"z":1,"a":2}}]}],
		"contents":[
			{"role":"user","parts":[{"text":"I am cus_1."}]},
			{"role":"model","parts":[
				{"thought":true,"text":"cus_1 wants help"},
				{"functionCall":{"id":"c1","name":"find","args":{"id":"cus_1"}},"thoughtSignature":"c2ln"}]},
			{"role":"user","parts":[{"function_response":{"name":"find","response":{"result":"cus_1 is Ada"}}}]}]}`,
	chat.Converse: `{"temperature":0,"system":[{"text":"Be brief."},{"cachePoint":{"type":"default"}}],
		"toolConfig":{"tools":[{"toolSpec":{"name":"find","inputSchema":{"json":{"z":1,"a":2}}}}]},
		"messages":[
			{"role":"user","content":[{"text":"I am cus_1."}]},
			{"role":"assistant","content":[
				{"reasoningContent":{"reasoningText":{"text":"cus_1 wants help","signature":"s"}}},
				{"toolUse":{"toolUseId":"c1","name":"find","input":{"id":"cus_1"}}}]},
			{"role":"user","content":[{"toolResult":{"toolUseId":"c1","content":[{"text":"cus_1 is Ada"}]}}]}]}`,
}

// forEachFormat runs a subtest for every format of every provider, so that a new one cannot go untested.
func forEachFormat(t *testing.T, test func(t *testing.T, f *chat.Format)) {
	seen := map[*chat.Format]bool{}
	for _, p := range chat.Providers {
		for _, f := range p.Formats {
			if !seen[f] {
				t.Run(f.Name, func(t *testing.T) { test(t, f) })
			}
			seen[f] = true
		}
	}
}

// spell writes each message as ROLE/TOOL/ID/TEXT.
func spell(messages []chat.Message) (lines []string) {
	for _, m := range messages {
		lines = append(lines, fmt.Sprintf("%s/%s/%s/%s", m.Role, m.Tool, m.ID, m.Text))
	}
	return lines
}

func parse(t rapid.TB, f *chat.Format, body string) *chat.Request {
	t.Helper()
	r, err := f.ParseRequest([]byte(body))
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestEveryFormatHasTheSameNormalForm(t *testing.T) {
	forEachFormat(t, func(t *testing.T, f *chat.Format) {
		g, r := NewWithT(t), parse(t, f, sameConversation[f])
		g.Expect(spell(r.Messages)).To(HaveExactElements(
			"system///Be brief.", "user///I am cus_1.", `call/find/c1/{"id":"cus_1"}`, "result/find/c1/cus_1 is Ada"))
		g.Expect(value.JSON(r.Tools)).To(MatchJSON(`[{"name":"find","parameters":{"a":2,"z":1}}]`))
		g.Expect(value.JSON(r.Settings)).To(MatchJSON(`{"temperature":0}`))
		g.Expect(r.CheckHistory()).To(Succeed())
		g.Expect(string(r.Body())).To(Equal(sameConversation[f]), "an unedited request keeps its bytes")
	})
}

func TestRewriteReachesTheBodyAndKeepsSchemasInOrder(t *testing.T) {
	forEachFormat(t, func(t *testing.T, f *chat.Format) {
		g, r := NewWithT(t), parse(t, f, sameConversation[f])
		r.DropReasoning(func(piece string) bool { return strings.Contains(piece, "cus_1") })
		for i, m := range r.Messages {
			r.Rewrite(i, strings.ReplaceAll(m.Text, "cus_1", "X"))
		}
		sent := string(r.Body())
		g.Expect(sent).To(And(Not(ContainSubstring("cus_1")), ContainSubstring(`{"z":1,"a":2}`)))
		g.Expect(spell(parse(t, f, sent).Messages)).To(Equal(spell(r.Messages)))
	})
}

func TestAResultKeepsItsErrorFlag(t *testing.T) {
	for f, edit := range map[*chat.Format][2]string{
		chat.Messages:        {`"tool_use_id"`, `"is_error":true,"tool_use_id"`},
		chat.Converse:        {`"toolResult":{`, `"toolResult":{"status":"error",`},
		chat.GenerateContent: {`{"result":`, `{"error":`},
	} {
		t.Run(f.Name, func(t *testing.T) {
			g, sound := NewWithT(t), sameConversation[f]
			g.Expect(parse(t, f, sound).Messages[3].Failed).To(BeFalse())
			g.Expect(parse(t, f, strings.Replace(sound, edit[0], edit[1], 1)).Messages[3].Failed).To(BeTrue())
		})
	}
}

func TestGeminiPairsCallsWithNoIDInOrder(t *testing.T) {
	r := parse(t, chat.GenerateContent, `{"contents":[
		{"role":"model","parts":[
			{"functionCall":{"name":"find","args":{"n":1}}},{"functionCall":{"name":"pay"}},
			{"functionCall":{"name":"find","args":{"n":2}}}]},
		{"role":"user","parts":[
			{"functionResponse":{"name":"find","response":{"a":1}}},
			{"functionResponse":{"name":"find","response":{"a":2}}},
			{"functionResponse":{"name":"pay","id":"made-by-the-client","response":{}}}]}]}`)
	g, m := NewWithT(t), r.Messages
	g.Expect([]string{m[3].ID, m[4].ID, m[5].ID}).To(HaveExactElements(m[0].ID, m[2].ID, m[1].ID))
	g.Expect(m[0].ID).NotTo(Equal(m[2].ID))
	g.Expect(r.CheckHistory()).To(Succeed())
}

func TestCheckHistory(t *testing.T) {
	const (
		user   = `{"role":"user","content":"hi"}`
		call   = `{"role":"assistant","tool_calls":[{"id":"c1","function":{"name":"find"}}]}`
		result = `{"role":"tool","tool_call_id":"c1","content":"ok"}`
		parts  = `{"role":"tool","tool_call_id":"c1","content":[{"type":"text","text":"a"},{"type":"text","text":"b"}]}`
		image  = `{"role":"tool","tool_call_id":"c1","content":[{"type":"image_url"}]}`
	)
	for _, row := range []struct {
		why     string
		history []string
		flaw    string
	}{
		{"a result in two parts", []string{call, parts}, ""},
		{"a result that is only an image", []string{call, image}, ""},
		{"an id that is used again", []string{call, result, user, call, result}, ""},
		{"no result", []string{user, call}, "a call to find that no result follows"},
		{"a message in between", []string{call, user, result}, "a call to find that no result follows"},
		{"no call", []string{user, result}, "a tool result with no call before it"},
		{"two results", []string{call, result, result}, "a second result for one call to find"},
	} {
		t.Run(row.why, func(t *testing.T) {
			err := parse(t, chat.Completions, `{"messages":[`+strings.Join(row.history, ",")+`]}`).CheckHistory()
			if row.flaw == "" {
				NewWithT(t).Expect(err).To(Succeed())
			} else {
				NewWithT(t).Expect(err).To(MatchError(row.flaw))
			}
		})
	}
}

// OpenAI's SDK requires each of these counts when it validates a response.
func TestAComposedResponseHasEveryTokenCount(t *testing.T) {
	body := string(chat.Responses.Compose(&chat.Response{}))
	for _, count := range []string{"cached_tokens", "cache_write_tokens", "reasoning_tokens"} {
		NewWithT(t).Expect(body).To(ContainSubstring(`"` + count + `":0`))
	}
}

func FuzzParse(f *testing.F) {
	said := []chat.Message{{Role: chat.Assistant, Text: "a"}, {Role: chat.Call, Text: "{}"}}
	for format, body := range sameConversation {
		answer := format.Compose(&chat.Response{Messages: said})
		stream, _ := parse(f, format, "{}").Stream(answer)
		f.Add([]byte(body))
		f.Add(answer)
		f.Add(stream)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for format := range sameConversation {
			if body, err := format.JoinEvents(eventsOf(format, data)); err == nil {
				if _, err := value.ParseJSON(body); err != nil {
					t.Errorf("%s joined a stream into %q", format.Name, body)
				}
			}
			if _, err := format.Unfold(format.Fold(eventsOf(format, data))); err != nil {
				t.Errorf("%s cannot unfold what it folded: %v", format.Name, err)
			}
			_, _ = format.ParseResponse(data)
			r, err := format.ParseRequest(data)
			if err != nil {
				continue
			}
			_, _ = r.Stream(data)
			new(chat.Memory).Expand(r)
			for i := range r.Messages {
				r.Rewrite(i, "x")
			}
			parse(t, format, string(r.Body()))
		}
	})
}

func TestAShellCallIsRecordedAsADigestUntilItIsEdited(t *testing.T) {
	g, r := NewWithT(t), parse(t, chat.Responses, `{"input": [
		{"type": "local_shell_call", "call_id": "s", "action": {}},
		{"type": "local_shell_call_output", "id": "s", "output": "cus_1"}]}`)
	g.Expect(spell(r.Messages)).To(HaveExactElements("call/local_shell/s/{}", "result/local_shell/s/cus_1"))
	g.Expect(r.Messages[1].AsRecorded().Text).To(MatchRegexp(`^local_shell_call_output \w{12}$`))
	r.Rewrite(1, "nobody")
	g.Expect(r.Messages[1].AsRecorded().Text).To(Equal("nobody"))
}
