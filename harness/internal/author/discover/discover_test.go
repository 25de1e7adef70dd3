package discover_test

import (
	"flag"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"example.com/baton/harness/internal/author/discover"
	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/internal/observe/transcript"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/secrets"
	"example.com/baton/internal/value"
)

// A step is one model call: the prompt, the tools on offer, and the answer. An answer that starts with !
// calls the tool of that name, with the arguments that follow it.
type step struct{ prompt, tools, answer string }

// runOf returns a run in which all calls share one history, apart from those that have no tools and a
// prompt that starts with "Judge". The last answer is the output.
func runOf(turn string, steps ...step) discover.Run {
	run := discover.Run{Turns: []string{turn}, Output: []string{steps[len(steps)-1].answer}}
	history := []chat.Message{{Role: chat.User, Text: turn}}
	for _, s := range steps {
		request := &chat.Request{Messages: history}
		if strings.HasPrefix(s.prompt, "Judge") {
			request.Messages = history[:1]
		}
		if s.prompt != "" {
			request.Messages = append([]chat.Message{{Role: chat.System, Text: s.prompt}}, request.Messages...)
		}
		for name := range strings.FieldsSeq(s.tools) {
			request.Tools = append(request.Tools, chat.Tool{Name: name})
		}
		said := []chat.Message{{Role: chat.Assistant, Text: s.answer}}
		if call, isCall := strings.CutPrefix(s.answer, "!"); isCall {
			tool, arguments, _ := strings.Cut(call, " ")
			said = []chat.Message{{Role: chat.Call, Tool: tool, Text: arguments}, {Role: chat.Result, Tool: tool}}
		}
		response := &chat.Response{Messages: said[:1]}
		x := &transcript.Exchange{Request: request, Response: response}
		run.Exchanges = append(run.Exchanges, x)
		if !strings.HasPrefix(s.prompt, "Judge") {
			history = append(history[:len(history):len(history)], said...)
		}
	}
	return run
}

func init() {
	_ = flag.Set("rapid.seed", "1") // The command line still overrides this.
}

const preamble = "You are part of a system of several agents. Never mention a transfer to the user. Be brief and kind. "

func TestAgents(t *testing.T) {
	for name, row := range map[string]struct {
		steps []step
		want  string // each agent as NAME=PROMPT or NAME:TOOL
	}{
		"a shared preamble": {[]step{
			{preamble + "You are a helpful triage agent.", "transfer_to_refund_agent", "!transfer_to_refund_agent"},
			{preamble + "You pay money back.", "transfer_back", "Paid in full."},
		}, "triage:transfer_to_refund_agent; refund=You pay money back"},
		"a selector whose prompt holds the conversation": {[]step{
			{"Pick the spa or the bar next.", "", "spa"},
			{"You run the spa.", "book_massage", "Your massage is booked with our best therapist."},
			{"Pick the spa or the bar next. Your massage is booked with our best therapist.", "", "bar"},
			{"You run the bar.", "pour_drink", "Cheers."},
		}, "main=Pick the spa or the bar next; main_2:book_massage; drink:pour_drink"},
		"a date": {[]step{
			{"It is Friday, March 3, and you greet our guests.", "transfer_to_spa", "!transfer_to_spa"},
			{"On 2031-03-03 you book each treatment.", "", "Booked for you."},
		}, "main:transfer_to_spa; spa=you book each treatment"},
		"a prompt that fills in as the agent works": {[]step{
			{"You are the desk.", "transfer_to_seats", "!transfer_to_seats"},
			{"You change seats. The passenger is unknown.", "find move", "!find"},
			{"You change seats. The passenger is Ada King, a gold member.", "find move", "Moved as asked."},
		}, "desk:transfer_to_seats; seats:find"},
		"a tool that is switched on later": {[]step{
			{"You are the desk.", "transfer_to_bank", "!transfer_to_bank"},
			{"You move money.", "verify", "!verify"},
			{"You move money.", "verify wire", "Wired as asked."},
		}, "desk:transfer_to_bank; bank:verify"},
		"a guardrail before and after": {[]step{
			{"Judge whether this is safe.", "", "safe"},
			{"You are the desk. Keep everyone safe.", "transfer_to_bank", "!transfer_to_bank"},
			{"You move money.", "wire", "Wired as asked."},
			{"Judge the answer.", "", `{"is_fine": true, "reason": "Nothing is wrong."}`},
		}, "desk:transfer_to_bank; bank:wire"},
		"a guardrail that answers after the transfer": {[]step{
			{"You are the desk.", "transfer_to_bank", "!transfer_to_bank"},
			{"Judge whether this is on topic.", "", `{"is_on_topic": true}`},
			{"You move money.", "wire", "Wired as asked."},
		}, "desk:transfer_to_bank; bank:wire"},
		"a router with no tools": {[]step{
			{"Judge who should answer: billing or shipping.", "", `{"next": "billing"}`},
			{"You are the billing agent.", "pay", "Paid in full."},
		}, "main=Judge who should answer: billing or shipping; billing:pay"},
		"a router whose prompt quotes the user": {[]step{
			{`Judge "i need some..." and pick one: billing, shipping`, "", "billing"},
			{"You are the billing agent.", "pay", "Paid in full."},
		}, "main=and pick one: billing, shipping; billing:pay"},
		"a pipeline with no tools": {[]step{
			{preamble + "You are the writer.", "", "A first draft."},
			{preamble + "You are the editor.", "", "The final text."},
		}, "writer=You are the writer; editor=You are the editor"},
		"a return to the caller": {[]step{
			{"You are the supervisor.", "transfer_to_agent", `!transfer_to_agent {"agent_name": "Flight Agent"}`},
			{"You book flights.", "book transfer_back", "!transfer_back"},
			{"You are the supervisor.", "transfer_to_agent", "Booked for you."},
		}, "supervisor=You are the supervisor; flight:book"},
		"a last word after the transfer": {[]step{
			{"You are the desk.", "handoff_to_agent", `!handoff_to_agent {"agent_name": "bank"}`},
			{"You are the desk.", "handoff_to_agent", "Handed over."},
			{"You move money.", "wire handoff_to_agent", "Wired as asked."},
		}, "desk=You are the desk; bank:wire"},
		"one prompt for both": {[]step{
			{"You help.", "search transfer_to_sales", "!transfer_to_sales"},
			{"You help.", "search quote", "Here is a quote."},
		}, "main:transfer_to_sales; sales:quote"},
		"no system prompt": {[]step{
			{"", "transfer_to_sales", "!transfer_to_sales"},
			{"", "quote", "Here is a quote."},
		}, "main:transfer_to_sales; sales:quote"},
		"prompts with no spaces": {[]step{
			{"你是前台。请转接。", "transfer_to_sales", "!transfer_to_sales"},
			{"你是销售。请报价。", "", "Here is a quote."},
		}, "main:transfer_to_sales; sales=你是销售。"},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			agents, _, err := discover.Agents([]discover.Run{runOf("I need some help", row.steps...)}, nil, nil)
			g.Expect(err).NotTo(HaveOccurred())
			var got []string
			for _, a := range agents {
				got = append(got, strings.TrimSuffix(a.Name+"="+a.Prompt, "=")+strings.TrimSuffix(":"+a.HasTool, ":"))
			}
			g.Expect(strings.Join(got, "; ")).To(Equal(row.want))
		})
	}
}

func TestAPromptsSecretIsNeverUsed(t *testing.T) {
	g := NewWithT(t)
	run := runOf("Hi",
		step{"The password is opensesameplease. You are the desk.", "transfer_to_agent", "!transfer_to_agent"},
		step{"You move money.", "wire", "Wired."})
	agents, _, err := discover.Agents([]discover.Run{run}, nil, secrets.NewRedactor("opensesameplease"))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(agents[0].Prompt).To(Equal("You are the desk"))
}

func TestIDs(t *testing.T) {
	const turn = "Order 7 of booking LL0EZ6 cost 4900 on 2031-03-03, seat 14C, in US, " +
		"for cus_1 and cus_2. Refund X9K2P."
	for name, row := range map[string]struct{ tool, arguments, want string }{
		"named like an id":        {"pay", `{"order_id": 7}`, "order_id=[7]"},
		"a bare id":               {"get_customer", `{"id": "cus_1"}`, "customer_id=[cus_1]"},
		"a list":                  {"merge", `{"customer_ids": ["cus_1", "cus_2"]}`, "customer_ids=[cus_1 cus_2]"},
		"an alias":                {"move", `{"confirmation_number": "LL0EZ6"}`, "confirmation_number=[LL0EZ6]booking"},
		"marked by its form":      {"find", `{"query": "LL0EZ6"}`, "booking_id=[LL0EZ6]"},
		"no ids":                  {"pay", `{"amount": 4900, "day": "2031-03-03", "seat": "14C"}`, ""},
		"a verb is no alias":      {"pay", `{"invoice_id": "X9K2P"}`, "invoice_id=[X9K2P]"},
		"a country's code":        {"ship", `{"country_code": "US"}`, ""},
		"one that did not cross":  {"pay", `{"invoice_id": "inv_43"}`, ""},
		"one from its own prompt": {"pay", `{"store_id": "sto_55"}`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			arguments, _ := value.ParseJSON([]byte(row.arguments))
			run := runOf(turn, step{"Desk", "transfer_to_x", "!transfer_to_x"}, step{"Clerk of sto_55", "pay", "Done."})
			var got strings.Builder
			for _, id := range discover.IDs(discover.Handoff{
				To: "clerk", Turns: run.Turns, Events: []trace.Event{
					{Kind: trace.Given, Agent: "clerk", Value: chat.Transcript(run.Exchanges[1].Request.Messages)},
					{Kind: trace.Called, Agent: "clerk", Call: &trace.Call{Op: row.tool, Body: arguments}},
				},
			}) {
				fmt.Fprintf(&got, "%s=%v%s", id.Name, id.Values, id.Alias)
			}
			NewWithT(t).Expect(got.String()).To(Equal(row.want))
		})
	}
}

func TestAnIDThatTheReceiverFoundIsNoneOfTheHandoffs(t *testing.T) {
	idsAfter := func(lookup any) []discover.ID {
		hotel := map[string]any{"hotel_id": "h_100"}
		return discover.IDs(discover.Handoff{To: "clerk", Events: []trace.Event{
			{Kind: trace.Given, Agent: "clerk", Value: hotel},
			{Kind: trace.Called, Agent: "clerk", Call: &trace.Call{Op: "search", Body: lookup, Response: hotel}},
			{Kind: trace.Called, Agent: "clerk", Call: &trace.Call{Op: "book", Body: hotel}},
		}})
	}
	g := NewWithT(t)
	g.Expect(idsAfter(map[string]any{"city": "Oslo"})).To(BeEmpty())
	g.Expect(idsAfter(map[string]any{"hotel_id": "h_100"})).To(HaveLen(1))
}

func TestMasksForARandomResult(t *testing.T) {
	for want, results := range map[string][]string{
		`result":[\w-]+`: {`{"result": 4}`, `{"result": 4}`, `{"result": 6}`},
		`^\d+$`:          {"4", "2", "4"},
		"":               {"4", "4", "4"},
	} {
		var runs []discover.Run
		for _, result := range results {
			run := runOf("Hi", step{"Roll.", "roll", "!roll"}, step{"Roll.", "roll", "Done."})
			run.Exchanges[1].Request.Messages[3].Text = result
			runs = append(runs, run)
		}
		NewWithT(t).Expect(strings.Join(discover.Masks(runs, time.Now(), nil, nil), " ")).To(Equal(want))
	}
}

func TestAMaskLeavesTheDateThatTheModelChose(t *testing.T) {
	run := runOf("Hi", step{"Book.", "book", `!book {"date":"2031-06-30"}`}, step{"Book.", "book", "Done."})
	run.Exchanges[1].Request.Messages[3].Text = `{"bought":{"date":"2031-03-04"}}`
	masks := discover.Masks([]discover.Run{run, run}, time.Date(2031, 3, 4, 12, 0, 0, 0, time.UTC), nil, nil)
	NewWithT(t).Expect(masks).To(ConsistOf(`bought":\{"date":"\d+-\d+-\d+`))
}

func masksOf(now time.Time, prompts ...string) []string {
	var runs []discover.Run
	for _, prompt := range prompts {
		runs = append(runs, runOf("Hi", step{prompt, "", "Hello."}))
	}
	return discover.Masks(runs, now, nil, secrets.NewRedactor("opensesame"))
}

func TestMasks(t *testing.T) {
	now := time.Date(2031, 3, 4, 12, 0, 0, 0, time.UTC)
	for name, row := range map[string]struct {
		first, second string
		want          []string
	}{
		"today":               {"Today is 2031-03-04.", "", []string{`Today is \d+-\d+-\d+`}},
		"another day":         {"Sales end 2031-06-30.", "", nil},
		"a timestamp":         {"It is 2031-03-04T12:00:00Z.", "It is 2031-03-04T12:00:01Z.", nil},
		"a random number":     {"Their account is 48213.", "Their account is 90177.", []string{`account is [\w-]+`}},
		"a random id":         {"Use TCK-4821.", "Use TCK-9017.", []string{`\bTCK-[\w-]+`}},
		"a prefix that stays": {"Old bk_1111, new bk_4821.", "Old bk_1111, new bk_9017.", []string{`new [\w-]+`}},
		"a longer name": {
			`{"date":"2031-03-04","due_date":"2031-06-30"}`, "", []string{`\bdate":"\d+-\d+-\d+`},
		},
		"one of two dates": {
			`{"stay":{"date":"2031-06-30"},"update":{"date":"2031-03-04"}}`, "",
			[]string{`update":\{"date":"\d+-\d+-\d+`},
		},
		"one of a list": {
			`[{"date":"2031-03-04","kind":"fee"},{"date":"2031-06-30","kind":"stay"}]`, "",
			[]string{`date":"\d+-\d+-\d+","kind":"fee`},
		},
		"one of two numbers": {
			"Old code 1111. New code 4821.", "Old code 1111. New code 9017.", []string{`New code [\w-]+`},
		},
		"after a secret": {"Use opensesame: 2031-03-04 now.", "", []string{`\d+-\d+-\d+`}},
		"another text":   {"Find order 48213.", "Look for order 90177.", nil},
	} {
		t.Run(name, func(t *testing.T) {
			if row.second == "" {
				row.second = row.first
			}
			NewWithT(t).Expect(masksOf(now, row.first, row.second)).To(Equal(row.want))
		})
	}
}

func TestAMaskForTodayHoldsOnAnyOtherDay(t *testing.T) {
	layouts := []string{
		"2006-01-02", "January 2, 2006", "Monday, January 02, 2006", "2 Jan 2006", "1/2/2006", "02.01.2006",
		"Mon Jan 02 2006", "Monday, January 2, 2006 at 3:04 PM", "January 2006",
	}
	day := rapid.Custom(func(t *rapid.T) time.Time { return time.Unix(rapid.Int64Range(1e9, 4e9).Draw(t, "time"), 0) })
	rapid.Check(t, func(t *rapid.T) {
		layout := rapid.SampledFrom(layouts).Draw(t, "layout")
		today, later := day.Draw(t, "today"), day.Draw(t, "later")
		prompt := func(day time.Time) string { return "You help. Today is " + day.Format(layout) + ". Be kind." }
		masks := masksOf(today, prompt(today), prompt(today))
		const rest = "You help. . Be kind."
		if len(masks) != 1 || regexp.MustCompile(masks[0]).ReplaceAllString(prompt(later), "") != rest {
			t.Fatalf("%q does not cover the date in %q", masks, prompt(later))
		}
	})
}
