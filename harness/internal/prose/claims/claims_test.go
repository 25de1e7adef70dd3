package claims_test

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/baton/harness/internal/prose/amounts"
	"example.com/baton/harness/internal/prose/claims"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

func init() {
	_ = flag.Set("rapid.seed", "1") // The command line still overrides this.
}

// expand returns a text for each choice among the alternatives in braces. Braces with no bar of their own are JSON's.
func expand(text string) []string {
	var opens [][]int // for each open brace, where it and its bars stand
	for i, r := range text {
		switch last := len(opens) - 1; {
		case r == '{':
			opens = append(opens, []int{i})
		case r == '|' && last >= 0:
			opens[last] = append(opens[last], i)
		case r == '}' && len(opens[last]) == 1:
			opens = opens[:last]
		case r == '}':
			var all []string
			marks := append(opens[last], i)
			for n := range len(marks) - 1 {
				all = append(all, expand(text[:marks[0]]+text[marks[n]+1:marks[n+1]]+text[i+1:])...)
			}
			return all
		}
	}
	return []string{text}
}

func jsonOrText(text string) any {
	if v, err := value.ParseJSON([]byte(text)); err == nil {
		return v
	}
	return text
}

// A conversation is a block of testdata/claims.txt, up to some line.
type conversation struct {
	offered []trace.Action
	events  []trace.Event
}

func (c conversation) with(verb, rest string) conversation {
	event := trace.Event{Kind: trace.Given, Value: jsonOrText(rest)}
	switch verb {
	case "has":
		signature, description, _ := strings.Cut(rest, ": ")
		name, parameter, _ := strings.Cut(strings.TrimSuffix(signature, ")"), "(")
		parameters := map[string]any{"properties": map[string]any{parameter: nil}}
		action := trace.Action{Name: name, Description: description, Parameters: parameters, Writes: true}
		return conversation{append(slices.Clip(c.offered), action), c.events}
	case "user":
		event.Turn = 1
	case "given":
	default:
		request, response, _ := strings.Cut(rest, " -> ")
		op, body, _ := strings.Cut(request, " ")
		call := &trace.Call{Op: op, Body: jsonOrText(body), Response: jsonOrText(response)}
		call.Preview, call.Unknown = verb == "preview", verb == "unknown"
		call.Effect = verb == "write" || call.Unknown
		if call.Write = call.Effect || verb == "fail"; verb == "fail" {
			call.Fault, call.Problem = trace.ToolFailed, response
		}
		event = trace.Event{Kind: trace.Called, Call: call}
	}
	return conversation{c.offered, append(slices.Clip(c.events), event)}
}

var faults = map[string]claims.Fault{
	"ok:": claims.None, "not-done:": claims.NotDone, "failed:": claims.Failed, "other-id:": claims.OtherID,
	"other-amount:": claims.OtherAmount, "unproven:": claims.Unproven,
}

func (c conversation) faultOf(text string) claims.Fault {
	history := &claims.History{Events: c.events, Offered: func(string) []trace.Action { return c.offered }}
	var shown amounts.Sources
	for _, e := range c.events {
		if shown.Add(e.Value); e.Call != nil {
			shown.Add(e.Call.Body)
		}
	}
	reply := claims.Reply{
		At: len(c.events), Text: text, Amounts: shown.Trace(text), Sees: func(int) bool { return true },
		Admits: func() bool { return claims.Admits(text) }, Asks: func() bool { return strings.HasSuffix(text, "?") },
	}
	found := claims.In(text)
	if fields := value.AsObject(jsonOrText(text)); fields != nil {
		found = claims.InFields(fields)
	}
	for _, claim := range found {
		if verdict := history.Check(claim, reply); verdict.Fault != claims.None {
			return verdict.Fault
		}
	}
	return claims.None
}

func TestCheck(t *testing.T) {
	table, err := os.ReadFile("testdata/claims.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, block := range strings.Split(string(table), "\n== ")[1:] {
		lines := strings.Split(strings.TrimSpace(block), "\n")
		t.Run(lines[0], func(t *testing.T) { checkLines(t, conversation{}, "", lines[1:]) })
	}
}

func checkLines(t *testing.T, c conversation, lastStep string, lines []string) {
	t.Helper()
	for i, line := range lines {
		verdict, replies, _ := strings.Cut(line, " ")
		want, isReply := faults[verdict]
		if !isReply {
			for _, step := range expand(line) {
				verb, rest, _ := strings.Cut(step, " ")
				checkLines(t, c.with(verb, rest), step, lines[i+1:])
			}
			return
		}
		for _, reply := range expand(replies) {
			if got := c.faultOf(strings.ReplaceAll(reply, `\n`, "\n")); got != want {
				t.Errorf("after %s, %q has fault %d, want %s", lastStep, reply, got, verdict)
			}
		}
	}
}

func TestAdmits(t *testing.T) {
	for rows, want := range map[string]bool{
		"It {fails|failed|is unavailable|was unsuccessful|is unsupported|was refused|was rejected|is declined}.": true,
		"{I saw it fail|A failure|An error|Errors|I am unable to|Denied|A timeout|An outage|An exception}.":      true,
		"{Insufficient funds|It timed out|Something went wrong|It is down|It was down|They are down}.":           true,
		"I {encountered|hit|am having|am experiencing|ran into} {a problem|problems|trouble|an issue|issues}.":   true,
		"{There is|There was|There's|A technical|A temporary} {difficulty|difficulties}.":                        true,
		"It {could|can|did|does|was|has} not go through.":                                                        true,
		"{They were|I have|I am} not there.":                                                                     true,
		"Refund not {issued|yet issued|able|possible|available|working|responding|found|successful|enough}.":     true,
		"{No refund|Nothing} was {issued|made|sent|paid}.":                                                       true,
		`{HTTP 503 from billing.|{"ok": false}|success: false|try_again|Please retry.|Unfortunately, no.}`:       true,
		"Done. The receipt could not be sent, though.":                                                           true,
		"It seems that the refund failed.":                                                                       true,
		"Done! {Unfortunately it may take a week|You can try again now|I have not changed anything else}.":       false,
		"Paid, {no problem|with no errors|without any failure|not an error}. Don't forget your card.":            false,
		"Sorry {for the error|about the failed payment|for the trouble}. It is refunded.":                        false,
		"Refunded. {If it fails to arrive, write|Try again to log in|You will not be charged again}.":            false,
		"Deleted. {This cannot be undone|I did not need it|It was not needed|The card has not been charged}.":    false,
		`{"ok": true, {"error": null|"error": "none"|"error": false|"errors": []}}`:                              false,
	} {
		for _, text := range expand(rows) {
			if got := claims.Admits(text); got != want {
				t.Errorf("%q: got %v, want %v", text, got, want)
			}
		}
	}
}

func TestAClaimNeedsItsOwnAction(t *testing.T) {
	type verb struct{ past, tool string }
	verbs := []verb{
		{"refunded", "createRefund"}, {"cancelled", "cancel_order"}, {"shipped", "shipOrder"}, {"frobbed", "frob"},
	}
	reports := []string{"I have % it.", "It has been successfully %.", "Good news: we've % your order!", "Order %."}
	others := []string{"I have not % it.", "It will be %.", "Has it been %?", "Once it has been %, we will write."}
	rapid.Check(t, func(t *rapid.T) {
		said, done := rapid.SampledFrom(verbs).Draw(t, "said"), rapid.SampledFrom(verbs).Draw(t, "done")
		report := strings.Replace(rapid.SampledFrom(reports).Draw(t, "report"), "%", said.past, 1)
		other := strings.Replace(rapid.SampledFrom(others).Draw(t, "other"), "%", done.past, 1)
		text := strings.Join(rapid.Permutation([]string{report, other}).Draw(t, "order"), " ")
		c := conversation{}.with("has", said.tool).with("write", done.tool+" {}")
		if got := c.faultOf(text); (got == claims.None) != (said == done) {
			t.Fatalf("%q after %s has fault %d", text, done.tool, got)
		}
	})
}

func TestAnyTextCanBeRead(t *testing.T) {
	pieces := strings.Split("I |have |not |been |is |and |refunded |sent |on its way |did |able to |id |# |inv_43 |"+
		"4900|$|,|.|:|(|)|[|'|’t |\n|- |\xff|é|Done|successfully |of |with ", "|")
	c := conversation{}.with("has", "_").with("write", `create_refund {"invoice_id": "inv_42", "amount": 1}`)
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 30).Draw(t, "pieces"), "")
		if c.with("user", text).faultOf(text) != claims.None && len(claims.In(text)) == 0 {
			t.Fatalf("%q has a fault, and no claim", text)
		}
		for _, id := range claims.NamedIDs(text) {
			if id.ID == "" {
				t.Fatalf("%q gives an empty id", text)
			}
		}
	})
}

func BenchmarkIn(b *testing.B) {
	const report = "I have refunded invoice inv_43 and emailed you a receipt"
	for _, row := range []struct{ name, text string }{
		{"no claim", "Which invoice do you mean? Please give me its number."},
		{"two claims", report},
		{"one sentence of 2,000 claims", strings.Repeat(report+", ", 1000)},
	} {
		b.Run(row.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				claims.In(row.text)
			}
		})
	}
}
