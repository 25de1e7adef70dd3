package chat_test

import (
	"bufio"
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/internal/value"
)

func TestAnAnswerSurvivesStreaming(t *testing.T) {
	forEachFormat(t, func(t *testing.T, f *chat.Format) {
		rapid.Check(t, func(t *rapid.T) {
			want := &chat.Response{InputTokens: 7, OutputTokens: 3}
			want.Messages = []chat.Message{{Role: chat.Assistant, Text: rapid.StringN(1, 40, -1).Draw(t, "text")}}
			for i := range rapid.IntRange(0, 3).Draw(t, "calls") {
				arguments := string(value.JSON(map[string]any{"q": rapid.String().Draw(t, "argument")}))
				call := chat.Message{Role: chat.Call, Tool: "find", ID: fmt.Sprint("c", i), Text: arguments}
				want.Messages = append(want.Messages, call)
			}
			g := NewWithT(t)
			stream, err := parse(t, f, `{"stream_options":{"include_usage":true}}`).Stream(f.Compose(want))
			g.Expect(err).NotTo(HaveOccurred())

			events := eventsOf(f, stream)
			closing := slices.IndexFunc(events, func(e chat.Event) bool { return f.Stage(e) != chat.Midway })
			g.Expect(f.JoinEvents(events[:closing])).Error().To(MatchError(ContainSubstring("before the answer")))

			body, err := f.JoinEvents(eventsOf(f, stream))
			g.Expect(err).NotTo(HaveOccurred())
			got, err := f.ParseResponse(body)
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(spell(got.Messages)).To(Equal(spell(want.Messages)))
			g.Expect([]int{got.InputTokens, got.OutputTokens}).To(HaveExactElements(7, 3))
		})
	})
}

func TestACutOffAnswerIsKnownAsSuchAfterStreaming(t *testing.T) {
	cutOff := strings.NewReplacer(`"end_turn"`, `"max_tokens"`, `"stop"`, `"length"`, `"STOP"`, `"MAX_TOKENS"`,
		`"object":"response"`, `"object":"response","incomplete_details":{"reason":"max_output_tokens"}`)
	forEachFormat(t, func(t *testing.T, f *chat.Format) {
		g := NewWithT(t)
		whole := string(f.Compose(&chat.Response{Messages: []chat.Message{{Role: chat.Assistant, Text: "Which"}}}))
		for _, answer := range []string{whole, cutOff.Replace(whole)} {
			stream, err := parse(t, f, `{}`).Stream([]byte(answer))
			g.Expect(err).NotTo(HaveOccurred())
			body, err := f.JoinEvents(eventsOf(f, stream))
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(f.ParseResponse(body)).To(HaveField("CutOff", answer != whole))
		}
	})
}

func TestACallThatIsWrittenAsText(t *testing.T) {
	for text, want := range map[string]string{
		`<tool_call>{"name": "find", "arguments": {"id": null}}</tool_call>`: "find",
		`{"type": "function", "name": "find", "parameters": {}}`:             "find",
		`{"arguments": {"id": "missing"}, "name": "find"}`:                   "find",
		`<function=find>{"id": ""}</function>`:                               "find",
		`<invoke name="find">`:                                               "find",
		`[TOOL_CALLS]find[ARGS]{}`:                                           "find",
		`commentary to=functions.find json{}`:                                "find",
		"One moment.\n[find(id='missing')]":                                  "find",
		`print(default_api.find(id=None))`:                                   "find",
		`function<｜tool▁sep｜>find`:                                           "find",
		"<think>\nfind(id='x') would fail.</think>Which id?":                 "",
		`I need the id to call find(id=...).`:                                "",
		`{"name": "find", "status": "needs_input"}`:                          "",
		`{"name": "other", "arguments": {}}`:                                 "",
	} {
		answer := &chat.Response{Messages: []chat.Message{{Role: chat.Assistant, Text: text}}}
		NewWithT(t).Expect(answer.MiswrittenCall([]chat.Tool{{Name: "find"}})).To(Equal(want), text)
	}
}

// textEvents holds an event of each format that carries a piece of text. Its verbs take the piece, the event's number
// and any other fields.
var textEvents = map[*chat.Format]string{
	chat.Completions:     `{"choices":[{"index":0,"delta":{"content":%[1]s}}]%[3]s}`,
	chat.Responses:       `{"type":"response.output_text.delta","sequence_number":%[2]d,"delta":%[1]s%[3]s}`,
	chat.Messages:        `{"type":"content_block_delta","index":0,"delta":{"text":%[1]s}%[3]s}`,
	chat.GenerateContent: `{"candidates":[{"content":{"parts":[{"text":%[1]s}]}}]%[3]s}`,
	chat.Converse:        `{"contentBlockIndex":0,"delta":{"text":%[1]s}%[3]s}`,
}

func textEvent(f *chat.Format, piece string, number int, fields string) chat.Event {
	return chat.NewEvent("", fmt.Appendf(nil, textEvents[f], value.JSON(piece), number, fields))
}

func dataOf(events []chat.Event) (data []string) {
	for _, e := range events {
		data = append(data, string(e.Data))
	}
	return data
}

func TestAFoldedStreamHasItsTextWholeAndUnfoldsAsItWas(t *testing.T) {
	forEachFormat(t, func(t *testing.T, f *chat.Format) {
		rapid.Check(t, func(t *rapid.T) {
			pieces := rapid.SliceOfN(rapid.StringN(0, 4, -1), 1, 8).Draw(t, "pieces")
			unknown := rapid.SampledFrom([]string{"", "", `,"z":{"b":1.50,"a":[]}`, `,"z":null`, `,"score":7`})
			var events []chat.Event
			for i, piece := range pieces {
				events = append(events, textEvent(f, piece, i, unknown.Draw(t, "fields")))
			}
			g, folded := NewWithT(t), f.Fold(events)
			g.Expect(string(folded.Runs[0].Data)).To(ContainSubstring(string(value.JSON(strings.Join(pieces, "")))))
			g.Expect(f.Unfold(folded)).To(WithTransform(dataOf, Equal(dataOf(events))))
		})
	})
}

func TestAFoldedStreamIsShortAndItsTextMayChangeLength(t *testing.T) {
	forEachFormat(t, func(t *testing.T, f *chat.Format) {
		stream := func(pieces ...string) (events []chat.Event) {
			for i, piece := range pieces {
				events = append(events, textEvent(f, piece, i, ""))
			}
			return events
		}
		g, folded := NewWithT(t), f.Fold(stream("ab", "cd", "ef", ""))
		g.Expect(folded.Runs).To(HaveLen(1))
		for text, want := range map[string][]chat.Event{
			"1234567": stream("12", "34", "567", ""),
			"123":     stream("12", "3", "", ""),
		} {
			folded.Runs[0].Event = textEvent(f, text, 0, "")
			g.Expect(f.Unfold(folded)).To(WithTransform(dataOf, Equal(dataOf(want))))
		}
	})
}

func TestAnErrorInAStreamIsTheProviders(t *testing.T) {
	exception := chat.NewEvent("throttlingException", []byte(`{"message":"slow down"}`))
	exception.Exception = true
	for f, stream := range map[*chat.Format]string{
		chat.Completions:     `data: {"error":{"message":"slow down"}}`,
		chat.Responses:       `data: {"type":"response.failed","response":{"error":{"message":"slow down"}}}`,
		chat.Messages:        "event: error\r\n" + `data: {"type":"error","error":{"message":"slow down"}}`,
		chat.GenerateContent: "{\n" + `"error":{"message":"slow down"}` + "\n}\n",
		chat.Converse:        string(chat.Converse.Frame(exception)),
	} {
		t.Run(f.Name, func(t *testing.T) {
			_, err := f.JoinEvents(eventsOf(f, f.Frame(eventsOf(f, []byte(stream))...)))
			NewWithT(t).Expect(err).To(BeAssignableToTypeOf(chat.ProviderError{}))
			NewWithT(t).Expect(err).To(MatchError(ContainSubstring("slow down")))
		})
	}
}

// joined returns the messages that some server-sent events add up to.
func joined(t *testing.T, f *chat.Format, events ...string) []string {
	t.Helper()
	body, err := f.JoinEvents(eventsOf(f, []byte(": ping\r\n\r\ndata: "+strings.Join(events, "\r\n\r\ndata: "))))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	r, err := f.ParseResponse(body)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return spell(r.Messages)
}

func TestJoinMendsAnIDThatStraddlesEvents(t *testing.T) {
	g := NewWithT(t)
	g.Expect(joined(t, chat.Messages,
		`{"type":"message_start","message":{}}`,
		`{"type":"content_block_start","content_block":{"type":"tool_use","id":"c1","name":"find","input":{}}}`,
		`{"type":"content_block_delta","delta":{"partial_json":"{\"id\":\"cus"}}`,
		`{"type":"content_block_delta","delta":{"partial_json":"_1\"}"}}`,
		`{"type":"message_stop"}`,
	)).To(HaveExactElements(`call/find/c1/{"id":"cus_1"}`))
	g.Expect(joined(t, chat.GenerateContent,
		`{"candidates":[{"content":{"parts":[{"text":"hm","thought":true},{"text":"cus"}]}}]}`,
		`{"candidates":[{"content":{"parts":[{"text":"_1"}]},"finishReason":"STOP"}]}`,
	)).To(HaveExactElements("assistant///cus_1"))
}

func TestJoinKeepsEveryKindOfCall(t *testing.T) {
	for why, row := range map[string]struct{ deltas, want []string }{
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
			`{"tool_calls":[{"id":"c1","function":{"name":"find"}},{"id":"c2","function":{"name":"pay"}}]}`,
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
		t.Run(why, func(t *testing.T) {
			var events []string
			for _, delta := range row.deltas {
				events = append(events, `{"choices":[{"delta":`+delta+`,"finish_reason":""}]}`)
			}
			events = append(events, `{"choices":[{"finish_reason":"tool_calls"}]}`)
			NewWithT(t).Expect(joined(t, chat.Completions, events...)).To(Equal(row.want))
		})
	}
}

// eventsOf returns the events of a whole stream, up to any frame that cannot be read.
func eventsOf(f *chat.Format, stream []byte) (events []chat.Event) {
	in := bufio.NewReader(bytes.NewReader(stream))
	for {
		e, _, err := f.ReadEvent(in)
		if e != nil {
			events = append(events, *e)
		}
		if err != nil {
			return events
		}
	}
}
