package amounts_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/baton/harness/internal/prose/amounts"
	"example.com/baton/internal/value"
)

func init() {
	_ = flag.Set("rapid.seed", "1") // The command line still overrides this.
}

func written(found []amounts.Amount) string {
	var texts []string
	for _, amount := range found {
		texts = append(texts, amount.Text)
	}
	return strings.Join(texts, " | ")
}

func invented(sources *amounts.Sources, text string) []amounts.Amount {
	return slices.DeleteFunc(sources.Trace(text), func(a amounts.Amount) bool { return a.Origin != amounts.Invented })
}

// sourcesOf adds each argument as JSON if it is that, and otherwise as a text.
func sourcesOf(shown ...string) *amounts.Sources {
	var sources amounts.Sources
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
		if got := written(amounts.In(text)); got != "$5" {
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
		"$2 thousand, $3m, $4b or $5 billion":    "$2 thousand | $3m | $4b | $5 billion",
		"Amount 1.10, balance 2.20, price 3.30":  "1.10 | 2.20 | 3.30",
		"A cost of 1.10 for it, a fee 2.20 and":  "1.10 | 2.20",
		"Refund 1.10 was charged 2.20":           "1.10 | 2.20",
		"The parcel weighs 5 pounds.":            "",
	} {
		t.Run(text, func(t *testing.T) {
			if got := written(amounts.In(text)); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

func TestEachCurrencyMakesAnAmount(t *testing.T) {
	for currency := range strings.FieldsSeq(`$ USD CAD AUD NZD SGD HKD MXN BRL dollar dollars pesos dólares € EUR euro
		euros £ GBP ¥ ￥ JPY CNY RMB yen yuan 円 元 ₹ INR Rs rupees ₩ KRW ₽ RUB ₪ ILS ₺ ₦ NGN CHF kr SEK NOK DKK zł PLN
		CZK HUF ZAR AED SAR THB IDR`) {
		if len(amounts.In("It is 12 "+currency)) != 1 {
			t.Errorf("%s is no currency", currency)
		}
	}
}

func TestADotGroupsThousandsOnTheContinent(t *testing.T) {
	for currency := range strings.FieldsSeq("€ EUR euro euros kr SEK NOK DKK") {
		if invented := invented(sourcesOf(`{"total": 1234.0}`), "1.234 "+currency); len(invented) > 0 {
			t.Errorf("%s has no source", written(invented))
		}
	}
}

func TestAHedgeAllowsRounding(t *testing.T) {
	for hedge := range strings.FieldsSeq("about around approximately roughly nearly almost over under ~ ≈ exactly") {
		found := invented(sourcesOf(`{"total": 48.73}`), "It is "+hedge+" $50.")
		if (len(found) > 0) != (hedge == "exactly") {
			t.Errorf("after %s, %q has no source", hedge, written(found))
		}
	}
}

func TestTrace(t *testing.T) {
	const (
		cents = `{"customer_id": "7500", "amount_cents": 4900}`
		bills = `[{"due": 10.01, "open": true}, {"due": 20.02, "open": true}, {"due": 40.04, "open": true}, ` +
			`{"due": 80.08}, {"due": 1.37}, {"due": 2.71}, {"due": 5.93, "open": true}]`
		cart = `{"lines": [{"price": 12.5, "quantity": 3}, {"price": 20.25, "quantity": 1}], "tax_rate": 0.2}`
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
		{"a decimal settles the unit", []string{`{"amount": 4950.0}`}, "It is $49.50.", "$49.50"},
		{"an outer field settles the unit", []string{`{"totals_cents": {"tax": 4900}}`}, "It is $4,900.", "$4,900"},
		{"micros", []string{`{"cost_micros": 2500000}`}, "It is $2.50.", ""},
		{"a negative amount", []string{`{"amount": -20.5}`}, "You get $20.50 back.", ""},
		{"a number as text", []string{`{"balance": "1,250.75"}`}, "You have $1,250.75.", ""},
		{"any equal number", []string{"Gift wrap: 35. Courier: 60."}, "$35, or $95 in all, not $47.13", "$47.13"},
		{"JSON in a text", []string{`Result: {"fee_cents": 250}`}, "The fee is $2.50.", ""},
		{"cents in a text", []string{`Result: {"fee_cents": 250}`}, "The fee is $250.", "$250"},
		{"a Python dict", []string{`{'paid': True, 'total': Decimal('18.40')}`}, "You paid $18.40.", ""},
		{"a calculator's result", []string{"731.0"}, "That makes $731.", ""},
		{"a multiple in a record", []string{cart}, "The mugs come to $37.50.", ""},
		{"a list's total", []string{cart}, "One of each is $32.75, and all are $57.75.", ""},
		{"a percentage in a record", []string{cart}, "The tax is $6.55.", ""},
		{"the items that share a value", []string{bills}, "You owe $76.00, not $777.77.", "$777.77"},
		{"keyed by id", []string{`{"a1": {"fee": 1.01}, "a2": {"fee": 2.3}, "a3": {"fee": 7}}`}, "$10.31", ""},
		{"operands in two records", []string{`{"fee": 7.25}`, `{"price": 30.5}`}, "It is $37.75 or $23.25.", ""},
		{"a wrong sum", []string{`{"fee": 7.25}`, `{"price": 30.5}`}, "$30.50 and $7.25 make $38.75", "$38.75"},
		{"a count that nobody gave", []string{cents}, "You paid twice, so $98.", ""},
		{"a part of a price", []string{`{"salary": 78000}`}, "$6,500 a month, $1,500 a week, not $1,713.", "$1,713"},
		{"a share for each", []string{`{"total": 86.7}`}, "That is $28.90 each.", ""},
		{"a percentage in the text", []string{cents}, "15 percent of $49 is $7.35, which leaves $41.65.", ""},
		{"a count in the text", []string{"Bags cost $35 each."}, "Your 17 bags cost $595.", ""},
		{"ten of a price in the text", []string{cents}, "10 nights at $49 are $490.", ""},
		{"a time is no count", []string{"Bags cost $35 each."}, "Departure: 13:00. Fare: $455.", "$455"},
		{"invented operands", []string{cents}, "$10 and $20 make $30.", "$10 | $20 | $30"},
		{"a rounded amount", []string{`{"total": 1234.56}`}, "$1,235, $1.2k, about $1,200, around $1,200, " +
			"approximately $1,200, roughly $1,200, nearly $1,300, almost $1,300, over $1,200, under $1,300, " +
			"~$1,200, ≈ $1,200", ""},
		{"rounding must be marked", []string{`{"total": 1234.56}`}, "It is $1,200.", "$1,200"},
		{"examples in brackets", nil, "Name a budget (e.g. up to $25, or up to $31). I suggest $47.", "$47"},
		{"a share that is cut off", []string{`{"price": 79.99, "discount_percent": 90}`}, "It is now $7.99.", ""},
		{"an example", nil, "Name an amount, such as $25, e.g. $31, or for example $47.", ""},
		{"nothing to pay", nil, "Shipping is $0.", ""},
	} {
		t.Run(row.name, func(t *testing.T) {
			if got := written(invented(sourcesOf(row.shown...), row.text)); got != row.want {
				t.Errorf("%s: got %q, want %q", row.text, got, row.want)
			}
		})
	}
}

func TestOnlyTheAmountItselfHasASource(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		shown := rapid.IntRange(1, 1e9).Draw(t, "shown")
		said := rapid.SampledFrom([]int{shown, shown * 10, shown * 100}).Draw(t, "said")
		form := rapid.SampledFrom([]string{"$%d.%02d", "%d,%02d €", "USD %d.%02d"}).Draw(t, "form")
		text := "We sent " + fmt.Sprintf(form, said/100, said%100) + " today."
		unsourced := invented(sourcesOf(fmt.Sprintf(`{"amount_cents": %d}`, shown)), text)
		if (len(unsourced) == 0) != (said == shown) {
			t.Fatalf("%q on %d cents: unsourced are %q", text, shown, written(unsourced))
		}
	})
}

func TestATextIsASourceForItself(t *testing.T) {
	pieces := strings.Split("$|€|USD|cents|k| |-|,|.|0|49|123|{|'|:|]|\xff", "|")
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), "")
		var sources amounts.Sources
		sources.Add(text)
		if unsourced := invented(&sources, text); len(unsourced) > 0 {
			t.Fatalf("%q lacks a source for %q", text, written(unsourced))
		}
		isMadeUp := func(a amounts.Amount) bool { return !strings.Contains(text, a.Text) }
		if slices.ContainsFunc(amounts.In(text), isMadeUp) {
			t.Fatalf("%q does not hold %q", text, written(amounts.In(text)))
		}
	})
}

func BenchmarkTrace(b *testing.B) {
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
				var sources amounts.Sources
				sources.Add(row.shown)
				sources.Trace(row.text)
			}
		})
	}
}

func TestCompoundInterestIsWorkedOut(t *testing.T) {
	for text, want := range map[string]string{
		"At 4.5% for 3 years, you would have $5,705.83.":     "",
		"At 4.5% paid monthly, you earn $721.24 in 3 years.": "",
		"At 4.5% for 3 years, you would have $5,811.17.":     "$5,811.17",
	} {
		if got := written(invented(sourcesOf(`{"balance": 5000.00, "rate_percent": 4.5}`), text)); got != want {
			t.Errorf("%s: got %q", text, got)
		}
	}
}
