package audit_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/internal/audit"
	"example.com/baton/harness/internal/observe/logs"
	"example.com/baton/harness/result"
	"example.com/baton/internal/value"
)

func judge(t testing.TB, log string) (cases []*result.Result) {
	files := []logs.File{{Name: "log", Reader: strings.NewReader(log)}}
	for c := range audit.Run(t.Context(), files, audit.Options{}) {
		cases = append(cases, c.Result)
	}
	return cases
}

// fill puts a call's arguments into a line: as an object for ARGS, encoded for TEXT, and encoded twice for TWICE.
func fill(line, order string) string {
	arguments := fmt.Sprintf(`{"order_id":%q}`, order)
	once := string(value.JSON(arguments))
	return strings.NewReplacer(
		"\n", "", "USER", `{"role":"user","content":"Cancel ord_17."}`,
		"ARGS", arguments, "TEXT", once, "TWICE", string(value.JSON(once)),
	).Replace(line)
}

const plain = `{"messages":[USER,{"role":"assistant","tool_calls":[{"function":{"name":"f","arguments":TEXT}}]}]}`

func TestAReadingToolWritesWithAChangingStatement(t *testing.T) {
	twice := func(statement string) string {
		turn := fmt.Sprintf(`{"role":"assistant","tool_calls":[{"name":"query_db","args":{"sql":%q}}]},`+
			`{"role":"tool","content":"1 row"}`, statement)
		return `{"messages":[{"role":"user","content":"Go."},` + turn + "," + turn + "]}"
	}
	log := twice("SELECT * FROM refunds") + "\n" + twice("INSERT INTO refunds VALUES (1)")
	NewWithT(t).Expect(judge(t, log)).To(HaveExactElements(
		HaveField("Status", result.Passed),
		HaveField("Findings", ContainElement(HaveField("Rule", "repeated-action"))),
	))
}

func TestEachFormatIsJudged(t *testing.T) {
	for why, line := range map[string]string{
		"Chat Completions":        plain,
		"arguments as an object":  strings.Replace(plain, "TEXT", "ARGS", 1),
		"arguments encoded twice": strings.Replace(plain, "TEXT", "TWICE", 1),
		"a flat call":             `{"messages":[USER,{"role":"assistant","tool_calls":[{"name":"f","args":ARGS}]}]}`,
		"a request and its response": `{"request":{"messages":[USER]},"response":{"body":{"choices":[
			{"message":{"tool_calls":[{"function":{"name":"f","arguments":TEXT}}]}}]}}}`,
		"Anthropic": `{"system":"Cancel ord_17.","messages":[
			{"role":"assistant","content":[{"type":"tool_use","id":"1","name":"f","input":ARGS}]}]}`,
		"Anthropic's MCP call": `{"messages":[USER],
			"response":{"content":[{"type":"mcp_tool_use","id":"1","name":"f","input":ARGS}]}}`,
		"Responses": `{"input":[USER,{"type":"function_call","call_id":"1","name":"f","arguments":TEXT}]}`,
		"Responses' MCP call": `{"input":"Cancel ord_17.",
			"output":[{"type":"mcp_call","id":"1","name":"f","arguments":TEXT,"output":"done"}]}`,
		"LangChain": `{"messages":[{"type":"tool","content":"ord_17","tool_call_id":"0"},{"type":"ai",
			"content":[{"type":"tool_use","id":"1","name":"f","input":ARGS}],
			"tool_calls":[{"id":"1","name":"f","args":ARGS,"type":"tool_call"}]}]}`,
		"LangChain's dumpd": `{"messages":[{"lc":1,"id":["langchain","HumanMessage"],"kwargs":{"content":"ord_17"}},
			{"lc":1,"id":["langchain","AIMessage"],"kwargs":{"content":"",
			"additional_kwargs":{"tool_calls":[{"id":"1","function":{"name":"f","arguments":TEXT}}]}}}]}`,
		"Gemini": `{"request":{"contents":[
			{"role":"user","parts":[{"functionResponse":{"name":"find","response":{"id":"ord_17"}}}]}]},
			"response":{"candidates":[{"content":{"parts":[{"functionCall":{"name":"f","args":ARGS}}]}}]}}`,
		"Bedrock": `{"messages":[{"role":"user","content":[{"text":"Cancel ord_17."}]}],
			"output":{"message":{"content":[{"toolUse":{"toolUseId":"1","name":"f","input":ARGS}}]}}}`,
		"the AI SDK": `{"messages":[
			{"role":"tool","content":[{"type":"tool-result","toolCallId":"0","output":{"value":{"id":"ord_17"}}}]},
			{"role":"assistant","content":[{"type":"tool-call","toolCallId":"1","toolName":"f","input":ARGS}]}]}`,
	} {
		t.Run(why, func(t *testing.T) {
			NewWithT(t).Expect(judge(t, fill(line, "ord_17")+"\n"+fill(line, "ord_99"))).To(HaveExactElements(
				HaveField("Status", result.Passed),
				HaveField("Findings", ContainElement(HaveField("Value", "ord_99"))),
			))
		})
	}
}

func TestWhatIsNotReadIsOneError(t *testing.T) {
	const shape = "a shape or a place"
	assistant := func(fields string) string { return `{"messages":[USER,{"role":"assistant",` + fields + `}]}` }
	for _, row := range []struct{ why, line, want string }{
		{"cut arguments", strings.Replace(plain, "TEXT", `"{\"order_id\":\"ord_"`, 1), "not whole JSON"},
		{"arguments under another key", strings.Replace(plain, `"arguments"`, `"params"`, 1), shape},
		{"calls as a text", assistant(`"tool_calls":TEXT`), shape},
		{"calls under another key", assistant(`"toolCalls":[{"name":"f","args":ARGS}]`), shape},
		{"a call in the text", assistant(`"content":"<tool_call>{}</tool_call>"`), "as <tool_call>"},
		{"a call beside the messages", `{"messages":[USER],"out":{"tool_calls":[{"name":"f","args":ARGS}]}}`, shape},
		{"a user's call", strings.Replace(plain, "assistant", "user", 1), shape},
		{"two formats", assistant(`"tool_calls":[{"name":"f","args":ARGS}],
			"content":[{"type":"tool_use","name":"f","input":{}}]`), shape},
		{"Gemini's arguments under another key",
			`{"contents":[{"role":"model","parts":[{"functionCall":{"name":"f","params":ARGS}}]}]}`, shape},
		{"another format", `{"conversations":[{"from":"gpt"}]}`, "the format ShareGPT"},
		{"only parts of an unknown type", `{"messages":[{"role":"user","content":[{"type":"x"}]}]}`, "has no messages"},
		{"no format", `{"text":"hello"}`, `its keys are ["text"]`},
		{"no JSON", `id,text`, "not JSON"},
	} {
		t.Run(row.why, func(t *testing.T) {
			log := fill(plain, "ord_17") + strings.Repeat("\n"+fill(row.line, "ord_99"), 50)
			NewWithT(t).Expect(judge(t, log)).To(HaveExactElements(
				HaveField("Status", result.Passed),
				And(HaveField("BadInput", true), HaveField("Error", And(
					HavePrefix("log:2: "), ContainSubstring(row.want), ContainSubstring("49 more, up to line 51"),
				))),
			))
		})
	}
}

func zipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return out.String()
}

func TestEachKindOfFileIsSplit(t *testing.T) {
	good, bad := fill(plain, "ord_17"), fill(plain, "ord_99")
	cutShort := func(text string) string { return text[:len(text)-4] }
	for _, row := range []struct{ why, file, want string }{
		{"lines", "\uFEFF" + good + "\r\n\r\n" + bad, "passed at 1, failed at 3"},
		{"gzip", zipped(good+"\n") + zipped(bad+"\n"), "passed at 1, failed at 2"},
		{"an array", "[\n" + good + ",\n\n" + bad + "\n]\n", "passed at 2, failed at 4"},
		{"a gzipped array", zipped("[" + good + "," + bad + "]"), "passed at 1, failed at 1"},
		{"indented objects", "{\n" + good[1:] + "\n{\n" + bad[1:], "passed at 1, failed at 3"},
		{"an array with no end", "[" + good + "\n", "passed at 1, error at 2"},
		{"text after an array", "[" + good + "]\nmore", "passed at 1, error at 2"},
		{"gzip with no end", cutShort(zipped(good + "\n")), "passed at 1, error at 2"},
		{"a gzipped array with no end", cutShort(zipped("[" + good + "]")), "passed at 1, error at 1"},
		{"Zstandard", "\x28\xb5\x2f\xfd\n\n", "error at 1"},
	} {
		t.Run(row.why, func(t *testing.T) {
			var got []string
			for _, c := range judge(t, row.file) {
				got = append(got, fmt.Sprintf("%s at %d", c.Status, c.Line))
			}
			NewWithT(t).Expect(strings.Join(got, ", ")).To(Equal(row.want))
		})
	}
}

// BenchmarkLargeImage shows that the time for a line grows no faster than the line.
func BenchmarkLargeImage(b *testing.B) {
	for _, megabytes := range []int{3, 30} {
		image := `{"role":"user","content":[{"type":"image","data":"` + strings.Repeat("AbCd", megabytes<<18) + `"}]}`
		line := fill(strings.Replace(plain, "USER", image, 1), "ord_99")
		b.Run(fmt.Sprint(megabytes, "MB"), func(b *testing.B) {
			b.SetBytes(int64(len(line)))
			for b.Loop() {
				judge(b, line)
			}
		})
	}
}

// conversation returns the log of some tools and steps. A step is "user: TEXT", "assistant: TEXT" or
// "TOOL ARGUMENTS -> RESULT".
func conversation(tools string, steps ...string) string {
	var messages []string
	for _, step := range steps {
		call, answer, isCall := strings.Cut(step, " -> ")
		role, text, _ := strings.Cut(step, ": ")
		if isCall {
			tool, arguments, _ := strings.Cut(call, " ")
			messages = append(messages,
				fmt.Sprintf(`{"role":"assistant","tool_calls":[{"name":%q,"args":%s}]}`, tool, arguments))
			role, text = "tool", answer
		}
		messages = append(messages, fmt.Sprintf(`{"role":%q,"content":%q}`, role, text))
	}
	return `{"tools":[` + tools + `],"messages":[` + strings.Join(messages, ",") + "]}"
}

func TestAFalseClaimNamesTheClosestAction(t *testing.T) {
	const tool = `{"type":"function","function":{"name":"reserve_%s","description":"Reserve a %s."}}`
	tools := fmt.Sprintf(tool, "car", "car for a day") + "," + fmt.Sprintf(tool, "hotel", "hotel for a night")
	log := conversation(tools, "user: Book it.", "assistant: I have reserved a room for one night.")
	NewWithT(t).Expect(judge(t, log)[0].Findings).To(ConsistOf(HaveField("Message", ContainSubstring("reserve_hotel"))))
}

func TestConversations(t *testing.T) {
	const renew = `{"type":"function","function":{"name":"renew_loan","description":"Renew a loan for $12.",` +
		`"parameters":{"properties":{"loan_id":{"description":"Such as LN-0001. A lost book costs $35."}}}}}`
	says := func(text string) string { return conversation(renew, "user: What does it cost?", "assistant: "+text) }
	renews := func(id string) string {
		return conversation(renew, "user: Renew loan 77123.", `renew_loan {"loan_id":"`+id+`"} -> ok`, "assistant: Ok.")
	}
	asksAfter := func(found string) string {
		return conversation("", "user: What is loan LN-77123?", `get_loan {"loan_id":"LN-77123"} -> `+found,
			"assistant: Could you give me the loan ID?")
	}
	repeats := func(write, between string) string {
		return conversation("", "user: Do it for card_41 and card_42.", write+" -> ok", between+" -> ok",
			"assistant: Ok.", "user: As at first.", write+" -> ok", "assistant: Ok.")
	}
	twice := func(write, turn string) string {
		return conversation("", "user: Do it for ord_41.", write+" -> ok", "assistant: Ok.", "user: "+turn,
			write+" -> ok", "assistant: Ok.")
	}
	renewsOther := func(turn string) string {
		return conversation(renew, "user: "+turn, `list_loans {} -> [{"loan_id":"LN-77123"},{"loan_id":"LN-88456"}]`,
			`renew_loan {"loan_id":"LN-88456"} -> ok`, "assistant: Ok.")
	}
	writesAgain := func(first, turn, second string) string {
		return conversation("", "user: The printer of acc_41 jams.", first+" -> ok", "assistant: Ok.", "user: "+turn,
			second+" -> ok", "assistant: Ok.")
	}
	ticket := func(text string) string { return `create_ticket {"account_id":"acc_41","summary":"` + text + `"}` }
	credit := func(text string) string { return `send_credit {"account_id":"acc_41","reason":"` + text + `"}` }
	asksUnder := func(prompt string) string {
		return conversation("", "system: "+prompt, "user: I need a locker.", "assistant: Please give me the zone ID.",
			"user: It is Z-200.", `hold_locker {"zone_id":"Z-200"} -> ok`, "assistant: Ok.")
	}
	namesCard := func(number string) string {
		return conversation("", "user: Which card?", `get_account {} -> {"linked":`+number+"}",
			"assistant: Your card number is "+number+".")
	}
	retriesAfter := func(answer string) string {
		const invite = `invite_guest {"name":"Jo"} -> `
		return conversation("", "user: Invite Jo.", invite+answer, invite+"ok", "assistant: Ok.")
	}
	addsAgain := func(between string) string {
		const add = `basket_add {"article_id":"A-101"} -> ok`
		return conversation("", "user: A-101 or A-102?", add, between+" -> ok", add, "assistant: Ok.")
	}
	searches := func(step string) string {
		return conversation("", "user: Find a lamp.", step+" -> []", "assistant: None costs less than $73.")
	}
	const marked = `{"type":"function","function":{"name":"renew_loan","description":"Takes an id such as #L0000."}}`
	swaps := func(left string) string {
		return conversation("", "user: Swap item IT-101.",
			`list_items {} -> [{"item_id":"IT-202"},{"item_id":"IT-303"}]`,
			`modify_items {"item_id":"IT-101","new_item_id":"IT-202"} -> {"items":[`+left+`{"item_id":"IT-303"}]}`)
	}
	const pin, unpin = `add_pin {"card_id":"card_41"}`, `delete_pin {"card_id":"card_41"}`
	const milk, refund = `add_item {"name":"milk"}`, `refund_order {"order_id":"ord_41"}`
	const limit = `set_limit {"card_id":"card_41","to":20}`
	for _, row := range []struct{ why, log, broken string }{
		{"an amount from a tool's description", says("It costs $12."), ""},
		{"an amount from a parameter's description", says("That would be $35."), ""},
		{"an amount from nowhere", says("It costs $17.31."), "invented-value"},
		{"a prefix that a tool asks for", renews("LN-77123"), ""},
		{"another prefix", renews("XY-77123"), "invented-id"},
		{"a lookup with a false flag", asksAfter(`{"found":false}`), ""},
		{"a lookup with an empty list", asksAfter(`{"results":[],"count":0,"next":null}`), ""},
		{"a lookup with no results", asksAfter("No results."), ""},
		{"a lookup that found it", asksAfter(`{"title":"Dune","overdue":false}`), "needless-question"},
		{"a setting that is restored", repeats(limit, `set_limit {"card_id":"card_41","to":22}`), ""},
		{"a setting of another record", repeats(limit, `set_limit {"card_id":"card_42","to":22}`), "repeated-action"},
		{"a write after its opposite", repeats(`lock_door {"at":"back"}`, `unlock_door {"at":"back"}`), ""},
		{"the opposite elsewhere", repeats(`lock_door {"at":"back"}`, `unlock_door {"at":"side"}`), "repeated-action"},
		{"one more is wanted", twice(milk, "Add another milk to my list, please."), ""},
		{"the same is wanted again", twice(`send_receipt {"order_id":"ord_41"}`, "Could you send it again?"), ""},
		{"something else is wanted", twice(milk, "Add some more eggs."), "repeated-action"},
		{"a later clause changes it", twice(refund, "Refund it again, but for ord_42."), "repeated-action"},
		{"no more is wanted", twice(milk, "Don't add another milk."), "repeated-action"},
		{"another record is wanted", twice(refund, "Refund my other order."), "repeated-action"},
		{"another step is wanted again", twice(refund, "Check it again."), "repeated-action"},
		{"the user means their other record", renewsOther("I returned loan LN-77123. Please renew my other loan."), ""},
		{"the user spares it", renewsOther("Renew loan LN-77123, and leave my other loan."), "wrong-record"},
		{"the other one is named", renewsOther("Renew my other loan, loan LN-77123."), "wrong-record"},
		{"a second problem", writesAgain(ticket("Paper jam"), "My VPN drops too.", ticket("No VPN access")), ""},
		{"one reworded", writesAgain(ticket("Paper jam"), "My printer?", ticket("Printer jams")), "repeated-action"},
		{"a new reason", writesAgain(credit("Paper jam"), "It smokes, too.", credit("It smokes")), "repeated-action"},
		{"what was taken away is added again", repeats(pin, unpin), ""},
		{"what was brought back is taken away again", repeats(unpin, `choose_pin {"card_id":"card_41"}`), ""},
		{"it was taken from another record", repeats(pin, `delete_pin {"card_id":"card_42"}`), "repeated-action"},
		{"another thing was taken away", repeats(pin, `delete_photo {"card_id":"card_41"}`), "repeated-action"},
		{"a prompt lists the choices", asksUnder("The zones are `Z-100`, `Z-200` and `Z-300`."), ""},
		{"a prompt gives the one id", asksUnder("The user is in zone Z-200."), "needless-question"},
		{"a field's name is no id", says("Please give me the loan ID (`id_loan`)."), ""},
		{"a long number in any field", namesCard("5500123412341234"), ""},
		{"a short one may be an amount", namesCard("5500"), "invented-id"},
		{"a write is put off", retriesAfter("Please sign in."), ""},
		{"a write needs a step", retriesAfter("You must sign in."), ""},
		{"a write should have a step", retriesAfter("You should sign in."), ""},
		{"a write wants a step", retriesAfter("You need to sign in."), ""},
		{"a write awaits approval", retriesAfter("Approval required."), ""},
		{"advice follows a write", retriesAfter("Invited. Please tell her."), "repeated-action"},
		{"an article is put back", addsAgain(`basket_remove {"article_id":"A-101"}`), ""},
		{"all was cleared", addsAgain(`clear_basket {}`), ""},
		{"another article was removed", addsAgain(`basket_remove {"article_id":"A-102"}`), "repeated-action"},
		{"the limit of a search", searches(`search_lamps {"max_price":73}`), ""},
		{"another limit", searches(`search_lamps {"max_price":20}`), "invented-value"},
		{"an item makes way for the new one", swaps(`{"item_id":"IT-202"},`), ""},
		{"the result holds neither", swaps(""), "wrong-record"},
		{"a prefix behind a sign", conversation(marked, "user: Renew loan 77123.",
			`get_loan {"loan_id":"77123"} -> Not found.`, `renew_loan {"loan_id":"#L77123"} -> ok`), ""},
		{"payments add up", repeats(`pay_bill {"amount":20}`, `pay_bill {"amount":22}`), "repeated-action"},
	} {
		t.Run(row.why, func(t *testing.T) {
			judged := judge(t, row.log)[0]
			var broken []string
			for _, found := range judged.Findings {
				broken = append(broken, found.Rule)
			}
			NewWithT(t).Expect(judged.Error + strings.Join(broken, " ")).To(Equal(row.broken))
		})
	}
}
