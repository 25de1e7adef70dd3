package gateway_test

import (
	"fmt"
	"io"
	"math"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"example.com/baton/harness/internal/run/gateway"
	"example.com/baton/internal/value"
)

func TestWhatIsRecordedIsReplayedWholeOrStreamed(t *testing.T) {
	for _, streamed := range []bool{false, true} {
		for name, call := range greeting(streamed) {
			t.Run(fmt.Sprintf("%s, recorded with streaming %t", name, streamed), func(t *testing.T) {
				g, f := NewWithT(t), newFixture(t)
				live, out := f.run(gateway.Record, call[0], call[1])
				g.Expect(out.Err).NotTo(HaveOccurred())

				same, _ := f.run(gateway.Replay, call[0], call[1])
				g.Expect(same.Body.String()).To(Equal(live.Body.String()))

				otherCall := greeting(!streamed)[name]
				other, out := f.run(gateway.Replay, otherCall[0], otherCall[1])
				g.Expect(out).To(Equal(gateway.Outcome{Mode: gateway.Replay}))
				g.Expect(other.Body.String()).To(ContainSubstring("hello"))
				g.Expect(other.Header().Get("Content-Type") == "application/json").To(Equal(streamed))

				g.Expect(f.liveCalls.Load()).To(BeEquivalentTo(1))
				g.Expect(f.c.Log.Events()).To(And(HaveLen(3), HaveEach(And(
					HaveField("Model.Text", "hello"), HaveField("Model.InputTokens", 11)))))
			})
		}
	}
}

func TestReplayMatchesVolatileValuesAndNothingElse(t *testing.T) {
	const (
		one     = "11111111-1111-4111-8111-111111111111"
		two     = "22222222-2222-4222-8222-222222222222"
		seeded  = "33333333-3333-4333-8333-333333333333"
		changed = "the messages to billing changed"
	)
	for _, row := range []struct{ why, then, now, answer, miss string }{
		{"a UUID is carried over", "run " + one, "run " + two, "run " + two, ""},
		{"so is a time", "at 2027-01-01T10:00:00.5Z.", "at 2027-02-03T11:00:00Z.", "at 2027-02-03T11:00:00Z.", ""},
		{"and a mock's port", "http://127.0.0.1:4001/a", "http://127.0.0.1:52002/a", "127.0.0.1:52002", ""},
		{"and what a mask matches", "Today is Monday.", "Today is Friday.", "Today is Friday", ""},
		{"a mask inside a time", "2026-01-01 10:00", "2027-01-01 11:00", "2027-01-01 11:00", ""},
		{"a mask that overlaps a time", "Today is 2027-01-01 10:00", "Today is 2028-01-01 11:00", "11:00", ""},
		{"key order is nothing", `{"a":1,"b":2}`, `{"b": 2, "a": 1}`, `\"a\":1`, ""},
		{"nor are line ends", "a\nb", "a\r\nb", `a\nb`, ""},
		{"which UUIDs are equal counts", one + " " + one, one + " " + two, "", changed},
		{"the scenario's UUID counts", one, seeded, "", changed},
		{"a date alone counts", "due 2027-01-01", "due 2027-01-02", "", changed},
		{"an id counts", "cus_1", "cus_2", "", changed},
		{"a lost message counts", "cus_1", "", "", changed},
	} {
		t.Run(row.why, func(t *testing.T) {
			g, f := NewWithT(t), newFixture(t)
			f.opts.Masks = []*regexp.Regexp{regexp.MustCompile(`Today is \w+`), regexp.MustCompile(`2026-\d\d-\d\d`)}
			f.c.Stable = func(text string) bool { return text == seeded }
			f.run(gateway.Record, chatPath, chatRequest("Be brief.", row.then))
			w, out := f.run(gateway.Replay, chatPath, chatRequest("Be brief.", row.now))
			if row.miss != "" {
				g.Expect(out.Stale.Requests[0].Changes).To(ConsistOf(HaveField("What", row.miss)))
				return
			}
			g.Expect(out).To(Equal(gateway.Outcome{Mode: gateway.Replay}))
			g.Expect(w.Body.String()).To(ContainSubstring(row.answer))
		})
	}
}

func TestReplayMatchesWhatMayChangeAnAnswer(t *testing.T) {
	for _, row := range []struct{ why, path, body, from, to string }{
		{"a hosted tool's settings", "/v1/responses",
			`{"input":"hi","tools":[{"type":"file_search","vector_store_ids":["vs_1"]}]}`, "vs_1", "vs_2"},
		{"a strict schema", chatPath,
			`{"messages":[{"content":"hi"}],"tools":[{"type":"function","function":{"name":"a","strict":true}}]}`,
			"true", "false"},
		{"Gemini's file search", "/v1/models/m:generateContent",
			`{"contents":"hi","tools":[{"fileSearch":{"fileSearchStoreNames":["s1"]}}]}`, "s1", "s2"},
		{"Bedrock's choice of tool", "/model/m/converse",
			`{"system":[{"text":"hi"}],"toolConfig":{"toolChoice":{"any":{}}}}`, "any", "auto"},
		{"a conversation that the provider keeps", "/v1/responses", `{"input":"hi","conversation":"c1"}`, "c1", "c2"},
		{"a result's error flag", "/v1/messages",
			`{"messages":[{"content":[{"type":"tool_result","content":"x","is_error":true}]}]}`, "true", "false"},
	} {
		t.Run(row.why, func(t *testing.T) {
			g, f := NewWithT(t), newFixture(t)
			f.run(gateway.Record, row.path, row.body)
			_, out := f.run(gateway.Replay, row.path, row.body)
			g.Expect(out).To(Equal(gateway.Outcome{Mode: gateway.Replay}))
			_, out = f.run(gateway.Replay, row.path, strings.Replace(row.body, row.from, row.to, 1))
			g.Expect(out.Stale).NotTo(BeNil())
		})
	}
}

func TestAChangeShowsWhereALongPromptChanged(t *testing.T) {
	g, f := NewWithT(t), newFixture(t)
	padding := strings.Repeat("Be kind. ", 200)
	f.run(gateway.Record, chatPath, chatRequest(padding+"Always ask. "+padding, "hi"))
	_, out := f.run(gateway.Replay, chatPath, chatRequest(padding+"Never ask. "+padding, "hi"))
	change := out.Stale.Requests[0].Changes[0]
	g.Expect(change.What).To(Equal("the prompt of billing changed"))
	g.Expect(out.Stale.File).To(Equal("golden/s/models/chain.json"))
	g.Expect(value.Describe(change.Diff[0])).To(And(ContainSubstring("Always ask"), ContainSubstring("Never ask")))
}

func TestARecordingIsStaleWhenCallsAreAddedOrLost(t *testing.T) {
	g, f := NewWithT(t), newFixture(t)
	body := chatRequest("p", "hi")
	f.run(gateway.Record, chatPath, body, body)
	for calls, want := range []string{"unused", "unused", "", "missed"} {
		_, out := f.run(gateway.Replay, chatPath, slices.Repeat([]string{body}, calls)...)
		g.Expect(len(out.Unused) > 0).To(Equal(want == "unused"), "%d calls", calls)
		g.Expect(out.Stale != nil).To(Equal(want == "missed"), "%d calls", calls)
	}
}

func TestARecordingHoldsWhatEachCallAdds(t *testing.T) {
	g, f := NewWithT(t), newFixture(t)
	f.provider(func(w http.ResponseWriter, _ *http.Request) { say(w, "An answer.") })
	rules := strings.Repeat("A rule.\n", 5) + "The last rule.\n"
	withTools := func(body string) string { return `{"tools":[{"name":"a_tool"}],` + body[1:] }
	calls := []string{
		withTools(chatRequest(rules+"It is 2027-01-01 10:00", "The first turn.")),
		withTools(chatRequest(rules+"It is 2027-01-01 10:01", "The first turn.", "An answer.", "The second turn.")),
		withTools(chatRequest("Another agent.", "The first turn.", "An answer.", "The second turn.")),
	}
	f.run(gateway.Record, chatPath, calls...)
	for _, text := range []string{"The last rule.", "The first turn.", "The second turn.", "a_tool"} {
		g.Expect(strings.Count(f.recording(), text)).To(Equal(1), "%q in %s", text, f.recording())
	}
	_, out := f.run(gateway.Replay, chatPath, calls...)
	g.Expect(out).To(Equal(gateway.Outcome{Mode: gateway.Replay}))
}

func TestAnyCallsThatAreRecordedReplay(t *testing.T) {
	f := newFixture(t)
	line := rapid.SampledFrom([]string{"a", "b", "", `{"a":1}`, "[", strings.Repeat("long ", 30)})
	text := rapid.Map(rapid.SliceOfN(line, 1, 9), func(lines []string) string { return strings.Join(lines, "\n") })
	rapid.Check(t, func(t *rapid.T) {
		texts := rapid.SampledFrom(rapid.SliceOfN(text, 1, 4).Draw(t, "texts"))
		var calls []string
		for range rapid.IntRange(1, 4).Draw(t, "calls") {
			turns := rapid.SliceOfN(texts, 0, 4).Draw(t, "turns")
			calls = append(calls, chatRequest("Be brief.\n"+texts.Draw(t, "prompt"), turns...))
		}
		f.run(gateway.Record, chatPath, calls...)
		_, out := f.run(gateway.Replay, chatPath, calls...)
		NewWithT(t).Expect(out).To(Equal(gateway.Outcome{Mode: gateway.Replay}))
	})
}

func TestARecordingOfVersion1Replays(t *testing.T) {
	g, f := NewWithT(t), newFixture(t)
	f.setRecording(`{"version":1,"calls":[
		{"agent":"billing","format":"openai-responses","tools":[{"name":"file_search"}],
			"messages":[{"role":"user","text":"hi"}],
			"answer":{"id":"r1","output":[{"type":"function_call","call_id":"c","name":"find","arguments":"{}"}]}},
		{"agent":"billing","continues":1,
			"messages":[{"role":"call","tool":"find","call":"1","json":{}},
				{"role":"result","tool":"find","call":"1","text":"ok"}],
			"answer":{"output":[{"type":"message","content":[{"type":"output_text","text":"Found."}]}]}}]}`)
	const settings = `{"tools":[{"type":"file_search","vector_store_ids":["vs_1"]}],"include":["x"],"conversation":"c",`
	s := f.open(gateway.Replay)
	g.Expect(f.send(s, "/v1/models", "").Code).To(Equal(http.StatusNotFound))
	g.Expect(f.send(s, "/v1/messages/count_tokens", "{}").Body.String()).To(ContainSubstring("input_tokens"))
	f.send(s, "/v1/responses", settings+`"input":"hi"}`)
	result := `"stream":true,"input":[{"type":"function_call_output","call_id":"c","output":"ok"}]}`
	g.Expect(f.send(s, "/v1/responses", settings+result).Body.String()).To(ContainSubstring(`"delta":"Found."`))
	g.Expect(s.Close(nil, true)).To(Equal(gateway.Outcome{Mode: gateway.Replay}))
}

func TestADamagedRecordingIsAnError(t *testing.T) {
	for data, want := range map[string]string{
		`{"version":4,"other":[]}`: "has version 4",
		`<<<<<<< HEAD`:             "cannot be read",
		`{"version":1,"calls":[{"continues":1,"answer":{}}]}`:                          "call 1 continues no earlier",
		`{"version":2,"calls":[{"messages":[{"repeats":"call 1, messages 1 to 1"}]}]}`: "call 1 refers to something",
		`{"version":2,"calls":[{}]}`:                                                   "call 1 has no answer",
	} {
		t.Run(want, func(t *testing.T) {
			f := newFixture(t)
			f.setRecording(data)
			_, out := f.run(gateway.Replay, chatPath, chatRequest("p", "hi"))
			NewWithT(t).Expect(out.Err).To(MatchError(ContainSubstring(want)))
		})
	}
}

func TestOpaqueCallsAreRecordedAndReplayedUnread(t *testing.T) {
	var vector []float32
	for i := range 1536 {
		vector = append(vector, float32(math.Sin(float64(i))/40))
	}
	embeddings := string(value.JSON(map[string]any{"embedding": vector}))
	documents := `{"input":"` + strings.Repeat("A document. ", 1000) + `1"}`
	for _, row := range []struct {
		why, path, body, contentType, answer string
		status                               int
	}{
		{"embeddings", "/v1/embeddings", documents, "application/json", embeddings, 200},
		{"Bedrock's", "/model/titan/invoke", `{"inputText":"1"}`, "application/json", embeddings, 200},
		{"a count", "/v1/messages/count_tokens", `{"system":"1"}`, "application/json", `{"input_tokens":77}`, 200},
		{"speech", "/v1/audio/speech", `{"input":"1"}`, "audio/mpeg", "\xff\xfb\x00", 200},
		{"models", "/v1beta/models?pageSize=1", "", "application/json", `{"models":[]}`, 200},
		{"a model that is not there", "/v1/models/1", "", "text/plain", "No such model.", 404},
	} {
		t.Run(row.why, func(t *testing.T) {
			g, f := NewWithT(t), newFixture(t)
			f.provider(func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Content-Type", row.contentType)
				w.WriteHeader(row.status)
				_, _ = io.WriteString(w, row.answer)
			})
			for _, mode := range []string{gateway.Record, gateway.Replay} {
				w, out := f.run(mode, row.path, row.body, row.body, row.body)
				g.Expect(out.Err).NotTo(HaveOccurred())
				g.Expect(w.Result()).To(And(HaveHTTPStatus(row.status), HaveHTTPBody(row.answer)))
				g.Expect(w.Header().Get("Content-Type")).To(Equal(row.contentType))
			}
			g.Expect(f.liveCalls.Load()).To(BeEquivalentTo(3))
			g.Expect(len(f.recording())).To(BeNumerically("<", 500+len(row.answer)*2/3))
			g.Expect(f.c.Log.Events()).To(BeEmpty())

			path := regexp.MustCompile(`1$`).ReplaceAllString(row.path, "2")
			_, out := f.run(gateway.Replay, path, strings.Replace(row.body, "1", "2", 1))
			g.Expect(out.Stale).NotTo(BeNil())
		})
	}
}

// BenchmarkReplay times a whole case of one call, with an 8 KB prompt. It reads the recording too.
func BenchmarkReplay(b *testing.B) {
	f := newFixture(b)
	prompt := strings.Repeat("Ask for a well-formed id when none is given.\n", 180)
	body := chatRequest(prompt, "run 11111111-1111-4111-8111-111111111111")
	f.run(gateway.Record, chatPath, body)
	for b.Loop() {
		if _, out := f.run(gateway.Replay, chatPath, body); out.Misses != nil || out.Stale != nil {
			b.Fatal(out)
		}
	}
}

func BenchmarkCaseWithNoModelCall(b *testing.B) {
	f := newFixture(b)
	g := gateway.New(f.opts)
	for b.Loop() {
		g.Open(f.c).Close(nil, true)
	}
}

func FuzzRecording(fuzz *testing.F) {
	f := newFixture(fuzz)
	whole := chatRequest("a\nb", `{"a":1}`)
	f.run(gateway.Record, chatPath, `{"stream":true,`+whole[1:], whole)
	fuzz.Add(f.recording())
	fuzz.Fuzz(func(t *testing.T, data string) {
		f.TB = t
		f.setRecording(data)
		w, out := f.run(gateway.Replay, chatPath, whole)
		if (out.Misses != nil || out.Err != nil) && w.Code != http.StatusBadRequest {
			t.Errorf("answered %d with the outcome %+v", w.Code, out)
		}
	})
}
