package chat_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/baton/harness/internal/chat"
	"example.com/baton/internal/value"
)

var formats = []*chat.Format{chat.Completions, chat.Responses, chat.Messages}

// sameConversation is one conversation, as a client of each format sends it.
var sameConversation = map[*chat.Format]string{
	chat.Completions: `{"model":"m","temperature":0,"user":"u1","tools":[{"type":"function","function":{"name":"find","parameters":{"z":1,"a":2}}}],"messages":[
		{"role":"developer","content":"Be brief."},
		{"role":"user","content":[{"type":"text","text":"I am cus_1."}]},
		{"role":"assistant","content":null,"tool_calls":[{"id":"c1","type":"function","function":{"name":"find","arguments":"{\"id\":\"cus_1\"}"}}]},
		{"role":"tool","tool_call_id":"c1","content":"cus_1 is Ada"}]}`,
	chat.Responses: `{"model":"m","temperature":0,"include":[],"instructions":"Be brief.","tools":[{"type":"function","name":"find","parameters":{"z":1,"a":2}}],"input":[
		{"role":"user","content":"I am cus_1."},
		{"type":"reasoning","id":"rs_1","summary":[{"type":"summary_text","text":"cus_1 wants help"}]},
		{"type":"function_call","id":"fc_1","call_id":"c1","name":"find","arguments":"{\"id\":\"cus_1\"}"},
		{"type":"function_call_output","call_id":"c1","output":"cus_1 is Ada"}]}`,
	chat.Messages: `{"model":"m","temperature":0,"tools":[{"name":"find","input_schema":{"z":1,"a":2}}],
		"system":[{"type":"text","text":"x-anthropic-billing-header: 7"},{"type":"text","text":"Be brief."}],"messages":[
		{"role":"user","content":"I am cus_1."},
		{"role":"assistant","content":[{"type":"thinking","thinking":"cus_1 wants help","signature":"s"},{"type":"tool_use","id":"c1","name":"find","input":{"id":"cus_1"}}]},
		{"role":"user","content":[{"type":"tool_result","tool_use_id":"c1","content":[{"type":"text","text":"cus_1 is Ada"}]}]}]}`,
}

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
	want := []string{"system///Be brief.", "user///I am cus_1.", `call/find/c1/{"id":"cus_1"}`, "result/find/c1/cus_1 is Ada"}
	for f, body := range sameConversation {
		r := parse(t, f, body)
		if got := spell(r.Messages); !slices.Equal(got, want) {
			t.Errorf("%s: messages are %q", f.Name, got)
		}
		if got := string(value.JSON([]any{r.Tools, r.Settings})); got != `[[{"name":"find","parameters":{"a":2,"z":1}}],{"temperature":0}]` {
			t.Errorf("%s: tools and settings are %s", f.Name, got)
		}
		if string(r.Body()) != body {
			t.Errorf("%s: an unedited request changed its bytes", f.Name)
		}
	}
}

func TestRewriteReachesTheBodyAndKeepsSchemasInOrder(t *testing.T) {
	for f, body := range sameConversation {
		r := parse(t, f, body)
		r.DropReasoning(func(piece string) bool { return strings.Contains(piece, "cus_1") })
		for i, m := range r.Messages {
			r.Rewrite(i, strings.ReplaceAll(m.Text, "cus_1", "X"))
		}
		sent := string(r.Body())
		if strings.Contains(sent, "cus_1") || !strings.Contains(sent, `{"z":1,"a":2}`) {
			t.Errorf("%s sends %s", f.Name, sent)
		}
		if got, want := spell(parse(t, f, sent).Messages), spell(r.Messages); !slices.Equal(got, want) {
			t.Errorf("%s sends %q, but shows %q", f.Name, got, want)
		}
	}
}

func TestAnAnswerSurvivesStreaming(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := rapid.SampledFrom(formats).Draw(t, "format")
		want := &chat.Response{ID: "r1", Model: "m", InputTokens: 7, OutputTokens: 3}
		want.Messages = []chat.Message{{Role: chat.Assistant, Text: rapid.StringN(1, 40, -1).Draw(t, "text")}}
		for i := range rapid.IntRange(0, 3).Draw(t, "calls") {
			arguments := value.JSON(map[string]any{"q": rapid.String().Draw(t, "argument")})
			want.Messages = append(want.Messages, chat.Message{Role: chat.Call, Tool: "find", ID: fmt.Sprint("c", i), Text: string(arguments)})
		}
		stream, err := parse(t, f, `{"stream_options":{"include_usage":true}}`).Stream(f.Compose(want))
		if err != nil {
			t.Fatal(err)
		}
		events := bytes.SplitAfter(bytes.TrimSpace(stream), []byte("\n\n"))
		if last := slices.IndexFunc(events, chat.IsLastEvent); last != len(events)-1 {
			t.Fatalf("event %d of %d counts as the last", last+1, len(events))
		}
		if _, err := f.Join(events[0]); err == nil {
			t.Fatal("a stream that breaks off was accepted")
		}
		body, err := f.Join(stream)
		if err != nil {
			t.Fatal(err)
		}
		got, err := f.ParseResponse(body)
		if err != nil || !slices.Equal(spell(got.Messages), spell(want.Messages)) || got.InputTokens != 7 || got.OutputTokens != 3 {
			t.Fatalf("got %+v, %v", got, err)
		}
	})
}

func TestJoinMendsAnIDThatStraddlesEvents(t *testing.T) {
	for f, events := range map[*chat.Format][]string{
		chat.Completions: {
			`{"choices":[{"delta":{"tool_calls":[{"index":0,"id":"c1","function":{"name":"find","arguments":"{\"id\":\"cus"}}]}}]}`,
			`{"choices":[{"delta":{"tool_calls":[{"index":0,"function":{"arguments":"_1\"}"}}]},"finish_reason":"tool_calls"}]}`,
		},
		chat.Messages: {
			`{"type":"message_start","message":{}}`,
			`{"type":"content_block_start","index":0,"content_block":{"type":"tool_use","id":"c1","name":"find","input":{}}}`,
			`{"type":"content_block_delta","index":0,"delta":{"partial_json":"{\"id\":\"cus"}}`,
			`{"type":"content_block_delta","index":0,"delta":{"partial_json":"_1\"}"}}`,
			`{"type":"message_stop"}`,
		},
	} {
		body, err := f.Join([]byte(": ping\r\n\r\ndata: " + strings.Join(events, "\r\n\r\ndata: ")))
		if err != nil {
			t.Fatal(err)
		}
		if r, err := f.ParseResponse(body); err != nil || !slices.Equal(spell(r.Messages), []string{`call/find/c1/{"id":"cus_1"}`}) {
			t.Errorf("%s: got %s, %v", f.Name, body, err)
		}
	}
}

func TestJoinKeepsEveryKindOfCall(t *testing.T) {
	for name, c := range map[string]struct{ deltas, want []string }{
		"calls under one index": {[]string{
			`{"tool_calls":[{"index":0,"id":"c1","function":{"name":"find","arguments":"{}"}}]}`,
			`{"tool_calls":[{"index":0,"id":"c2","function":{"name":"pay","arguments":"{"}}]}`,
			`{"tool_calls":[{"index":0,"id":"c3","function":{"arguments":"}"}}]}`,
		}, []string{"call/find/c1/{}", "call/pay/c2/{}"}},
		"calls with no index": {[]string{
			`{"tool_calls":[{"id":"c1","function":{"name":"find","arguments":"{}"}}]}`,
			`{"tool_calls":[{"id":"c2","function":{"name":"pay","arguments":"{}"}}]}`,
		}, []string{"call/find/c1/{}", "call/pay/c2/{}"}},
		"calls that take turns": {[]string{
			`{"tool_calls":[{"index":0,"id":"c1","function":{"name":"find"}},{"index":1,"id":"c2","function":{"name":"pay"}}]}`,
			`{"tool_calls":[{"index":1,"function":{"arguments":"[2]"}}]}`,
			`{"tool_calls":[{"index":0,"function":{"arguments":"[1]"}}]}`,
		}, []string{"call/find/c1/[1]", "call/pay/c2/[2]"}},
		"a custom tool": {[]string{
			`{"tool_calls":[{"index":0,"id":"c1","type":"custom","custom":{"name":"find","input":"cus"}}]}`,
			`{"tool_calls":[{"index":0,"custom":{"input":"_1"}}]}`,
		}, []string{"call/find/c1/cus_1"}},
		"function_call": {[]string{
			`{"function_call":{"name":"find","arguments":"{"}}`, `{"function_call":{"arguments":"}"}}`,
		}, []string{"call/find//{}"}},
	} {
		var stream []byte
		for _, delta := range c.deltas {
			stream = fmt.Appendf(stream, `data: {"id":"r1","choices":[{"delta":%s,"finish_reason":""}]}`+"\n\n", delta)
		}
		if _, err := chat.Completions.Join(stream); err == nil {
			t.Errorf("%s: a stream that breaks off was accepted", name)
		}
		body, err := chat.Completions.Join(append(stream, `data: {"id":"","choices":[{"finish_reason":"tool_calls"}]}`...))
		if err != nil {
			t.Fatal(err)
		}
		if r, err := chat.Completions.ParseResponse(body); err != nil || r.ID != "r1" || !slices.Equal(spell(r.Messages), c.want) {
			t.Errorf("%s: got %s, %v", name, body, err)
		}
	}
}

func TestExpandWritesOutWhatTheServerWouldRemember(t *testing.T) {
	var memory chat.Memory
	first := parse(t, chat.Responses, `{"input":"I am cus_1."}`)
	remember, _ := memory.Expand(first)
	first.Rewrite(0, "I am.")
	remember(chat.Responses.Compose(&chat.Response{ID: "r1", Messages: []chat.Message{{Role: chat.Call, Tool: "find", ID: "c1", Text: "{}"}}}))

	next := parse(t, chat.Responses, `{"previous_response_id":"r1","input":[{"type":"function_call_output","call_id":"c1","output":"ok"}]}`)
	if _, err := memory.Expand(next); err != nil {
		t.Fatal(err)
	}
	sent := string(next.Body())
	want := []string{"user///I am cus_1.", "call/find/c1/{}", "result/find/c1/ok"}
	if !slices.Equal(spell(parse(t, chat.Responses, sent).Messages), want) || strings.Contains(sent, "previous_response_id") {
		t.Errorf("sends %s", sent)
	}
	if _, err := memory.Expand(parse(t, chat.Responses, `{"previous_response_id":"r9"}`)); err == nil {
		t.Error("an unknown response was expanded")
	}
}

// OpenAI's SDK requires each of these counts when it validates a response.
func TestAComposedResponseHasEveryTokenCount(t *testing.T) {
	body := string(chat.Responses.Compose(&chat.Response{}))
	for _, count := range []string{"cached_tokens", "cache_write_tokens", "reasoning_tokens"} {
		if !strings.Contains(body, `"`+count+`":0`) {
			t.Errorf("no %s in %s", count, body)
		}
	}
}

func FuzzParse(f *testing.F) {
	for format, body := range sameConversation {
		f.Add([]byte(body))
		answer := format.Compose(&chat.Response{Messages: []chat.Message{{Role: chat.Assistant, Text: "a"}, {Role: chat.Call, Text: "{}"}}})
		stream, _ := parse(f, format, "{}").Stream(answer)
		f.Add(answer)
		f.Add(stream)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, format := range formats {
			if body, err := format.Join(data); err == nil {
				if _, err := value.ParseJSON(body); err != nil {
					t.Errorf("%s joined a stream into %q", format.Name, body)
				}
			}
			_, _ = format.ParseResponse(data)
			r, err := format.ParseRequest(data)
			if err != nil {
				continue
			}
			_, _ = r.Stream(data)
			_, _ = new(chat.Memory).Expand(r)
			for i := range r.Messages {
				r.Rewrite(i, "x")
			}
			parse(t, format, string(r.Body()))
		}
	})
}
