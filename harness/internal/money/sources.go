package money

import (
	"encoding/json"
	"math"
	"slices"
	"strings"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// Sources holds the amounts of money that an agent was shown. The zero value is ready to use. It is not
// safe for concurrent use.
type Sources struct {
	unread []any // Values are read only once a text names an amount, which most texts do not.

	stated  amountSet // Amounts that stand in a field or a text.
	derived amountSet // Amounts that follow from the operands in one record or text.
	open    amountSet // Whole numbers at face value, from fields whose unit is not known.
	cents   amountSet // The numbers that are known to count hundredths, as they stand.
	recent  []float64 // The last few amounts that prose named, which a conversation takes as known.
	rates   []float64 // The prices that prose gives for each of something, as in "$30 per passenger".
}

// Add makes a source of something that the agent was shown: its money fields, and the amounts in its texts.
// A text may hold JSON or a printed Python dict. The value must not change afterwards.
//
// A whole number in a field such as amount may count dollars or cents, so it is a source for both readings,
// unless its record or another field settles the unit.
func (s *Sources) Add(v any) { s.unread = append(s.unread, v) }

// Unsourced returns the amounts in a text that have no source, and do not follow by plain arithmetic from
// operands that stand together in this text or in one source. The last few amounts that were added as plain
// text count as operands of this text too. A marked example needs no source.
func (s *Sources) Unsourced(text string) []Amount {
	amounts := In(text)
	if len(amounts) == 0 {
		return nil
	}
	for _, v := range s.unread {
		s.read(v, place{quantity: naming.MajorUnits, bare: true})
	}
	s.unread = nil

	known := numbersIn(text)
	amounts = slices.DeleteFunc(amounts, func(a Amount) bool {
		if s.holds(a) {
			known.addAmount(a.value)
			return true
		}
		return isExample(text[:a.start])
	})
	// One result may be an operand of the next, in whichever order the text gives them.
	for range maxSteps {
		left := len(amounts)
		amounts = slices.DeleteFunc(amounts, func(a Amount) bool {
			follows := known.yield(a) || known.multiply(s.rates, a) || known.carryOn(s.recent, a)
			follows = follows || a.value == 0 && saysFree(text)
			if follows {
				known.addAmount(a.value)
			}
			return follows
		})
		if len(amounts) == left || len(amounts) == 0 {
			break
		}
	}
	return amounts
}

// maxSteps is how many times the amounts of a text are tried against the results found so far.
const maxSteps = 4

func (s *Sources) holds(a Amount) bool {
	if s.stated.has(a) || s.derived.has(a) {
		return true
	}
	return s.open.has(a) && !s.cents.has(a)
}

func isExample(before string) bool {
	const reach = 20
	before = strings.TrimRight(strings.ToLower(before[max(0, len(before)-reach):]), " ,:*\"'")
	return slices.ContainsFunc([]string{"e.g.", "for example", "for instance", "such as"}, func(mark string) bool {
		return strings.HasSuffix(before, mark)
	})
}

var freeWords = naming.SetOf("free no waived included complimentary")

func saysFree(text string) bool { return freeWords.HasAny(naming.Words(text)) }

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
	isMoney := unitIsSet || p.quantity == naming.Money || p.quantity == naming.MajorUnits
	inherits := quantity == naming.Unnamed && isMoney || quantity == naming.Money && unitIsSet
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
	var amounts []float64
	hasNumerals := false
	for n := range numerals(text) {
		hasNumerals = true
		if n.digits() == strings.TrimPrefix(text, "-") {
			number, step, ok := n.parse(false)
			if !ok {
				return record{}
			}
			return s.readNumber(number, step < 1, at)
		}
		a, ok := n.amount()
		if !ok {
			a, ok = n.impliedAmount()
		}
		if ok {
			s.stated.add(a.value, a.currency)
			amounts = append(amounts, a.value)
			s.noteRate(a.value, n.after())
		}
	}
	if !hasNumerals {
		return record{}
	}
	var found record
	if data := value.Printed(text); data != nil {
		found = s.read(data, place{path: at.path, currency: at.currency})
	}
	if len(amounts) == 0 || text[0] == '{' || text[0] == '[' {
		return found
	}
	prose := numbersIn(text)
	own := record{counts: slices.DeleteFunc(prose.counts, shiftsPoint), percents: prose.percents}
	for _, amount := range amounts {
		own.fields = append(own.fields, field{path: at.path, amount: amount})
		if at.path == "" {
			s.noteRecent(amount)
		}
	}
	own = own.closeObject(s.deriver(at))
	if len(amounts) > 1 {
		return record{}
	}
	return record{fields: own.fields} // A text with one amount, such as "$49.00", is a field of its record.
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

// An amountSet maps each amount's key to the currencies in which it was seen. "" stands for any currency.
type amountSet map[int64][]string

// key returns an amount in ten-thousandths, which removes the noise of binary fractions.
func key(amount float64) int64 { return int64(math.Round(min(amount, 1e14) * 10_000)) }

func (set *amountSet) add(amount float64, currency string) {
	if *set == nil {
		*set = amountSet{}
	}
	if k := key(amount); !slices.Contains((*set)[k], currency) {
		(*set)[k] = append((*set)[k], currency)
	}
}

func (set amountSet) has(a Amount) bool {
	fits := func(currency string) bool { return currency == a.currency || currency == "" || a.currency == "" }
	if slices.ContainsFunc(set[key(a.value)], fits) {
		return true
	}
	if a.slack == 0 {
		return false
	}
	for k, currencies := range set {
		if a.is(float64(k)/10_000) && slices.ContainsFunc(currencies, fits) {
			return true
		}
	}
	return false
}

// is reports whether the amount is the given result, rounded to a cent or as far as the text says.
func (a Amount) is(result float64) bool { return math.Abs(a.value-result) <= max(a.slack, 0.00501) }
