package gateway_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/internal/run/gateway"
	"example.com/baton/harness/trace"
)

const booking = `{"model":"m","messages":[{"role":"system","content":"Book vans. Answer DONE, or JSON with a desk."},
	{"role":"user","content":"Book veh_204 on Monday for $42.00."}],
	"response_format":{"type":"json_schema","json_schema":{"schema":{"required":[]}}},
	"tools":[{"type":"function","function":{"name":"book","description":"Books one.",
		"parameters":{"type":"object","properties":{"van":{"type":"string"},"day":{},"price":{}}}}}]}`

func TestAReplayGoesOnWithAHistoryThatTheProviderHolds(t *testing.T) {
	g, f := NewWithT(t), newFixture(t)
	requests := func(prompt string) []string {
		return []string{
			`{"model":"m","instructions":"` + prompt + `","input":"Book veh_204."}`,
			`{"model":"m","instructions":"` + prompt + `","previous_response_id":"r1","input":"On Monday."}`,
		}
	}
	f.run(gateway.Record, "/v1/responses", requests("You book vans.")...)
	last, out := f.run(gateway.Replay, "/v1/responses", requests("You book vans. Be brief.")...)
	g.Expect(last.Body.String()).To(ContainSubstring("On Monday."))
	g.Expect(out.Stale.Stop).To(BeNil())
	reworded := HaveField("Changes", ConsistOf(HaveField("What", "the prompt of billing changed")))
	g.Expect(out.Stale.Requests).To(ConsistOf(reworded, reworded))
}

func TestAReplayGoesOnWhileTheAnswerFits(t *testing.T) {
	call := chat.Message{Role: chat.Call, Tool: "book", ID: "c1", Text: `{"van":"veh_204","day":"Monday","price":42}`}
	text := func(said string) chat.Message { return chat.Message{Role: chat.Assistant, Text: said} }
	inText := text("Action: vans\nAction Input: {}")
	for _, row := range []struct {
		answer                 chat.Message
		from, to, change, stop string
	}{
		{call, "Book vans.", "Plan the week.", "the prompt of billing changed", ""},
		{call, "Books one.", "Makes a booking.", "the tool book of billing changed", ""},
		{call, `"tools":[`, `"tools":[{"name":"ask"},`, "the tool ask of billing is new", ""},
		{call, `"m"`, `"m2"`, "the model of billing changed", ""},
		{call, "Monday for $42.00", "MONDAY, 42 dollars", "the messages to billing changed", ""},
		{call, "veh_204", "veh_20", "", "uses veh_204"},
		{call, " on Monday", "", "", "uses Monday"},
		{call, "$42.00", "$45.00", "", "uses 42"},
		{call, `"name":"book"`, `"name":"reserve"`, "", "calls book, which is no longer on offer"},
		{call, `"type":"string"`, `"type":"integer"`, "", "call to book no longer fits"},
		{call, `"day":{}`, `"date":{}`, "", "day is gone from the schema"},
		{text("I booked veh_204."), "veh_204", "veh_317", "", "uses veh_204"},
		{text("DONE"), "DONE", "OK", "", "says DONE"},
		{text(`{"desk":"vans"}`), "a desk", "a team", "", "says desk"},
		{text(`{"desk":"vans"}`), `"required":[]`, `"required":["team"]`, "", "output's schema"},
		{inText, "Answer", "Say", "the prompt of billing changed", ""},
	} {
		for _, streamed := range []bool{false, true} {
			t.Run(fmt.Sprint(row.from, " to ", row.to, ", streamed ", streamed), func(t *testing.T) {
				g, f := NewWithT(t), newFixture(t)
				f.provider(func(w http.ResponseWriter, _ *http.Request) {
					_, _ = w.Write(chat.Completions.Compose(&chat.Response{Messages: []chat.Message{row.answer}}))
				})
				f.run(gateway.Record, chatPath, booking)
				changed := fmt.Sprintf(`{"stream":%t,`, streamed) + strings.Replace(booking, row.from, row.to, 1)[1:]
				w, out := f.run(gateway.Replay, chatPath, changed)
				g.Expect(out.Misses).To(BeEmpty())
				if row.stop != "" {
					g.Expect(w.Code).To(Equal(http.StatusBadRequest))
					g.Expect(out.Stale.Stop.Problem).To(ContainSubstring(row.stop))
					return
				}
				g.Expect(out.Stale.Stop).To(BeNil())
				g.Expect(out.Stale.Requests[0].Changes).To(ConsistOf(HaveField("What", row.change)))
				g.Expect(f.c.Log.Events()).To(HaveExactElements(
					HaveField("Model.Stale", false), HaveField("Model.Stale", true)))
			})
		}
	}
}

func TestAChangedPromptCostsALongReplayLittleMore(t *testing.T) {
	g, f := NewWithT(t), newFixture(t)
	conversation := func(prompt string) (requests []string) {
		var turns []string
		for n := range 20 {
			turns = append(turns, strings.Repeat(fmt.Sprintf("Track parcel %d. ", n), 20))
			requests = append(requests, chatRequest(prompt, turns...))
		}
		return requests
	}
	allocations := func(prompt string) float64 {
		requests := conversation(prompt)
		return testing.AllocsPerRun(1, func() { f.run(gateway.Replay, chatPath, requests...) })
	}
	f.run(gateway.Record, chatPath, conversation("You track parcels.")...)
	g.Expect(allocations("You track parcels. Be brief.")).To(BeNumerically("<", 10*allocations("You track parcels.")))
}

func TestChangedRequestsInAnyOrderGetTheirOwnAnswers(t *testing.T) {
	f := newFixture(t)
	tasks := []string{"Track ord_1001.", "Track ord_1002.", "Track ord_1003 by Monday.", "Track the rest."}
	var recorded []string
	for _, task := range tasks {
		recorded = append(recorded, chatRequest("You track parcels.", task))
	}
	f.run(gateway.Record, chatPath, recorded...)
	rapid.Check(t, func(t *rapid.T) {
		g, s := NewWithT(t), f.open(gateway.Replay)
		for _, task := range rapid.Permutation(tasks).Draw(t, "order") {
			w := f.send(s, chatPath, chatRequest("You track all parcels.", "Please: "+task))
			g.Expect(w.Body.String()).To(ContainSubstring(task))
		}
		g.Expect(s.Close(nil, true).Unused).To(BeEmpty())
	})
}

func TestALostValueNamesWhoHadItAndEndsTheReplay(t *testing.T) {
	const then, now = "11111111-1111-4111-8111-111111111111", "22222222-2222-4222-8222-222222222222"
	g, f := NewWithT(t), newFixture(t)
	last := chatRequest("You write.", "Goodbye.")
	f.run(gateway.Record, chatPath, chatRequest("You route.", then), chatRequest("You refund.", "Order "+then), last)
	w, out := f.run(gateway.Replay, chatPath, chatRequest("You route.", now), chatRequest("You refund.", "Order"), last)
	g.Expect(out.Stale.Stop.GoneValues).To(Equal([]trace.GoneValue{{Value: now, Holder: "billing"}}))
	g.Expect(w.Code).To(Equal(http.StatusBadRequest))
}

func TestOnlyWhatAgentsSideBySideWroteMayComeInAnyOrder(t *testing.T) {
	for _, row := range []struct {
		name, second string
		gathered     []string
		isSame       bool
	}{
		{"another order", "Plan it.", []string{"Plan it.", "It rains.", "And:", "Gate 4."}, true},
		{"one message twice", "Plan it.", []string{"Plan it.", "It rains.", "And:", "It rains."}, false},
		{"the user's turn has moved", "Plan it.", []string{"And:", "Gate 4.", "Plan it.", "It rains."}, false},
		{"the agents were a chain", "Gate 4.", []string{"Plan it.", "It rains.", "And:", "Gate 4."}, false},
	} {
		f := newFixture(t)
		f.c.Turns = []any{"Plan it."}
		f.c.Prepare = func(r *chat.Request) (string, error) { return r.Prompt(), nil }
		run := func(mode string, gathered ...string) gateway.Outcome {
			_, out := f.run(mode, chatPath, chatRequest("desk", "Plan it."), chatRequest("weather", row.second),
				chatRequest("planner", gathered...))
			return out
		}
		run(gateway.Record, "Plan it.", "Gate 4.", "And:", "It rains.")
		NewWithT(t).Expect(run(gateway.Replay, row.gathered...).Stale == nil).To(Equal(row.isSame), row.name)
	}
}

func TestAChoiceThatIsGoneIsNamed(t *testing.T) {
	g, f := NewWithT(t), newFixture(t)
	f.provider(func(w http.ResponseWriter, _ *http.Request) {
		call := chat.Message{Role: chat.Call, Tool: "book", ID: "c1", Text: `{"van":"small"}`}
		_, _ = w.Write(chat.Completions.Compose(&chat.Response{Messages: []chat.Message{call}}))
	})
	offering := func(choices string) string {
		return strings.Replace(booking, `"type":"string"`, `"enum":[`+choices+`]`, 1)
	}
	f.run(gateway.Record, chatPath, offering(`"small","large"`))
	_, out := f.run(gateway.Replay, chatPath, offering(`"large"`))
	g.Expect(out.Stale.Stop).To(And(HaveField("GoneTool", "book"), HaveField("GoneChoice", "small")))
	_, out = f.run(gateway.Replay, chatPath, offering(`"small","medium"`))
	g.Expect(out.Stale.Stop).To(BeNil())
}

func TestAResultInTextIsAResult(t *testing.T) {
	f := newFixture(t)
	f.run(gateway.Record, chatPath, chatRequest("You renew.", "Renew it.", "Observation: renewed"))
	_, out := f.run(gateway.Replay, chatPath, chatRequest("You renew.", "Renew it.", "Observation: renewed twice"))
	NewWithT(t).Expect(out.Stale.Requests[0].Changes).To(ConsistOf(HaveField("InResult", true)))
}

func TestAnEntryWithNoToolsIsRecognisedByItsOutput(t *testing.T) {
	request := func(prompt, field string) string {
		format := `{"response_format":{"type":"json_schema","json_schema":{"schema":{"required":["` + field + `"]}}},`
		return format + chatRequest(prompt, "hi")[1:]
	}
	f := newFixture(t)
	f.run(gateway.Record, chatPath, request("Choose a worker.", "next"))
	s := f.open(gateway.Live)
	for field, want := range map[string]string{"next": "billing", "is_polite": ""} {
		parsed, _ := chat.Completions.ParseRequest([]byte(request("Wholly new.", field)))
		NewWithT(t).Expect(s.RecordedAs(parsed)).To(Equal(want))
	}
}

func TestANumberedStepDoesNotStandInForALostNumber(t *testing.T) {
	f := newFixture(t)
	call := chat.Message{Role: chat.Call, Tool: "book", ID: "c1", Text: `{"price":42}`}
	f.provider(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write(chat.Completions.Compose(&chat.Response{Messages: []chat.Message{call}}))
	})
	recorded := strings.Replace(booking, "Book vans.", "Step 42: book vans.", 1)
	f.run(gateway.Record, chatPath, recorded)
	_, out := f.run(gateway.Replay, chatPath, strings.Replace(recorded, " for $42.00", "", 1))
	NewWithT(t).Expect(out.Stale.Stop.GoneValues).To(ConsistOf(HaveField("Value", "42")))
}

func TestAHistoryThatAProviderWouldRefuseIsAMiss(t *testing.T) {
	const call = `{"role":"assistant","tool_calls":[{"id":"c","function":{"name":"find","arguments":"{}"}}]},`
	const body = `{"messages":[{"role":"user","content":"hi"},` + call +
		`{"role":"tool","tool_call_id":"c","content":"ok"}]}`
	f := newFixture(t)
	f.run(gateway.Record, chatPath, body)
	_, out := f.run(gateway.Replay, chatPath, strings.Replace(body, call, "", 1))
	NewWithT(t).Expect(out.Misses).To(ConsistOf(HaveField("Cause", trace.BrokenHistory)))
}

func TestARequestIsRecognisedFromTheRecording(t *testing.T) {
	request := func(prompt string, tools ...string) string {
		offered := `{"tools":[{"name":"` + strings.Join(tools, `"},{"name":"`) + `"}],`
		if tools == nil {
			offered = "{"
		}
		return offered + chatRequest("You are one of several agents in a team. "+prompt, "hi")[1:]
	}
	f := newFixture(t)
	s := f.open(gateway.Record)
	for agent, body := range map[string]string{
		"triage": request("Route each guest.", "find", "hand_over"),
		"seats":  request("Change seats.", "find", "update_seat", "seat_map"),
		"writer": request("Write the letter. Keep it short, and sign with our name."),
		"app":    request("Is this polite?"),
	} {
		f.listener.Agent = agent
		f.send(s, chatPath, body)
	}
	s.Close(nil, true)
	s = f.open(gateway.Live)
	for body, want := range map[string]string{
		request("Wholly new.", "find", "hand_over"):                     "triage",
		request("Wholly new.", "find", "update_seat", "get_menu"):       "seats",
		request("Change seats.", "move"):                                "seats",
		request("Draft a note. Keep it short, and sign with our name."): "writer",
		request("Is this polite?"):                                      "app",
		request("Clean the room.", "find", "clean"):                     "",
		request("Sum the chat up."):                                     "",
	} {
		parsed, _ := chat.Completions.ParseRequest([]byte(body))
		NewWithT(t).Expect(s.RecordedAs(parsed)).To(Equal(want), body)
	}
}
