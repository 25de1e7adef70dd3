package provenance_test

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/judge/provenance"
	"example.com/baton/harness/internal/judge/tracetest"
	"example.com/baton/harness/trace"
)

// invented returns the ids without a source in a trace, in a project whose mocks hold people and orders.
func invented(t *trace.Trace) string {
	data := map[string]map[string][]any{"shop": {
		"/people": {map[string]any{"id": "4711"}},
		"/orders": {map[string]any{"id": "ord_41"}},
		"/trips":  {map[string]any{"id": "7KQ2ZD"}},
		"/carts":  {map[string]any{"id": "11111111-2222-4333-8444-555555555555"}},
	}}
	p := &project.Project{Agents: map[string]*project.Agent{"b": {Knows: []string{"wh_1"}}}}
	analysis := provenance.Analyze(t, provenance.Context{
		Project:    p,
		Records:    provenance.NewRecords(p, data, func(string, string) string { return "id" }),
		IsConstant: func(text string) bool { return text == "default" },
	})
	var ids []string
	for _, u := range analysis.FirstUses() {
		if u.Invented() {
			ids = append(ids, u.ID)
		}
	}
	return strings.Join(ids, " ")
}

func TestWhatIsASource(t *testing.T) {
	uses := func(id string) string { return "\n" + `b read shop.get {"order_id": ` + id + "}" }
	for _, row := range []struct{ name, script, invented string }{
		{"the input", "b given Refund ord_41, please." + uses(`"ord_41"`), ""},
		{"a longer id", "b given Refund ord_412." + uses(`"ord_41"`), "ord_41"},
		{"another case and joint", "b given It is ORD 41." + uses(`"ord-41"`), ""},
		{"an earlier response", `b read shop.list {} -> [{"id": 7}]` + uses("7"), ""},
		{"an amount", `b read shop.list {} -> [{"total": 7}]` + uses("7"), "7"},
		{"an amount in printed JSON", `b read list {} -> "{\"total\": 7}"` + uses("7"), "7"},
		{"a later response", uses(`"ord_41"`) + ` -> {"id": "ord_41"}`, "ord_41"},
		{"an echo of its own words", `b read find {"q": "x9"} -> No match for x9.` + uses(`"x9"`), "x9"},
		{"another agent's input", "a given ord_41" + uses(`"ord_41"`), "ord_41"},
		{"a constant that it knows", uses(`"wh_1"`), ""},
		{"a constant of the description", uses(`"default"`), ""},
		{"each part of a list", "b given 11 and 12" + uses(`"11,13"`), "11,13"},
		{"the record that it creates", `b write shop.create {"id": "n_5"} -> {"id": "n_5"}`, ""},
		{"an idempotency key", `b write shop.pay {"idempotency_id": "k_5"}`, ""},
		{"a seeded shape in a text", `b write shop.note {"text": "See ord_77."}`, "ord_77"},
		{"an irregular plural's kind in a reply", `b reply {"person_id": 9999}`, "9999"},
		{"a kind that nobody holds in a reply", `b reply {"run_id": 9999}`, ""},
		{"a number in a field that is named for its kind", `b write shop.pay {"person": 9999}`, "9999"},
		{"such a number with a source", `b given {"person": 9999}` + "\n" + `b write shop.pay {"person": 9999}`, ""},
		{"a count of that kind", `b write shop.book {"people": 120}`, ""},
		{"a UUID in a field that is named for its kind",
			`b write shop.pay {"cart": "99999999-2222-4333-8444-555555555555"}`,
			"99999999-2222-4333-8444-555555555555"},
		{"a short number after a numbered kind", "b reply Ask person 47 about it.", "47"},
		{"a number like a year after a numbered kind", "b reply Ask person 2047 about it.", "2047"},
		{"a count after a numbered kind", "b reply We give each person 2 towels.", ""},
		{"a short number after another kind", "b reply See order 47 for that.", ""},
		{"capitals as long as the codes of the kind", "b reply See trip XKJHGF for that.", "XKJHGF"},
		{"capitals of another length", "b reply See trip DETAILS for that.", ""},
		{"what prose calls an id", "b reply Your case number is C-5521.", "C-5521"},
		{"a number from a field that labels", `b given {"case_number": 5521}` + "\nb reply The case number is 5521.",
			""},
	} {
		t.Run(row.name, func(t *testing.T) {
			NewWithT(t).Expect(invented(tracetest.Parse(row.script))).To(Equal(row.invented))
		})
	}
}

func TestAnAgentThatForgetsHasNoEarlierSource(t *testing.T) {
	evidence := tracetest.Parse(`
		b given ord_41
		b reply Noted.
		b given Go on.
		b read shop.get {"order_id": "ord_41"}`)
	g := NewWithT(t)
	g.Expect(invented(evidence)).To(BeEmpty())
	evidence.Deliveries[1].Forgets = true
	g.Expect(invented(evidence)).To(Equal("ord_41"))
}

// Past a number of searches the index switches to a suffix array, which must change no answer.
func TestExactlyTheIDsThatWereNotShownAreInvented(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		count := rapid.SampledFrom([]int{1, 5, 20, 250}).Draw(t, "count") // rapid seldom draws a long slice by itself.
		numbers := rapid.SliceOfNDistinct(rapid.IntRange(1, 99999), count, count, rapid.ID).Draw(t, "numbers")
		var shown, used, want []string
		for _, n := range numbers {
			id := fmt.Sprint("ord_", n)
			used = append(used, `b read shop.get {"order_id": "`+id+`"}`)
			if rapid.Bool().Draw(t, "shown") {
				shown = append(shown, id)
			} else {
				want = append(want, id)
			}
		}
		script := "b given These: " + strings.Join(shown, ", ") + ".\n" + strings.Join(used, "\n")
		NewWithT(t).Expect(invented(tracetest.Parse(script))).To(Equal(strings.Join(want, " ")))
	})
}

func init() {
	_ = flag.Set("rapid.seed", "1") // The command line still overrides these.
	_ = flag.Set("rapid.nofailfile", "true")
}
