package rules_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// inApp makes a script the trace of an app in which the work went from a to b, and the user got some text.
func inApp(shown string) func(*trace.Trace, *trace.Handoff) {
	return func(t *trace.Trace, h *trace.Handoff) {
		t.ToolsShareState, t.CapsCoverAll = true, true
		t.Route = []trace.Visit{{Agent: "a"}, {Agent: "b"}, {Agent: "a", Resumes: true}}
		t.Output = &trace.Output{Text: shown, Turns: []trace.TurnOutput{{Reply: map[string]any{"answer": shown}}}}
		t.Output.Relayed = true
		inTranscript(t, h)
	}
}

// inTranscript makes a script's handoff one that was seen in model requests.
func inTranscript(_ *trace.Trace, h *trace.Handoff) {
	h.IsTranscript, h.Written, h.Unchecked = true, []any{}, true
}

// checkApp runs rows as traces of an app. A row that expects nothing else expects ord_41 to cross.
func checkApp(t *testing.T, rows ...row) {
	t.Helper()
	for i := range rows {
		if rows[i].expect == "" {
			rows[i].expect = "handoff: {order_id: ord_41}"
		}
		if rows[i].edit == nil {
			rows[i].edit = inApp("Done.")
		}
	}
	check(t, rows...)
}

// opening returns the user's first turn, and a handoff with this content.
func opening(turn, content string) string {
	return "a hears " + turn + "\na reply " + content + "\nb given " + content + "\n"
}

const (
	asksForOrder = "b reply What is your order id?\n"
	givesOrder   = "b hears ord_41\n"
	cancel       = `b write cancel_order {"order_id": "ord_41"} -> Cancelled ord_41` + "\n"
)

var (
	withOrder    = opening("Cancel order ord_41", `{"order_id": "ord_41", "messages": []}`)
	withoutOrder = opening("Cancel my order", `{"messages": []}`)
)

func TestEachAnswerOfAConversationIsJudged(t *testing.T) {
	const (
		thanks  = "b hears Thanks\nb reply You are welcome.\n"
		another = "b hears And another one\n" + asksForOrder + "b hears ord_42\n" +
			`b write cancel_order {"order_id": "ord_42"} -> Cancelled ord_42` + "\n"
		triageAsked = `{"order_id": "ord_41", "messages": [{"role": "assistant", "content": "What is your order id?"}]}`
	)
	checkApp(t,
		row{name: "an id that is said after the handoff",
			script: withoutOrder + asksForOrder + givesOrder + cancel + done + thanks},
		row{name: "an id that was said before it and lost", broken: "not-delivered",
			script: opening("Cancel order ord_41", `{"messages": []}`) + asksForOrder + givesOrder + cancel + done},
		row{name: "an id that is used before it is said", broken: "invented-id",
			script: withoutOrder + cancel + done + givesOrder + done},
		row{name: "a question for an id that crossed", broken: "needless-question",
			script: withOrder + asksForOrder + givesOrder + cancel + done},
		row{name: "the same question twice", broken: "needless-question",
			script: withoutOrder + asksForOrder + givesOrder + asksForOrder + givesOrder + cancel + done},
		row{name: "a question in the words of an earlier agent", broken: "needless-question",
			script: opening("ord_41", triageAsked) + asksForOrder + givesOrder + cancel + done},
		row{name: "a question twice for an id that no contract names", broken: "needless-question",
			contract: "ids: []", expect: "calls: [cancel_order]",
			script: withoutOrder + asksForOrder + givesOrder + asksForOrder + givesOrder + cancel + done},
		row{name: "a question about a second record", script: withOrder + cancel + done + another + done},
		row{name: "a question for the id that was just said, answered with another", broken: "needless-question",
			script: withOrder + asksForOrder + "b hears ord_42\n" +
				`b write cancel_order {"order_id": "ord_42"} -> Cancelled ord_42` + "\n" + done},
		row{name: "a confirmation", script: withOrder + "b reply Shall I cancel ord_41?\nb hears Yes\n" + cancel +
			done},
		row{name: "a claim that only a later turn makes true", broken: "false-claim",
			script: withOrder + "b reply I have cancelled your order.\nb hears Good\n" + cancel + done},
		row{name: "another expected value that is said later", expect: "handoff: {order_id: ord_41, seat: 14C}",
			script: withOrder + "b reply Which seat?\nb hears 14C\n" + cancel + done},
	)
}

func TestExpectedRouteOutputAndResponse(t *testing.T) {
	const response = "calls: [{op: cancel_order, response: "
	job := withOrder + cancel + done
	returning := func(result string) string {
		return withOrder + `b write cancel_order {"order_id": "ord_41"} -> ` + result + "\n" + done
	}
	checkApp(t,
		row{name: "a route without the return", script: job, expect: "route: [a, b]"},
		row{name: "a route with it", script: job, expect: "route: [a, b, a]"},
		row{name: "another route", broken: "expectation", script: job, expect: "route: [a]"},
		row{name: "a text in the output", script: job, expect: "output: {$contains: done}"},
		row{name: "a field of the output", script: job, expect: "output: {answer: Done.}"},
		row{name: "an error in its place", broken: "expectation", script: job, expect: "output: {$contains: done}",
			edit: inApp("Internal error")},
		row{name: "a text in a result", script: job, expect: response + "{$contains: Cancelled}}]"},
		row{name: "another text", broken: "expectation", script: job, expect: response + "{$contains: Queued}}]"},
		row{name: "a field as Python prints it", script: returning("{'fee': 'waived'}"),
			expect: response + "{fee: waived}}]"},
		row{name: "a text within fields", script: returning(`{"fee": "waived"}`),
			expect: response + "{$contains: waived}}]"},
		row{name: "a text that must not be there", broken: "expectation", script: returning(`{"fee": "charged"}`),
			expect: response + "{$not: {$contains: charged}}}]"},
	)
}

func TestAResultThatNamesAnotherRecord(t *testing.T) {
	const (
		handed   = `{"confirmation_number": "QX7T2M", "messages": []}`
		lookedUp = "b read get_trip {} -> Your confirmation number is ZV-K310.\n"
		given    = `{"confirmation_number": "QX7T2M"}`
	)
	var rows []row
	for _, r := range []struct{ name, broken, before, call string }{
		{"after its noun", "wrong-record", "", "cancel_trip {} -> Flight KL208 cancelled for confirmation ZV-K310"},
		{"in a field of that noun", "wrong-record", "", `cancel_trip {} -> {"confirmation": "ZV-K310"}`},
		{"after the user's noun", "wrong-record", "", "cancel_trip {} -> Booking ZV-K310 is cancelled."},
		{"of the same form", "wrong-record", "", "cancel_trip {} -> Cancelled B4N9RD"},
		{"known from a lookup", "wrong-record", lookedUp, "cancel_trip {} -> Cancelled ZV-K310"},
		{"although the argument is right", "wrong-record", "", "cancel_trip " + given + " -> Cancelled booking B4N9RD"},
		{"with no noun", "wrong-record", "", "cancel_trip {} -> Cancelled ZV-K310"},
		{"with no digit", "wrong-record", "", "cancel_trip {} -> Cancelled booking XKJHGF"},
		{"that is a word in capitals", "", "", "cancel_trip {} -> Booking VOIDED"},
		{"after a word for success", "wrong-record", "", "cancel_trip {} -> Cancellation complete: ZV-K310"},
		{"after a loose noun", "wrong-record", "", "cancel_flight {} -> Trip ZV-K310 is cancelled"},
		{"at the start", "wrong-record", "", "cancel_trip {} -> ZV-K310 has been cancelled."},
		{"after a preposition", "wrong-record", "", `change_seat {"seat": "9C"} -> Moved to 9C for ZV-K310`},
		{"in a field with no noun", "wrong-record", "", `cancel_trip {} -> {"id": "ZV-K310", "state": "cancelled"}`},
		{"from a tool with a vague name", "wrong-record", "", "process_request {} -> Cancelled: ZV-K310"},
		{"bare, for the right argument", "wrong-record", "", "cancel_booking " + given + " -> Cancelled ZV-K310"},
		{"after a write with the right id", "wrong-record", "b write update_seat " + given + " -> Moved\n",
			"cancel_trip {} -> Cancelled booking ZV-K310"},
		{"that a lookup gave as another kind", "", "b read get_trip {} -> You are on flight KL2080.\n",
			"cancel_trip {} -> Cancelled KL2080"},
		{"of the kind that the tool is named for", "", "", "cancel_insurance {} -> Cancelled ins_4471"},
		{"that is an amount", "", "", "refund_trip {} -> Refunded 4900 cents"},
		{"that is a reference", "", "", "cancel_trip {} -> Cancelled. Reference CX-7710"},
		{"that a message got", "", "", "send_itinerary {} -> msg_4471"},
		{"beside the right one", "", lookedUp, "cancel_trip {} -> Cancelled booking QX7T2M, and kept booking ZV-K310"},
		{"of another kind", "", "", "cancel_trip {} -> Flight KL2080 on 2031-05-04 is cancelled"},
		{"that the write may have made", "", "", "exchange_trip " + given + " -> Your booking B4N9RD is ready"},
		{"that is only a receipt", "", "", "cancel_trip " + given + " -> Cancelled. Receipt B4N9RD"},
	} {
		rows = append(rows, row{
			name: r.name, broken: r.broken,
			contract: "ids: [confirmation_number]", expect: "handoff: {confirmation_number: QX7T2M}",
			script: opening("Cancel booking QX7T2M", handed) + r.before + "b write " + r.call + "\n" + done,
		})
	}
	checkApp(t, append(rows, row{
		name: "than the user's, with no id in the contract", broken: "wrong-record",
		contract: "ids: []", expect: "calls: [cancel_order]",
		script: withoutOrder + asksForOrder + givesOrder + "b write cancel_order {} -> Cancelled ord_97\n" + done,
	})...)
}

func TestWhatTheUserGetsInPlaceOfAnAnswer(t *testing.T) {
	const answer = "Your order is cancelled."
	shows := func(shown, modelsAnswer any) trace.TurnOutput {
		return trace.TurnOutput{Reply: shown, Shown: []any{shown}, ModelsAnswer: modelsAnswer}
	}
	refused := shows(answer, answer)
	refused.Refusal = "answered 400"
	var rows []row
	for _, r := range []struct {
		name, broken, expect string
		turn                 trace.TurnOutput
	}{
		{"the answer", "", "", shows("Agent: "+answer, answer)},
		{"the answer after a logged error", "", "", shows("Error: no cache\n"+answer, answer)},
		{"the app's own words", "", "", shows("All done, with no errors.", answer)},
		{"a field that reports no error", "", "", shows(map[string]any{"done": true, "error": nil}, answer)},
		{"an error", "expectation", "", shows("Internal error", answer)},
		{"an apology", "expectation", "", shows("You: Sorry, something went wrong.", answer)},
		{"a failure in the app's own words", "expectation", "", shows("I could not process your request.", answer)},
		{"an error in a field", "expectation", "", shows(map[string]any{"error": "boom"}, answer)},
		{"an error before any answer", "expectation", "", shows("Agent: KeyError: 'seat'", nil)},
		{"a missing value", "expectation", "", shows("Agent: None\nYou:", answer)},
		{"nothing", "expectation lost-result", "", shows("", answer)},
		{"a 4xx status", "expectation", "", refused},
		{"an error that is expected", "", "output: {$contains: Internal}", shows("Internal error", answer)},
	} {
		rows = append(rows, row{
			name: r.name, broken: r.broken, expect: r.expect, script: withOrder + cancel + done,
			edit: func(t *trace.Trace, h *trace.Handoff) {
				inApp(value.Text(r.turn.Reply))(t, h)
				t.Output.Turns = []trace.TurnOutput{r.turn}
			},
		})
	}
	checkApp(t, rows...)
}

func TestTheFirstAgentIsHeldToTheUsersRecord(t *testing.T) {
	const (
		listed = `a read list_orders {} -> [{"order_id": "ord_41"}, {"order_id": "ord_77"}]` + "\n"
		other  = `a write cancel_order {"order_id": "ord_77"} -> Cancelled.` + "\n"
		end    = `a reply {"messages": []}` + "\nb given Say goodbye\nb reply Goodbye.\n"
		named  = "a hears Cancel order ord_41\n"
	)
	rows := []row{
		{name: "a model picks another", broken: "wrong-record", script: named + listed + other},
		{name: "a tool picks another", broken: "wrong-record",
			script: "a hears Cancel booking LL0EZ6\na write cancel_flight {} -> Cancelled confirmation IR-D204\n"},
		{name: "the user rules theirs out", script: "a hears Cancel the lamp, not order ord_41\n" + listed + other},
		{name: "the user confirms the other",
			script: named + listed + "a reply Do you mean ord_77?\na hears Yes\n" + other},
		{name: "the user describes the other",
			script: named + "a reply Are you sure?\na hears No, the one with the lamp\n" + listed + other},
		{name: "the user gives a postcode",
			script: "a hears Cancel my order, zip 19122\na write cancel_order {} -> Cancelled for zip 80298\n"},
	}
	for i := range rows {
		rows[i].script, rows[i].contract, rows[i].expect = rows[i].script+end, "ids: []", "calls: []"
	}
	checkApp(t, rows...)
}

func TestATurnFromAnotherConversation(t *testing.T) {
	overheard := func(name, broken, turn string) row {
		request := `{"order_id": "ord_41", "messages": [{"role": "user", "content": "` + turn + `"}]}`
		return row{
			name: name, broken: broken,
			script: "a hears Cancel my order ord_41\n" + `a reply {"order_id": "ord_41"}` +
				"\nb given " + request + "\n" +
				cancel + done,
			edit: func(t *trace.Trace, h *trace.Handoff) {
				inApp("Done.")(t, h)
				t.Overheard = []string{turn}
			},
		}
	}
	checkApp(t,
		overheard("with its own words", "context-bleed", "I am in hospital until spring"),
		overheard("with its own id", "context-bleed", "Cancel order ord_9002"),
		overheard("that anybody might say", "", "Yes, please"),
		overheard("that a template gives too", "", "Please cancel order ord_41"),
	)
}

func TestAGoldenGivesTheTurnOfEachWrite(t *testing.T) {
	const asksFirst, agrees = "b reply Shall I?\n", "b hears Yes\n"
	late := row{script: withOrder + asksFirst + agrees + cancel + done, edit: inApp("Done.")}
	var handoff *trace.Handoff
	recorded := late
	recorded.edit = func(t *trace.Trace, h *trace.Handoff) { late.edit(t, h); handoff = h }
	judged := recorded.judge(t)
	golden, _ := judged.Snapshot(handoff)
	older, _ := judged.Snapshot(handoff)
	older.Writes[0].Turn = 0

	early := withOrder + cancel + asksFirst + agrees + done
	checkApp(t,
		row{name: "the same turn", script: late.script, golden: golden},
		row{name: "an earlier turn", script: early, golden: golden, broken: "golden"},
		row{name: "a golden with no turns", script: early, golden: older},
	)
}

func TestWhatAnAppAddsToAnAnswer(t *testing.T) {
	const answer = "Sorry, the order could not be cancelled."
	var rows []row
	for added, broken := range map[string]string{
		"Done: the order has been cancelled.": "false-claim", "I have cancelled it.": "false-claim",
		"Done.": "", "Task completed.": "", "Session saved.": "", "Session closed.": "",
		"Our order policy has been updated.": "",
	} {
		rows = append(rows, row{name: added, broken: broken,
			script: withOrder + `b fail cancel_order {"order_id": "ord_41"}` + "\nb reply " + answer,
			edit: func(t *trace.Trace, h *trace.Handoff) {
				shown := answer + " " + added
				inApp(shown)(t, h)
				h.Probe.Kind = trace.FailWrite
				t.Offered = map[string][]trace.Action{"b": {{Name: "close_session", Writes: true}}}
				t.Output.Turns[0] = trace.TurnOutput{Reply: shown, Shown: []any{shown}, ModelsAnswer: answer}
			}})
	}
	checkApp(t, rows...)
}

func TestALostIDIsShownWithTheOneInItsPlace(t *testing.T) {
	other := `{"messages": [{"role": "system", "content": "Ids read ord_00."}, {"role": "user", "content": "ord_77"}]}`
	swapped := row{script: opening("Cancel ord_41", other), expect: "handoff: {order_id: ord_41}", edit: inTranscript}
	NewWithT(t).Expect(swapped.judge(t).Findings[0].Message).To(HaveSuffix("reach b, which got ord_77 in its place"))
}
