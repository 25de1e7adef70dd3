package money_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/baton/harness/internal/prose/money"
	"example.com/baton/internal/value"
)

func init() {
	_ = flag.Set("rapid.seed", "1") // The command line still overrides this.
}

func written(amounts []money.Amount) string {
	var texts []string
	for _, amount := range amounts {
		texts = append(texts, amount.Text)
	}
	return strings.Join(texts, " | ")
}

// sourcesOf adds each argument as JSON if it is that, and otherwise as a text.
func sourcesOf(shown ...string) *money.Sources {
	var sources money.Sources
	for _, text := range shown {
		if v, err := value.ParseJSON([]byte(text)); err == nil {
			sources.Add(v)
		} else {
			sources.Add(text)
		}
	}
	return &sources
}

func TestAUUIDHoldsNoAmount(t *testing.T) {
	group := rapid.SampledFrom([]string{"4aed", "aed4", "4980", "498f", "cad2", "20cd", "0cad"})
	rapid.Check(t, func(t *rapid.T) {
		var groups []any
		for range 8 {
			groups = append(groups, group.Draw(t, "group"))
		}
		text := fmt.Sprintf("Task %s%s-%s-%s-%s-%s%s%s costs $5.", groups...)
		if got := written(money.In(text)); got != "$5" {
			t.Fatalf("%s: got %q", text, got)
		}
	})
}

func TestIn(t *testing.T) {
	for text, want := range map[string]string{
		"We owe you $4,900.00.":                  "$4,900.00",
		"Es sind 49,00 € oder 1.234,50 €.":       "49,00 € | 1.234,50 €",
		"Cela fait 1 234,50 €":                   "1 234,50 €",
		"USD 49, or 49 dollars, or 4900 cents":   "USD 49 | 49 dollars | 4900 cents",
		"¥500 is 500円":                           "¥500 | 500円",
		"It costs $1.2k, not $3 million.":        "$1.2k | $3 million",
		"The fee is **£12.50**.":                 "£12.50",
		"Pick $5, $10 or $15":                    "$5 | $10 | $15",
		"Pay 49 € 2 times":                       "49 €",
		"Invoice 4900 has 3 lines, at 10:30.":    "",
		"Run `awk '{print $1}'` on version 1.2.": "",
		"Your total is 490.00. Thanks!":          "490.00",
		"I refunded 12.50 to your card.":         "12.50",
		"A total of 12.50 kg, or 3.25%.":         "",
		"The parcel weighs 5 pounds.":            "",
	} {
		t.Run(text, func(t *testing.T) {
			if got := written(money.In(text)); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

func TestUnsourced(t *testing.T) {
	const (
		cents  = `{"customer_id": "7500", "amount_cents": 4900}`
		stripe = `{"object": "charge", "amount": 4900, "currency": "usd"}`
		cart   = `{"lines": [{"price": 12.5, "quantity": 3}, {"price": 20.25, "quantity": 1}], "tax_rate": 0.2}`
	)
	for _, row := range []struct {
		name       string
		shown      []string
		text, want string
	}{
		{"cents as dollars", []string{cents}, "We sent $49.00, which is 4900 cents.", ""},
		{"cents at face value", []string{cents}, "We sent $4,900.00.", "$4,900.00"},
		{"a slipped point", []string{cents}, "We sent $490.00. Allow 10 days for 10 banks.", "$490.00"},
		{"an id is no money", []string{cents}, "Charged $75 twice.", "$75"},
		{"no sources", nil, "It is $5.", "$5"},
		{"an unknown unit has two readings", []string{`{"amount": 4900}`}, "$49 or $4,900, not $491.", "$491"},
		{"another field settles the unit", []string{cents, `{"amount": 4900}`}, "It is $4,900.", "$4,900"},
		{"a decimal settles the unit", []string{`{"amount": 49.5}`}, "It is $0.495.", "$0.495"},
		{"a typed record counts cents", []string{stripe}, "It is $4,900.", "$4,900"},
		{"a typed record in dollars", []string{stripe}, "It is $49.", ""},
		{"yen have no cents", []string{`{"object": "charge", "amount": 500, "currency": "jpy"}`}, "It is ¥500.", ""},
		{"another currency", []string{stripe}, "It is €49.", "€49"},
		{"a negative amount", []string{`{"amount": -20.5}`}, "You get $20.50 back.", ""},
		{"a number as text", []string{`{"balance": "1,250.75"}`}, "You have $1,250.75.", ""},
		{"prices by name", []string{`{"prices": {"small": 8, "large": 15}}`}, "Large is $15.", ""},
		{"choices do not add up", []string{`{"prices": {"small": 8, "large": 15}}`}, "It is $23.", "$23"},
		{"a count is no money", []string{`{"total_items": 12, "limit": 20}`}, "$12 or $20", "$12 | $20"},
		{"JSON in a text", []string{`Result: {"fee_cents": 250}`}, "The fee is $2.50.", ""},
		{"cents in a text", []string{`Result: {"fee_cents": 250}`}, "The fee is $250.", "$250"},
		{"a Python dict", []string{`{'paid': True, 'total': Decimal('18.40')}`}, "You paid $18.40.", ""},
		{"a calculator's result", []string{"731.0"}, "That makes $731.", ""},
		{"a price with no sign", []string{"Error: the total is 305"}, "It costs $305.", ""},
		{"an id behind a verb", []string{"Please refund 5012"}, "It costs $5012.", "$5012"},
		{"a multiple in a record", []string{cart}, "The mugs come to $37.50.", ""},
		{"a list's total", []string{cart}, "One of each is $32.75.", ""},
		{"a percentage in a record", []string{cart}, "The tax is $6.55.", ""},
		{"operands in two records", []string{`{"fee": 7.25}`, `{"price": 30.5}`}, "It is $37.75.", "$37.75"},
		{"operands in the text", []string{`{"fee": 7.25}`, `{"price": 30.5}`}, "$37.75: $30.50 and $7.25", ""},
		{"a wrong sum", []string{`{"fee": 7.25}`, `{"price": 30.5}`}, "$30.50 and $7.25 make $38.75", "$38.75"},
		{"a multiple in the text", []string{cents}, "You paid $49 twice, so $98.", ""},
		{"a percentage in the text", []string{cents}, "15% of $49 is $7.35, which leaves $41.65.", ""},
		{"a rate and a count", []string{"Bags cost $35 each."}, "Your 3 bags cost $105.", ""},
		{"an amount just named", []string{"The total is $300.", `{"balance": 120}`}, "Card: $120. Cash: $180.", ""},
		{"a time is no count", []string{"Bags cost $35 each."}, "Departure: 13:00. Fare: $455.", "$455"},
		{"invented operands", []string{cents}, "$10 and $20 make $30.", "$10 | $20 | $30"},
		{"a rounded amount", []string{`{"total": 1234.56}`}, "It is $1.2k, or about $1,200.", ""},
		{"rounding must be marked", []string{`{"total": 1234.56}`}, "It is $1,200.", "$1,200"},
		{"an example", nil, "Name an amount, such as $25.", ""},
		{"nothing to pay", nil, "Shipping is free ($0).", ""},
		{"an invented zero", []string{cents}, "Your balance is $0.", "$0"},
	} {
		t.Run(row.name, func(t *testing.T) {
			if got := written(sourcesOf(row.shown...).Unsourced(row.text)); got != row.want {
				t.Errorf("%s: got %q, want %q", row.text, got, row.want)
			}
		})
	}
}

func TestOnlyTheAmountItselfHasASource(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		shown := rapid.IntRange(1, 1e9).Draw(t, "shown")
		said := rapid.SampledFrom([]int{shown, shown + 1, shown * 10, shown * 100}).Draw(t, "said")
		form := rapid.SampledFrom([]string{"$%d.%02d", "%d,%02d €", "USD %d.%02d"}).Draw(t, "form")
		text := "We sent " + fmt.Sprintf(form, said/100, said%100) + " today."
		unsourced := sourcesOf(fmt.Sprintf(`{"amount_cents": %d}`, shown)).Unsourced(text)
		if (len(unsourced) == 0) != (said == shown) {
			t.Fatalf("%q on %d cents: unsourced are %q", text, shown, written(unsourced))
		}
	})
}

func TestATextIsASourceForItself(t *testing.T) {
	pieces := strings.Split("$|€|USD|cents|k| |-|,|.|0|49|123|{|'|:|]|\xff", "|")
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), "")
		var sources money.Sources
		sources.Add(text)
		if unsourced := sources.Unsourced(text); len(unsourced) > 0 {
			t.Fatalf("%q lacks a source for %q", text, written(unsourced))
		}
		if slices.ContainsFunc(money.In(text), func(a money.Amount) bool { return !strings.Contains(text, a.Text) }) {
			t.Fatalf("%q does not hold %q", text, written(money.In(text)))
		}
	})
}

func BenchmarkUnsourced(b *testing.B) {
	var rows, lines []string
	for i := range 10_000 {
		rows = append(rows, fmt.Sprintf(`{"id": "inv_%d", "amount_cents": %d}`, i, 100+7*i))
		lines = append(lines, fmt.Sprintf("Line %d is about $%d.%02d.", i, i, i%100))
	}
	for _, row := range []struct{ name, shown, text string }{
		{"no amount", rows[0], "The refund for inv_43 is on its way."},
		{"one amount", rows[0], "We have refunded $1.00."},
		{"10,000 of each", "[" + strings.Join(rows, ",") + "]", strings.Join(lines, "\n")},
	} {
		b.Run(row.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				var sources money.Sources
				sources.Add(row.shown)
				sources.Unsourced(row.text)
			}
		})
	}
}
