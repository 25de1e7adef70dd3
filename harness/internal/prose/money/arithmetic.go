package money

import (
	"math"
	"slices"
	"strings"

	"example.com/baton/internal/naming"
)

// operands are the numbers of one text from which its other amounts may follow.
type operands struct {
	amounts  []float64 // The amounts that have a source, in the order in which they were accepted.
	counts   []float64 // How many there are of something: "3 bags", "twice".
	periods  []float64 // Lengths of time, which multiply only an amount that the text itself names.
	percents []float64
}

// maxOperands bounds the work for each amount, however long the text is.
const maxOperands = 48

var (
	countWords = map[string]float64{
		"two": 2, "twice": 2, "both": 2, "double": 2, "half": 2, "three": 3, "triple": 3, "four": 4, "five": 5,
		"six": 6, "seven": 7, "eight": 8, "nine": 9, "twelve": 12,
	}
	yearlyWords = naming.SetOf("annual annually yearly year")
	periodWords = naming.SetOf("second minute hour day week month year business working")
	// waitingWords stand in front of a time that passes, and is not paid for.
	waitingWords = naming.SetOf("in within allow take takes to after")
	// notCounted are the words after a number that show it to be a time or a date.
	notCounted = naming.SetOf("am pm st nd rd th est utc at on and to or of")
)

// numbersIn returns the counts and percentages in a text.
func numbersIn(text string) operands {
	var found operands
	add := func(to *[]float64, number float64) {
		if len(*to) < maxOperands/4 && !slices.Contains(*to, number) {
			*to = append(*to, number)
		}
	}
	for n := range numerals(text) {
		number, _, ok := n.parse(false)
		if _, isMoney := n.amount(); !ok || isMoney {
			continue
		}
		previous, _ := wordBefore(n.before())
		next, _ := wordAfter(n.after())
		switch {
		case next == "%" || next == "percent":
			add(&found.percents, number)
		case number < 2 || number > 1000 || n.isTimeOrDate():
		case previous == "x" || previous == "×" || next == "×" || strings.HasSuffix(n.before(), " * "):
			add(&found.counts, number)
		case next == "available" || next == "left" || n.isStock():
		case n.continuesWord() || previous == "-" || notCounted[next]:
		case periodWords[naming.Singular(next)]:
			if !waitingWords[previous] {
				add(&found.periods, number)
			}
		case next != "" && isLatin(rune(next[0])) && next[0] < 0x80, strings.HasPrefix(n.after(), " * "):
			add(&found.counts, number)
		case previous == ":", previous == "(":
			add(&found.counts, number)
		}
	}
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !isLatin(r) }) {
		if count := countWords[word]; count > 0 {
			add(&found.counts, count)
		} else if yearlyWords[word] {
			add(&found.periods, 12)
		}
	}
	return found
}

// isTimeOrDate reports whether the numeral is a part of 13:45, 5/20 or 05-20.
func (n numeral) isTimeOrDate() bool {
	joinsDigits := func(at int) bool {
		inside := at > 0 && at+1 < len(n.text)
		return inside && strings.IndexByte(":/-", n.text[at]) >= 0 && isDigit(n.text[at-1]) && isDigit(n.text[at+1])
	}
	return joinsDigits(n.start-1) || joinsDigits(n.end)
}

// isStock reports whether the numeral says how many could be had, as in "Available seats: 12".
func (n numeral) isStock() bool {
	const reach = 30
	label := n.text[max(0, n.start-reach):n.start]
	label = label[strings.LastIndexAny(label, "\n.,")+1:]
	return strings.Contains(strings.ToLower(label), "available")
}

// addAmount adds an operand. Once there are too many, the earliest one makes room.
func (o *operands) addAmount(amount float64) {
	if len(o.amounts) == maxOperands {
		o.amounts = o.amounts[1:]
	}
	o.amounts = append(o.amounts, amount)
}

// yield reports whether the amount follows from the operands.
func (o operands) yield(a Amount) bool {
	factors := slices.Concat(o.counts, o.periods)
	for i, x := range o.amounts {
		if a.is(x) || a.value == 0 || o.scale(x, factors, a) {
			return true
		}
		for _, y := range o.amounts[:i] {
			if a.is(x+y) || a.is(math.Abs(x-y)) {
				return true
			}
		}
		// A total adds up amounts that stand in a row.
		total := 0.0
		for length, y := range o.amounts[i:] {
			total += y
			if a.is(total) || length < maxFields/2 && o.scale(total, o.counts, a) {
				return true
			}
		}
	}
	return false
}

// scale reports whether the amount is a multiple, a share or a percentage of x.
func (o operands) scale(x float64, factors []float64, a Amount) bool {
	for _, factor := range factors {
		if a.is(x*factor) || a.is(x/factor) {
			return true
		}
	}
	return slices.ContainsFunc(o.percents, func(percent float64) bool {
		part := x * percent / 100
		return a.is(part) || a.is(x+part) || a.is(x-part)
	})
}

// multiply reports whether the amount is one of the rates times a count in the text.
func (o operands) multiply(rates []float64, a Amount) bool {
	return slices.ContainsFunc(rates, func(rate float64) bool {
		return slices.ContainsFunc(o.counts, func(count float64) bool {
			return !shiftsPoint(count) && a.is(rate*count)
		})
	})
}

// carryOn reports whether the amount follows from one that was named just before this text. In a text with
// many amounts that would prove nothing.
func (o operands) carryOn(recent []float64, a Amount) bool {
	if len(o.amounts) > maxFields/2 {
		return false
	}
	return o.multiply(recent, a) || slices.ContainsFunc(recent, func(x float64) bool {
		return o.scale(x, nil, a) || slices.ContainsFunc(o.amounts, func(y float64) bool {
			return x != y && (a.is(x+y) || a.is(math.Abs(x-y)))
		})
	})
}
