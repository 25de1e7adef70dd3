package naming

import "slices"

// Quantity is what a number in a field measures, as far as the field's name says.
type Quantity int

// The quantities.
const (
	Unnamed       Quantity = iota // The name does not say. Inside a money field, such a field is money too.
	Money                         // Money in a unit that the name leaves open, as in amount or price.
	MajorUnits                    // Whole dollars, euros and so on, as in price_usd.
	MinorUnits                    // Hundredths, as in amount_cents.
	Micros                        // Millionths, as in cost_micros.
	Count                         // How many there are of something, as in quantity.
	Percent                       // A percentage or a rate.
	OtherQuantity                 // An id, a time, a size or the like, which is never money.
)

// IsMoney reports whether the quantity is money, in any unit.
func (q Quantity) IsMoney() bool { return Money <= q && q <= Micros }

var (
	moneyWords = SetOf(`amount price cost fee balance total subtotal charge refund credit debit payment payout fare tax
		discount tip deposit salary budget premium rent shipping paid owed due refunded fund difference limit rate`)
	minorWords   = SetOf("cent penny pence minor paise centavo")
	countWords   = SetOf("count quantity qty seat unit night passenger guest item license user month bag day hour")
	percentWords = SetOf("percent percentage pct apr")
	otherWords   = SetOf(`id number no code date at time timestamp minute second ms year age zip phone four
		last4 version page index offset size byte weight point mile score record result row token
		request exponent`)
)

// QuantityOf returns what a number in the named field measures. It errs toward [Unnamed].
func QuantityOf(field string) Quantity { return quantityOf(field) }

var quantityOf = Remembered(mostFields, readQuantity)

func readQuantity(field string) Quantity {
	words := Words(field)
	if per := slices.Index(words, "per"); per > 0 {
		words = words[:per] // A price_per_night is a price.
	}
	if len(words) == 0 {
		return Unnamed
	}
	for i, word := range words {
		words[i] = Singular(word)
	}
	last := words[len(words)-1]
	switch {
	case IsIDField(field), otherWords[last]:
		return OtherQuantity
	case minorWords.HasAny(words):
		return MinorUnits
	case last == "micro":
		return Micros
	case percentWords.HasAny(words), last == "rate" && percentRates.HasAny(words):
		return Percent
	case IsCurrency(last), IsCurrency(words[0]):
		return MajorUnits
	case countWords[last], words[0] == "num", words[0] == "number":
		return Count
	case len(words) == 1 && last == "limit":
		return OtherQuantity // Alone, this is the size of a page.
	case moneyWords.HasAny(words):
		return Money
	}
	return Unnamed
}

var percentRates = SetOf("tax vat discount interest commission fee")

// Within returns what a number measures that stands in a field within one of this quantity. The prices under
// prices are money, and an amount under totals_cents counts cents.
func (q Quantity) Within(field string) Quantity {
	own := QuantityOf(field)
	if own == Unnamed && q.IsMoney() || own == Money && q > MajorUnits && q.IsMoney() {
		return q
	}
	return own
}

var currencies = SetOf(`$ usd cad aud nzd sgd hkd mxn brl dollar dollars pesos dólares € eur euro euros £ gbp
	¥ ￥ jpy cny rmb yen yuan 円 元 ₹ inr rs rupees ₩ krw ₽ rub ₪ ils ₺ ₦ ngn chf kr sek nok dkk zł pln czk huf zar
	aed sar thb idr`)

// IsCurrency reports whether a lower-case sign, code or word stands for a currency.
func IsCurrency(name string) bool { return currencies[name] }

// IsMinorUnit reports whether a lower-case word names the hundredth of a currency.
func IsMinorUnit(word string) bool {
	return word == "¢" || word != "minor" && minorWords[Singular(word)]
}
