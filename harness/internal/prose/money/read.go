package money

import (
	"encoding/json"
	"math"
	"slices"
	"strings"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// A place is what the fields around a value say about it.
type place struct {
	path     string
	quantity naming.Quantity
	currency string
	bare     bool // No field names the value, as with a calculator's result.
	choice   bool // Only a field further out names the value as money.
	inCents  bool // The record is of a style that counts in hundredths.
}

// wrappers are the fields that hold a tool's result without naming it.
var wrappers = naming.SetOf("result output content text value data")

func (p place) field(name string) place {
	p.path += "." + name
	if wrappers[name] {
		return p
	}
	quantity := naming.QuantityOf(name)
	unitIsSet := p.quantity == naming.MinorUnits || p.quantity == naming.Micros
	inherits := quantity == naming.Unnamed && p.quantity.IsMoney() || quantity == naming.Money && unitIsSet
	if p.bare || !inherits {
		p.quantity = quantity
	}
	p.choice = !p.bare && inherits && quantity == naming.Unnamed
	p.bare = false
	return p
}

// record notes the currency that a record gives for its amounts.
func (p place) record(fields map[string]any) place {
	for _, name := range [...]string{"currency", "currency_code", "currencyCode"} {
		code, isText := fields[name].(string)
		if !isText {
			continue
		}
		code = strings.ToLower(code)
		p.currency = naming.Currency(code)
		// Stripe's records name their type under object, and Square's amounts stand in fields named *_money.
		_, isTyped := fields["object"].(string)
		p.inCents = (isTyped || strings.HasSuffix(p.path, "_money")) && naming.HasMinorUnit(code)
		if _, hasValue := fields["value"]; hasValue {
			p.quantity = naming.Money
		}
	}
	return p
}

// read makes sources of all that v holds, and returns the operands that it gives to the record around it.
func (s *Sources) read(v any, at place) record {
	switch v := v.(type) {
	case json.Number:
		number, _ := v.Float64() // A number out of range is infinite, and matches no amount.
		return s.readNumber(math.Abs(number), strings.Contains(string(v), "."), at)
	case string:
		return s.readText(v, at)
	case []any:
		var list record
		for _, item := range v {
			list.join(s.read(item, at))
		}
		return list.closeList(len(v), s.deriver(at))
	case map[string]any:
		var all record
		at = at.record(v)
		for name, item := range v {
			all.join(s.read(item, at.field(name)))
		}
		return all.closeObject(s.deriver(at))
	}
	return record{}
}

// deriver returns a function that notes an amount which follows from the record at a place.
func (s *Sources) deriver(at place) func(result float64) {
	return func(result float64) { s.derived.add(result, at.currency) }
}

func (s *Sources) readNumber(number float64, hasPoint bool, at place) record {
	if at.quantity == naming.Money && at.inCents && !hasPoint {
		at.quantity = naming.MinorUnits
	}
	switch at.quantity {
	case naming.Count:
		return record{counts: []float64{number}}
	case naming.Percent:
		if number < 1 {
			number *= 100
		}
		return record{percents: []float64{number}}
	case naming.OtherQuantity:
		return record{}
	case naming.Unnamed:
		// Whatever its field is called, a number such as 12.99 is written like a price.
		if key(number)%100 != 0 || key(number)%10_000 == 0 {
			return record{}
		}
	case naming.MinorUnits:
		s.cents.add(number, "")
		number /= 100
	case naming.Micros:
		number /= 1e6
	case naming.Money:
		if !hasPoint {
			s.open.add(number, at.currency)
			s.stated.add(number/100, at.currency)
			return record{fields: []field{{path: at.path, amount: number, open: true, choice: at.choice}}}
		}
	}
	s.stated.add(number, at.currency)
	return record{fields: []field{{path: at.path, amount: number, choice: at.choice}}}
}

func (s *Sources) readText(text string, at place) record {
	text = strings.TrimSpace(text)
	if !strings.ContainsAny(text, "0123456789") {
		return record{}
	}
	if digits := strings.TrimPrefix(text, "-"); isDigit(digits[0]) && strings.Trim(digits, "0123456789.,") == "" {
		number, step, ok := numeral{text: digits, end: len(digits)}.parse(false)
		if ok {
			return s.readNumber(number, step < 1, at)
		}
	}
	var found record
	if data := value.Printed(text); data != nil {
		found = s.read(data, place{path: at.path, currency: at.currency})
	}
	// Amounts that stand paragraphs apart, as in a long policy, are not each other's operands.
	var fields []field
	for paragraph := range strings.SplitSeq(strings.ReplaceAll(text, "\r", ""), "\n\n") {
		fields = append(fields, s.readProse(paragraph, at)...)
	}
	if len(fields) == 1 && len(found.fields) == 0 {
		found.fields = fields // A text with one amount, such as "$49.00", is a field of its record.
	}
	return found
}

// readProse makes sources of the amounts in one paragraph, and returns them.
func (s *Sources) readProse(text string, at place) []field {
	var fields []field
	for n := range numerals(text) {
		a, ok := n.amount()
		if !ok {
			a, ok = n.impliedAmount()
		}
		if !ok {
			continue
		}
		s.stated.add(a.value, a.currency)
		s.noteRate(a.value, n.after())
		if at.path == "" {
			s.noteRecent(a.value)
		}
		fields = append(fields, field{path: at.path, amount: a.value})
	}
	if len(fields) > 0 {
		numbers := numbersIn(text)
		counts := slices.DeleteFunc(numbers.counts, shiftsPoint)
		record{fields: fields, counts: counts, percents: numbers.percents}.closeObject(s.deriver(at))
	}
	return fields
}

func (s *Sources) noteRecent(amount float64) {
	const most = 4
	s.recent = append(slices.DeleteFunc(s.recent, func(other float64) bool { return other == amount }), amount)
	s.recent = s.recent[max(0, len(s.recent)-most):]
}

// noteRate keeps an amount if its sentence makes it the price of each of something.
func (s *Sources) noteRate(amount float64, after string) {
	const reach = 30
	after, _, _ = strings.Cut(after[:min(len(after), reach)], "\n")
	isRate := strings.HasPrefix(after, "/") || rateWords.HasAny(naming.Words(after))
	if isRate && len(s.rates) < maxOperands && !slices.Contains(s.rates, amount) {
		s.rates = append(s.rates, amount)
	}
}

var rateWords = naming.SetOf("per each every times apiece")

var linkingWords = naming.SetOf("is was of be are were me only")

// impliedAmount reads a numeral with no currency as money, as in "the price is 305" or "refund 49.99".
func (n numeral) impliedAmount() (Amount, bool) {
	number, step, ok := n.parse(false)
	next, _ := wordAfter(n.after())
	if !ok || n.continuesWord() || next == "%" || !strings.HasSuffix(n.before(), " ") {
		return Amount{}, false
	}
	word, distance := wordBefore(n.before())
	linked := linkingWords[word]
	if linked {
		word, _ = wordBefore(n.text[:n.start-distance])
	}
	if word == ":" || word == "=" {
		return Amount{}, false // A named value is read as a field, whose name gives its unit.
	}
	quantity := naming.QuantityOf(next)
	counts := quantity == naming.Count || quantity == naming.OtherQuantity
	// In "refund 5012" the number may well be an id.
	announced := naming.IsMoneyWord(word) && (linked || !naming.IsWritingVerb(word))
	return Amount{value: number}, !counts && (announced || step == 0.01)
}
