package gateway_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/run/gateway"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

func TestAScriptAnswersEveryProvider(t *testing.T) {
	for _, streamed := range []bool{false, true} {
		for name, call := range greeting(streamed) {
			t.Run(fmt.Sprintf("%s, with streaming %t", name, streamed), func(t *testing.T) {
				g, f := NewWithT(t), newFixture(t)
				f.script(project.Turn{Say: "Scripted words.", Tool: "find"})
				w, out := f.run(gateway.Live, call[0], call[1])
				g.Expect(out).To(Equal(gateway.Outcome{Mode: gateway.Scripted}))
				g.Expect(w.Body.String()).To(And(ContainSubstring("Scripted words."), ContainSubstring(`"find"`)))
				g.Expect(f.liveCalls.Load()).To(BeZero())
			})
		}
	}
}

func TestAScriptedCallMustFitItsTool(t *testing.T) {
	const (
		plain = `{"tools":[{"type":"function","function":{"name":"pay","parameters":
			{"type":"object","required":["id"],"properties":{"id":{"$ref":"#/$defs/id"}},
				"$defs":{"id":{"type":"string"}}}}}]}`
		gemini = `{"tools":[{"functionDeclarations":[{"name":"pay","parameters":
			{"type":"OBJECT","properties":{"id":{"type":"STRING","nullable":true}}}}]}]}`
		geminiPath = "/v1/models/m:generateContent"
	)
	for _, row := range []struct{ why, path, body, args, problem string }{
		{"it fits", chatPath, plain, `{"id":"a"}`, ""},
		{"an argument has another name", chatPath, plain, `{"ref":"a"}`, "id"},
		{"an argument has another type", chatPath, plain, `{"id":1}`, "string"},
		{"Gemini's schema allows null", geminiPath, gemini, `{"id":null}`, ""},
		{"Gemini's schema wants a text", geminiPath, gemini, `{"id":1}`, "id"},
	} {
		t.Run(row.why, func(t *testing.T) {
			f := newFixture(t)
			args, _ := value.ParseJSON([]byte(row.args))
			f.script(project.Turn{Tool: "pay", Args: args, Pos: value.Pos{Line: 7}})
			_, out := f.run(gateway.Replay, row.path, row.body)
			if row.problem == "" {
				NewWithT(t).Expect(out).To(Equal(gateway.Outcome{Mode: gateway.Scripted}))
				return
			}
			NewWithT(t).Expect(out.Misses).To(ConsistOf(And(
				HaveField("Cause", trace.UnfitArguments),
				HaveField("Line", 7),
				HaveField("Problem", MatchRegexp("offers: .*"+row.problem)),
			)))
		})
	}
}

func TestAScriptedCallNeedsAToolOnOffer(t *testing.T) {
	g, f := NewWithT(t), newFixture(t)
	f.script(project.Turn{Tool: "pay"})
	_, out := f.run(gateway.Replay, "/v1/responses", `{"tools":[{"type":"function","name":"find"}]}`)
	g.Expect(out.Misses).To(ConsistOf(HaveField("Cause", trace.ToolNotOffered)))
	_, out = f.run(gateway.Replay, "/v1/responses", `{"tools":[{"type":"tool_search"}]}`)
	g.Expect(out.Misses).To(BeEmpty())
}

func TestAScriptRefusesABrokenHistory(t *testing.T) {
	f := newFixture(t)
	f.script(project.Turn{Say: "Fine."})
	_, out := f.run(gateway.Replay, chatPath, `{"messages":[{"role":"tool","tool_call_id":"c1","content":"ok"}]}`)
	NewWithT(t).Expect(out.Misses).To(ConsistOf(HaveField("Cause", trace.BrokenHistory)))
}

func TestAScriptedModelKeepsConversations(t *testing.T) {
	g, f := NewWithT(t), newFixture(t)
	f.script(project.Turn{Say: "Third."})
	s := f.open(gateway.Replay)
	g.Expect(f.send(s, "/v1/conversations", `{"items":[{"role":"user","content":"First."}]}`).Body.String()).
		To(ContainSubstring(`"id":"conv_scripted_1"`))
	f.send(s, "/v1/responses", `{"conversation":"conv_scripted_1","input":"Second."}`)
	f.send(s, "/v1/conversations/conv_scripted_1/items", `{"items":[{"role":"user","content":"Fourth."}]}`)

	listed := f.send(s, "/v1/conversations/conv_scripted_1/items?order=asc", "").Body.String()
	g.Expect(listed).To(MatchRegexp(`First\..*Second\..*Third\..*Fourth\.`))
	newest := f.send(s, "/v1/conversations/conv_scripted_1/items?limit=1", "").Body.String()
	g.Expect(strings.Count(newest, `"role"`)).To(Equal(1))
	g.Expect(newest).To(And(ContainSubstring("Fourth."), ContainSubstring(`"has_more":true`)))
	g.Expect(s.Close([]string{"billing"}, true)).To(Equal(gateway.Outcome{Mode: gateway.Scripted}))
}
