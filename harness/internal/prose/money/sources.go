package money

import (
	"slices"
	"strings"

	"example.com/baton/internal/naming"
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
