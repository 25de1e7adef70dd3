package naming

import (
	"slices"
	"strings"
)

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
	moneyWords = SetOf(`amount amt price cost fee balance total subtotal sum charge refund credit debit payment payout
		fare tax vat discount tip deposit withdrawal salary wage pay income revenue profit loss budget spend spending
		expense premium deductible copay coinsurance rent penalty fine surcharge shipping paid owed due refunded charged
		spent billed outstanding money cash fund net gross mrr arr principal interest allowance compensation bonus
		commission reimbursement saving overdraft quote bid msrp pricing difference worth limit threshold cap rate`)
	minorWords   = SetOf("cent penny pence minor paise centavo")
	countWords   = SetOf("count quantity qty seat unit night passenger guest item license user month bag day hour")
	percentWords = SetOf("percent percentage pct apr")
	otherWords   = SetOf(`id number no code date at time timestamp minute second ms year age zip phone four
		last4 version page index offset size byte weight point mile score record result row token
		request exponent`)
)

// QuantityOf returns what a number in the named field measures. It errs toward [Unnamed].
func QuantityOf(field string) Quantity {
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
	case Currency(last) != "", Currency(words[0]) != "":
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

// currencies maps the signs, codes and words for money to a currency. All that share a sign count as one,
// because "$" does not say which dollar it is.
var currencies = func() map[string]string {
	const table = `$ usd cad aud nzd sgd hkd mxn brl ars clp dollar dollars buck bucks peso pesos dólares
		€ eur euro euros
		£ gbp
		¥ ￥ jpy cny rmb yen yuan 円 元
		₹ inr rs rupee rupees
		₩ krw
		₽ rub ruble rubles
		₪ ils
		₺ lira
		₦ ngn
		chf franc francs
		kr sek nok dkk kronor kroner
		zł pln
		czk
		huf
		zar
		aed
		sar
		thb
		idr`
	all := map[string]string{}
	for line := range strings.Lines(table) {
		names := strings.Fields(line)
		for _, name := range names {
			all[name] = names[0]
		}
	}
	return all
}()

// Currency returns the currency that a lower-case sign, code or word stands for, or "" if there is none.
func Currency(name string) string { return currencies[name] }

// IsMinorUnit reports whether a lower-case word names the hundredth of a currency.
func IsMinorUnit(word string) bool {
	return word == "¢" || word != "minor" && minorWords[Singular(word)]
}
