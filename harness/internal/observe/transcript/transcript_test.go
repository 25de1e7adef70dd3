package transcript_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/internal/observe/transcript"
	"example.com/baton/harness/trace"
)

type messages = []chat.Message

var asked = chat.Message{Role: chat.User, Text: "Refund inv_41."}

func say(text string) chat.Message { return chat.Message{Role: chat.Assistant, Text: text} }

func call(id, tool, arguments string) chat.Message {
	return chat.Message{Role: chat.Call, ID: id, Tool: tool, Text: arguments}
}

func result(id, text string) chat.Message { return chat.Message{Role: chat.Result, ID: id, Text: text} }

func exchange(agent string, input messages, output ...chat.Message) *transcript.Exchange {
	return &transcript.Exchange{
		Agent: agent, Request: &chat.Request{Messages: input}, Response: &chat.Response{Messages: output},
	}
}

func read(t *testing.T, exchanges ...*transcript.Exchange) *transcript.Reading {
	reading, err := transcript.Read(&transcript.Session{Exchanges: exchanges}, transcript.Tools{})
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return reading
}

func callsIn(t *trace.Trace) (all []string) {
	for _, c := range t.Calls {
		all = append(all, fmt.Sprint(c.Op, " ", c.Response))
	}
	return all
}

func TestEachCallGetsItsOwnResult(t *testing.T) {
	a, b := call("1", "get_a", "{}"), call("2", "get_b", "{}")
	for why, row := range map[string]struct{ made, shown messages }{
		"in another order": {messages{a, b}, messages{a, b, result("2", "B"), result("1", "A")}},
		"under new ids": {messages{a, b},
			messages{call("x", "get_a", "{ }"), call("y", "get_b", "{}"), result("y", "B"), result("x", "A")}},
		"with no ids": {messages{call("", "get_a", ""), call("", "get_b", "")},
			messages{call("", "get_a", ""), call("", "get_b", ""), result("", "A"), result("", "B")}},
		"with no copy of the calls": {messages{a, b}, messages{result("2", "B"), result("1", "A")}},
		"from the provider itself":  {messages{a, result("1", "A"), b, result("2", "B")}, nil},
	} {
		t.Run(why, func(t *testing.T) {
			reading := read(t, exchange("x", messages{asked}, row.made...),
				exchange("x", append(messages{asked}, row.shown...), say("Done.")))
			NewWithT(t).Expect(callsIn(reading.Trace)).To(Equal([]string{"get_a A", "get_b B"}))
		})
	}
}

func TestAServerMayRepeatTheIDsOfCalls(t *testing.T) {
	pay := call("0", "pay", "{}")
	first := messages{asked, pay, result("0", "Error: busy")}
	reading := read(t, exchange("x", messages{asked}, pay), exchange("x", first, pay),
		exchange("x", slices.Concat(first, messages{pay, result("0", "paid")}), say("Done.")))
	NewWithT(t).Expect(reading.Trace.Calls).To(HaveExactElements(HaveField("Effect", false), HaveField("Effect", true)))
}

func TestHandoffsAreFound(t *testing.T) {
	transfer, delegate := call("1", "transfer_to_billing", "{}"), call("1", "specialist", `{"task":"inv_41"}`)
	transferred := messages{asked, transfer, result("1", "ok")}
	again := call("2", "specialist", `{"task":"inv_42"}`)
	for why, row := range map[string]struct {
		exchanges []*transcript.Exchange
		want      string
	}{
		"a transfer": {[]*transcript.Exchange{
			exchange("triage", messages{asked}, transfer), exchange("billing", transferred, say("Done.")),
		}, "triage>billing map[transfer_to_billing:map[]]"},
		"a last word after the transfer": {[]*transcript.Exchange{
			exchange("triage", messages{asked}, transfer), exchange("triage", transferred, say("One moment.")),
			exchange("billing", transferred, say("Done.")),
		}, "triage>billing map[transfer_to_billing:map[]]"},
		"a pasted answer": {[]*transcript.Exchange{
			exchange("triage", messages{asked}, say("Refund it.")), exchange("billing", messages{asked}, say("Done.")),
		}, "triage>billing map[]"},
		"two delegations, and no return": {[]*transcript.Exchange{
			exchange("triage", messages{asked}, delegate), exchange("billing", messages{asked}, say("Done.")),
			exchange("triage", messages{asked, delegate, result("1", "Done.")}, again),
			exchange("billing", messages{asked}, say("Done.")),
		}, "triage>billing map[specialist:map[task:inv_41]], triage>billing map[specialist:map[task:inv_42]]"},
		"a transfer to nobody that is seen": {[]*transcript.Exchange{
			exchange("triage", messages{asked}, call("1", "transfer_to_human", "{}")),
		}, "triage>human map[]"},
	} {
		t.Run(why, func(t *testing.T) {
			reading := read(t, row.exchanges...)
			var got []string
			for _, h := range reading.Trace.Handoffs[1:] {
				got = append(got, fmt.Sprint(h.From, ">", h.To, " ", h.Delegation))
			}
			NewWithT(t).Expect(strings.Join(got, ", ")).To(Equal(row.want))
			NewWithT(t).Expect(reading.Trace.Calls).To(BeEmpty())
		})
	}
}

func TestAMissingModelCallIsAGap(t *testing.T) {
	_, err := transcript.Read(&transcript.Session{Exchanges: []*transcript.Exchange{
		exchange("x", messages{asked}, say("Sure.")),
		exchange("x", messages{asked, say("Sure."), call("1", "pay", "{}"), result("1", "paid")}, say("Done.")),
	}}, transcript.Tools{})
	NewWithT(t).Expect(err).To(MatchError(transcript.ErrGap))
}

func TestReadingALiveRunChangesNothing(t *testing.T) {
	var reader transcript.Reader
	x := exchange("x", messages{asked}, call("1", "issue_refund", "{}"))
	x.JournalAt = 1
	reader.Respond(reader.Request(x), x.Response)
	effectGiven := func(shown string) bool {
		return reader.ReadLive(transcript.Journal{Entry: "x", Events: []trace.Event{
			{Kind: trace.Given, Value: asked.Text}, {Kind: trace.Replied, Reply: &trace.Reply{Shown: shown}},
		}}).Trace.Calls[0].Effect
	}
	g := NewWithT(t)
	g.Expect(effectGiven("Error: it timed out")).To(BeFalse())
	g.Expect(effectGiven("Refunded.")).To(BeTrue())
}

func TestACallThatWaitsForAnApprovalBelongsToTheTurnThatGivesIt(t *testing.T) {
	asked := chat.Message{Role: chat.User, Text: "Pay inv_7."}
	pay := chat.Message{Role: chat.Call, ID: "c1", Tool: "pay_invoice", Text: `{"id":"inv_7"}`}
	paid := chat.Message{Role: chat.Result, ID: "c1", Tool: "pay_invoice", Text: "Paid."}
	for _, row := range []struct {
		later []chat.Message
		turn  int
	}{
		{[]chat.Message{asked, pay, paid}, 2},
		{[]chat.Message{asked, pay, paid, {Role: chat.User, Text: "yes"}}, 1}, // The agent had stopped at its tool.
	} {
		r := &transcript.Reader{}
		first := r.Request(&transcript.Exchange{
			Agent: "payer", Request: &chat.Request{Messages: []chat.Message{asked}}, JournalAt: 1,
		})
		r.Respond(first, &chat.Response{Messages: []chat.Message{pay}})
		later := &chat.Request{Messages: row.later}
		second := r.Request(&transcript.Exchange{Agent: "payer", Request: later, JournalAt: 3})
		r.Respond(second, &chat.Response{Messages: []chat.Message{{Role: chat.Assistant, Text: "Done."}}})
		replied := trace.Event{Kind: trace.Replied, Reply: &trace.Reply{}}
		run := r.ReadLive(transcript.Journal{Entry: "payer", Events: []trace.Event{
			{Kind: trace.Given, Value: asked.Text}, replied, {Kind: trace.Given, Value: "yes"}, replied,
		}}).Trace
		turn := 0
		for _, e := range run.Events[:run.Calls[0].At] {
			turn = max(turn, e.Turn)
		}
		NewWithT(t).Expect(turn).To(Equal(row.turn))
	}
}
