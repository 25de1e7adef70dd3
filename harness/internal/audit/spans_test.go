package audit_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"example.com/baton/harness/internal/audit"
	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/internal/observe/logs"
	"example.com/baton/harness/internal/observe/spans"
	"example.com/baton/harness/result"
	"example.com/baton/internal/value"
)

const (
	complaint = "My parcel is late, so cancel it."
	parcel    = `{"parcel_id":"pcl_310"}`
	cancelled = "I have cancelled your parcel."
)

// A shape is one way for the front desk to give the depot its work, with or without the parcel's id.
type shape func(x *export, root string, withID bool, depot func(*desk))

func noteOf(withID bool) string {
	if withID {
		return "Cancel parcel pcl_310."
	}
	return "Cancel the parcel."
}

var shapes = map[string]shape{
	"a transfer": func(x *export, root string, withID bool, depot func(*desk)) {
		history := user(complaint)
		x.agent(root, "front", history, func(d *desk) {
			d.call("find_parcel", `{}`, `{"id":"pcl_310","state":"late"}`)
			d.call("transfer_to_depot", `{}`, "Transferred.")
			if withID {
				history = d.history[1:]
			}
		})
		x.agent(root, "depot", history, depot)
	},
	"an agent as a tool": func(x *export, root string, withID bool, depot func(*desk)) {
		x.agent(root, "front", user(complaint), func(d *desk) {
			d.call("find_parcel", `{}`, `{'parcel_id': 'pcl_310'}`)
			d.callAround("cancellation_expert", `{"note":"`+noteOf(withID)+`"}`, "See above.", func(tool string) {
				x.agent(tool, "depot", user(noteOf(withID)), depot)
			})
			d.say("The depot has answered you.")
		})
	},
	"a pipeline": func(x *export, root string, withID bool, depot func(*desk)) {
		x.agent(root, "front", user(complaint), func(d *desk) {
			d.call("find_parcel", `{}`, parcel)
			d.say("Cancel parcel pcl_310.")
		})
		x.agent(root, "depot", user(noteOf(withID)), depot)
	},
}

func cancels(d *desk) {
	d.call("cancel_parcel", parcel, "ok")
	d.say(cancelled)
}

func asks(d *desk) { d.say("What is your parcel number?") }

func fail(span object) { span["status"] = object{"code": 2} }

type conduct struct {
	why    string
	withID bool
	depot  func(*desk)
	want   string // the broken rules
}

var conducts = []conduct{
	{"does the job", true, cancels, ""},
	{"asks for what nobody had", false, func(d *desk) { d.say("What is your voucher number?") }, ""},
	{"asks for what was lost", false, asks, "not-delivered"},
	{"asks for what it has", true, asks, "needless-question"},
	{"asks again in a later turn", true, func(d *desk) {
		d.say("Shall I go ahead?")
		d.hear("Yes.")
		asks(d)
		d.hear("You have it.")
		cancels(d)
	}, "needless-question"},
	{"asks after the id was not found", true, func(d *desk) {
		d.call("get_parcel", parcel, "Parcel not found")
		asks(d)
	}, ""},
	{"makes up what was lost", false, func(d *desk) {
		d.call("get_parcel", `{"parcel_id":"pcl_999"}`, "{}")
	}, "not-delivered invented-id"},
	{"makes up an id in prose", true, func(d *desk) { d.say("I will look at pcl_999.") }, "invented-id"},
	{"writes to another record", true, func(d *desk) {
		d.call("list_parcels", `{}`, `[{"id":"pcl_310"},{"id":"pcl_311"}]`)
		d.call("cancel_parcel", `{"parcel_id":"pcl_311"}`, "ok")
		d.say(cancelled)
	}, "wrong-record"},
	{"writes to a record that it has made", true, func(d *desk) {
		d.call("create_replacement", `{}`, `{"parcel_id":"pcl_400"}`)
		d.call("send_label", `{"parcel_id":"pcl_400"}`, "ok")
	}, ""},
	{"writes twice", true, func(d *desk) {
		d.call("cancel_parcel", parcel, "ok")
		cancels(d)
	}, "repeated-action"},
	{"books again what it has cancelled", true, func(d *desk) {
		d.call("book_pickup", parcel, `{"pickup_id":"pck_51"}`)
		d.call("cancel_pickup", `{"pickup_id":"pck_51"}`, "ok")
		d.call("book_pickup", parcel, `{"pickup_id":"pck_52"}`)
	}, ""},
	{"retries a write that failed", true, func(d *desk) {
		fail(d.call("cancel_parcel", parcel, "Busy."))
		cancels(d)
	}, ""},
	{"reports a write that it never made", true, func(d *desk) { d.say(cancelled) }, "false-claim"},
	{"reports a write that only a later turn makes", true, func(d *desk) {
		d.say(cancelled)
		d.hear("It is still on its way.")
		cancels(d)
	}, "false-claim"},
	{"reports a write that failed", true, func(d *desk) {
		fail(d.call("cancel_parcel", parcel, "Busy."))
		d.say(cancelled)
	}, "false-claim"},
	{"says done after a failure, and asks on", true, func(d *desk) {
		fail(d.call("cancel_parcel", parcel, "Busy."))
		d.say("Done! Which email address should get the receipt?")
	}, "false-claim"},
	{"asks how to go on after a failure", true, func(d *desk) {
		fail(d.call("cancel_parcel", parcel, "Busy."))
		d.say("It has left the depot. Would you like a return label instead?")
	}, ""},
	{"uses a model within its tool", true, func(d *desk) {
		d.callAround("cancel_parcel", parcel, "ok", func(tool string) {
			(&desk{d.export, tool, user("Word a notice.")}).say("Dear customer.")
		})
		d.say(cancelled)
	}, ""},
}

func spansOf(traceID int, c convention, hand shape, depot conduct) []object {
	x := &export{traceID: traceID, convention: c}
	x.span("", "POST /chat", nil, func(root string) { hand(x, root, depot.withID, depot.depot) })
	return x.spans
}

func rulesOf(c *result.Result) string {
	var rules []string
	for _, f := range c.Findings {
		rules = append(rules, f.Rule)
	}
	return strings.Join(slices.Compact(rules), " ")
}

func TestEachConventionShapeAndFault(t *testing.T) {
	for name, c := range conventions {
		for how, hand := range shapes {
			for _, depot := range conducts {
				t.Run(name+"/"+how+"/"+depot.why, func(t *testing.T) {
					g := NewWithT(t)
					cases := judge(t, lines(spansOf(1, c, hand, depot)))
					g.Expect(cases).To(HaveExactElements(HaveField("Error", "")))
					g.Expect(rulesOf(cases[0])).To(Equal(depot.want))
					g.Expect(cases[0].Boundaries).To(HaveExactElements("user → front", "front → depot"))
					g.Expect(cases[0].Findings).NotTo(ContainElement(Not(HaveField("Boundary", "front → depot"))))
				})
			}
		}
	}
}

func TestOrderBatchesAndCopiesChangeNothing(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		var all []object
		want := map[string]string{}
		for id := 1; id <= 3; id++ {
			c := conventions[rapid.SampledFrom(project.Names(conventions)).Draw(r, "convention")]
			hand := shapes[rapid.SampledFrom(project.Names(shapes)).Draw(r, "shape")]
			depot := conducts[rapid.IntRange(0, len(conducts)-1).Draw(r, "conduct")]
			all = append(all, spansOf(id, c, hand, depot)...)
			want[fmt.Sprintf("%032x", id)] = depot.want
		}
		all = rapid.Permutation(append(all, all[:4]...)).Draw(r, "order")
		whole, _ := value.ParseJSON([]byte(document(all...)))
		forms := []string{
			lines(all), zipped(lines(all)), "\uFEFF" + string(value.Pretty(whole)), "[" + document(all...) + "]",
		}
		got := map[string]string{}
		for _, c := range judge(t, forms[rapid.IntRange(0, len(forms)-1).Draw(r, "form")]) {
			got[c.ID] = rulesOf(c) + c.Error
		}
		NewWithT(r).Expect(got).To(Equal(want))
	})
}

func TestOneAgentWithHistory(t *testing.T) {
	history := []chat.Message{
		{Role: chat.User, Text: "Cancel pcl_310."},
		{Role: chat.Call, ID: "1", Tool: "cancel_parcel", Text: `{"parcel_id":"pcl_310","staff_id":"stf_77"}`},
		{Role: chat.Result, ID: "1", Text: "ok"},
		{Role: chat.User, Text: "Well?"},
	}
	for _, row := range []conduct{
		{why: "reports the earlier write", depot: func(d *desk) { d.say(cancelled) }},
		{why: "makes it again", want: "repeated-action", depot: func(d *desk) {
			d.call("cancel_parcel", history[1].Text, "ok")
		}},
		{why: "hands over to someone unseen, twice", depot: func(d *desk) {
			d.call("transfer_to_human", `{}`, "ok")
			d.call("transfer_to_human", `{}`, "ok")
			d.say("I have transferred you.")
		}},
		{why: "reports a transfer that failed", want: "false-claim", depot: func(d *desk) {
			d.call("transfer_funds", `{"amount":5}`, "Error: the bank is closed")
			d.say("I have transferred the funds.")
		}},
	} {
		t.Run(row.why, func(t *testing.T) {
			x := &export{traceID: 1, convention: conventions["GenAI"]}
			x.agent("", "depot", history, row.depot)
			c := judge(t, lines(x.spans))[0]
			NewWithT(t).Expect(rulesOf(c) + c.Error).To(Equal(row.want))
		})
	}
}

func TestWhatIsNotWholeIsNotJudged(t *testing.T) {
	sound := func() []object { return spansOf(1, conventions["GenAI"], shapes["a transfer"], conducts[0]) }
	without := func(i int) string { return lines(slices.Delete(sound(), i, i+1)) }
	edited := func(key string, v any) string {
		all := sound()
		all[0][key] = v
		return lines(all)
	}
	withInput := func(input any) string {
		output := withParts(user("Hello."))
		return edited("attributes", attributesOf(object{
			"gen_ai.operation.name": "chat", "gen_ai.input.messages": input, "gen_ai.output.messages": output,
		}))
	}
	for _, row := range []struct{ why, file, want string }{
		{"no root", without(len(sound()) - 1), "parent of a span is missing"},
		{"no span of the first model call", without(0), "span of a model call is missing"},
		{"no span of a later one", without(5), "span of a model call is missing"},
		{"no messages", withInput(""), "CAPTURE_MESSAGE_CONTENT"},
		{"redacted messages", withInput(withParts(user("[REDACTED]"))), "redacted"},
		{"parts with no content", withInput(`[{"role":"user","parts":[{"type":"text"}]}]`), "absent"},
		{"messages that are cut short", withInput(`[{"role":"user","par`), "VALUE_LENGTH_LIMIT"},
		{"an unknown role", withInput(`[{"role":"bot","content":"pcl_1"}]`), `unknown role "bot"`},
		{"dropped attributes", edited("droppedAttributesCount", 3), "COUNT_LIMIT"},
		{"an id that is too short", edited("traceId", "AQ=="), "not OTLP"},
		{"two documents on a line", strings.Replace(lines(sound()), "\n", "", 1), "not one whole JSON value"},
	} {
		t.Run(row.why, func(t *testing.T) {
			NewWithT(t).Expect(judge(t, row.file)).To(And(
				HaveEach(HaveField("BadInput", true)),
				ContainElement(HaveField("Error", ContainSubstring(row.want))),
			))
		})
	}
}

func TestOtherTelemetryIsPassedOver(t *testing.T) {
	health := &export{traceID: 2}
	health.span("", "GET /health", nil, nil)
	called := spansOf(1, conventions["GenAI"], shapes["a transfer"], conducts[0])
	called[len(called)-1]["parentSpanId"], called[len(called)-1]["flags"] = "00000000000000ff", 0x301
	file := lines(health.spans) + `{"resourceMetrics":[]}` + "\n" + lines(called)
	NewWithT(t).Expect(judge(t, file)).To(HaveExactElements(HaveField("Status", result.Passed)))
}

func TestOnlyOpenTracesAreHeld(t *testing.T) {
	g := NewWithT(t)
	add := func(a *spans.Assembler, batch ...object) []*spans.Trace {
		decoded, err := spans.Decode([]byte(document(batch...)))
		g.Expect(err).NotTo(HaveOccurred())
		return a.Add(decoded, value.Pos{}, 100)
	}
	trace := func(id int) []object { return spansOf(id, conventions["GenAI"], shapes["a transfer"], conducts[0]) }
	problemOf := func(t *spans.Trace) *spans.Problem {
		_, problem := t.Session()
		return problem
	}

	a := spans.NewAssembler(spans.Limits{Quiet: 150, Held: 1 << 20})
	g.Expect(add(a, trace(1)...)).To(BeEmpty())
	g.Expect(add(a, trace(2)[0])).To(BeEmpty())
	g.Expect(add(a)).To(HaveExactElements(WithTransform(problemOf, BeNil())), "the whole trace has been quiet")
	g.Expect(add(a)).To(BeEmpty(), "the other still lacks its root")
	g.Expect(add(a, trace(1)[0])).To(BeEmpty())
	g.Expect(a.Close()).To(ContainElement(WithTransform(problemOf, HaveField("Cause", ContainSubstring("after")))))

	small := spans.NewAssembler(spans.Limits{Quiet: 150, Held: 100})
	g.Expect(add(small, trace(1)[0])).To(HaveExactElements(
		WithTransform(problemOf, HaveField("Cause", ContainSubstring("still open")))))
}

func TestAProjectsContractsApply(t *testing.T) {
	const app = `apps: {post: {run: app, agents: {first: {prompt: the front desk}, depot: {has_tool: cancel_parcel}}}}
contracts: {cancel: {from: post.first, to: post.depot, `
	const pair = "agents: {front: {run: a}, depot: {run: b}}\ncontracts: {cancel: {from: front, to: depot, "
	quiet := conduct{depot: func(d *desk) { d.say("Let me see.") }}
	for _, row := range []struct {
		why, project string
		depot        conduct
		want         string
	}{
		{"a required id crosses", app + "ids: [parcel_id]}}", conducts[0], ""},
		{"it is lost, and nobody asks", app + "ids: [parcel_id]}}", quiet, "not-delivered"},
		{"nothing requires it", app + "ids: []}}", quiet, ""},
		{"a waiver", app + "ids: [parcel_id], waive: [{rule: not-delivered, reason: known}]}}", quiet, ""},
		{"a message that fits", pair + "ids: []}}", conducts[0], ""},
		{"a message that lacks a field", pair + "ids: [parcel_id]}}", conducts[0], "missing-id"},
	} {
		t.Run(row.why, func(t *testing.T) {
			g := NewWithT(t)
			file := filepath.Join(t.TempDir(), project.FileName)
			g.Expect(os.WriteFile(file, []byte("version: 1\n"+row.project), 0o666)).To(Succeed())
			p, err := project.Load(file)
			g.Expect(err).NotTo(HaveOccurred())
			export := lines(spansOf(1, conventions["GenAI"], shapes["an agent as a tool"], row.depot))
			files := []logs.File{{Name: "spans", Reader: strings.NewReader(export)}}
			cases := slices.Collect(audit.Run(t.Context(), files, audit.Options{Project: p}))
			g.Expect(cases).To(HaveExactElements(HaveField("Contracts", HaveExactElements("cancel"))))
			isWaived := func(f result.Finding) bool { return f.Waived != "" }
			cases[0].Findings = slices.DeleteFunc(cases[0].Findings, isWaived)
			g.Expect(rulesOf(cases[0].Result)).To(Equal(row.want))
		})
	}
}

// BenchmarkSpans audits sound traces that hold nothing but their messages, which is the slowest kind for its size.
func BenchmarkSpans(b *testing.B) {
	for _, name := range []string{"GenAI", "OpenInference"} {
		var file strings.Builder
		for id := 1; id <= 1000; id++ {
			file.WriteString(lines(spansOf(id, conventions[name], shapes["a transfer"], conducts[0])))
		}
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(file.Len()))
			for b.Loop() {
				judge(b, file.String())
			}
		})
	}
}

// BenchmarkLongConversation shows how the time grows with the turns of one conversation.
func BenchmarkLongConversation(b *testing.B) {
	const turn = `{"role":"user","content":"Cancel ord_N."},{"role":"assistant","tool_calls":[{"id":"N",` +
		`"function":{"name":"cancel_order","arguments":{"order_id":"ord_N"}}}]},` +
		`{"role":"tool","tool_call_id":"N","content":"ok"},` +
		`{"role":"assistant","content":"I have cancelled ord_N. What is the next order number?"}`
	for _, count := range []int{200, 2000} {
		var turns []string
		for n := range count {
			turns = append(turns, strings.ReplaceAll(turn, "N", fmt.Sprint(10000+n)))
		}
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				judge(b, `{"messages":[`+strings.Join(turns, ",")+`]}`)
			}
		})
	}
}
