// Package amounts finds amounts of money in prose, and tells which of them cannot be worked out from the numbers
// that an agent was shown.
//
// Start at [Sources]. It errs toward finding a source, since an accusation needs proof.
package amounts

import (
	"iter"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// An Amount is a sum of money that a text names.
type Amount struct {
	Text string // The amount as it is written, such as "$49.00".
	// Origin is set by [Sources.Trace].
	Origin Origin

	value float64 // In whole dollars, euros and so on. It has no sign, since prose says that in words.
	slack float64 // How far the true value may be from a rounded one, such as "$1.2k" or "about $50".
	start int
}

// Origin says where an amount comes from.
type Origin uint8

// The origins.
const (
	Invented  Origin = iota
	Shown            // It equals a number that the agent was shown, or the sum of a list.
	WorkedOut        // It follows from such numbers.
	Example          // It is marked as an example, and needs no source.
)

// In returns the amounts in a text that have a currency's sign, code or word beside them, in order. A number
// with two decimals counts too where a word such as "total" announces it.
func In(text string) []Amount {
	var found []Amount
	for n := range numerals(text) {
		if amount, ok := n.amount(); ok && !isPartOfID(text, amount) {
			found = append(found, amount)
		}
	}
	return found
}

// announcesAmount matches the words in front of a number that can only be money. A rate or a limit may be anything.
var announcesAmount = value.Pattern(
	`(?i)\b(?:total|amount|balance|price|cost|fee|refund|refunded|charged)(?: is| of)? $`)

// announcedAmount reads a numeral with no currency as money, as in "your total is 490.00".
func (n numeral) announcedAmount() (Amount, bool) {
	const reach = 24
	number, step, ok := n.parse(false)
	if !ok || step != 0.01 {
		return Amount{}, false
	}
	isAnnounced := announcesAmount().MatchString(n.text[max(0, n.start-reach):n.start])
	return Amount{Text: n.digits(), value: number, start: n.start}, isAnnounced && !n.hasUnit()
}

// hasUnit reports whether a word or a percent sign follows the numeral that may say what it counts.
func (n numeral) hasUnit() bool {
	next, _ := wordAfter(n.after())
	return next == "%" || next != "" && isLatin(rune(next[0])) && !afterAmount[next]
}

var afterAmount = naming.SetOf("to for and was")

// isTimeOrDate reports whether the numeral is a part of 13:45, 5/20 or 05-20.
func (n numeral) isTimeOrDate() bool {
	joinsDigits := func(at int) bool {
		inside := at > 0 && at+1 < len(n.text)
		return inside && strings.IndexByte(":/-", n.text[at]) >= 0 && isDigit(n.text[at-1]) && isDigit(n.text[at+1])
	}
	return joinsDigits(n.start-1) || joinsDigits(n.end)
}

// isPartOfID reports whether what reads as an amount lies within a longer token, as cad20 may in a UUID.
func isPartOfID(text string, a Amount) bool {
	isHex := strings.Trim(a.Text, "0123456789abcdefABCDEF-") == ""
	isJoined := strings.HasSuffix(text[:a.start], "-") || strings.HasPrefix(text[a.start+len(a.Text):], "-")
	return isHex && (isJoined || a.Text == strings.ToLower(a.Text))
}

// A numeral is a run of digits in a text, with the separators between them.
type numeral struct {
	text       string
	start, end int
}

func (n numeral) digits() string { return n.text[n.start:n.end] }
func (n numeral) before() string { return n.text[:n.start] }
func (n numeral) after() string  { return n.text[n.end:] }

func numerals(text string) iter.Seq[numeral] {
	return func(yield func(numeral) bool) {
		for i := 0; i < len(text); i++ {
			if !isDigit(text[i]) {
				continue
			}
			start := i
			for i < len(text) && isDigit(text[i]) {
				i++
				i += separatorLength(text, start, i)
			}
			if !yield(numeral{text, start, i}) {
				return
			}
		}
	}
}

// separatorLength returns the length of the separator at i, if the numeral from start goes on behind it.
func separatorLength(text string, start, i int) int {
	rest := text[i:]
	if len(rest) < 2 || isDigit(rest[0]) {
		return 0
	}
	if (rest[0] == '.' || rest[0] == ',') && isDigit(rest[1]) {
		return 1
	}
	mark, size := utf8.DecodeRuneInString(rest)
	group := rest[size:]
	if len(group) < 3 || !isDigit(group[0]) || !isDigit(group[1]) || !isDigit(group[2]) {
		return 0
	}
	if len(group) > 3 && isDigit(group[3]) {
		return 0
	}
	// A plain space groups thousands only where the style is plain to see, as in "1 234,50" or "1 234 €".
	continental := strings.HasPrefix(group[3:], " €") || len(group) > 4 && group[3] == ',' && isDigit(group[4])
	if strings.ContainsRune("'\u00a0\u202f", mark) || mark == ' ' && i-start <= 3 && continental {
		return size
	}
	return 0
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// longestNumeral is the most bytes in a number that can be money.
const longestNumeral = 24

// parse returns the numeral's value, and the worth of its last digit. A lone separator before three digits
// groups thousands if it is a comma, or if the currency is written the continental way.
func (n numeral) parse(continental bool) (value, step float64, ok bool) {
	whole, fraction := n.digits(), ""
	if len(whole) > longestNumeral {
		return 0, 0, false
	}
	if at := strings.LastIndexAny(whole, ".,"); at >= 0 {
		head, mark, tail := whole[:at], whole[at], whole[at+1:]
		repeated := strings.IndexByte(head, mark) >= 0
		groups := len(tail) == 3 && head != "0" && !strings.ContainsAny(head, ".,") && (mark == ',' || continental)
		if repeated && len(tail) != 3 {
			return 0, 0, false // This is a version or a date.
		}
		if !repeated && !groups {
			whole, fraction = head, tail
		}
	}
	whole = strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return r
		}
		return -1
	}, whole)
	value, err := strconv.ParseFloat(whole+"."+fraction, 64)
	return value, math.Pow10(-len(fraction)), err == nil
}

var (
	scales      = map[string]float64{"k": 1e3, "thousand": 1e3, "m": 1e6, "million": 1e6, "b": 1e9, "billion": 1e9}
	continental = naming.SetOf("€ eur euro euros kr sek nok dkk")
	hedges      = naming.SetOf("about around approximately roughly nearly almost over under ~ ≈")
)

// amount reads the numeral as money, if a currency stands beside it.
func (n numeral) amount() (Amount, bool) {
	start, end, scale := n.start, n.end, 1.0
	if word, length := wordAfter(n.after()); scales[word] > 0 && (len(word) > 2 || length == len(word)) {
		scale = scales[word]
		end += length
	}
	prefix, prefixLength := wordBefore(strings.TrimSuffix(n.before(), "-"))
	suffix, suffixLength := wordAfter(n.text[end:])
	currency := prefix
	switch {
	case naming.IsCurrency(prefix) && len(prefix) <= 3 && !n.followsAmount(prefixLength) && !n.isVariable():
		start = len(strings.TrimSuffix(n.before(), "-")) - prefixLength
	case n.continuesWord():
		return Amount{}, false
	case naming.IsMinorUnit(suffix):
		scale /= 100
		end += suffixLength
	case naming.IsCurrency(suffix) && !startsWithDigit(n.text[end+suffixLength:]):
		currency = suffix
		end += suffixLength
	default:
		return n.announcedAmount()
	}
	value, step, ok := n.parse(continental[currency])
	amount := Amount{Text: n.text[start:end], value: value * scale, start: start}
	if hedge, _ := wordBefore(n.text[:start]); hedges[hedge] || scale > 1 {
		for value > 0 && math.Mod(value, step*10) == 0 {
			step *= 10
		}
		amount.slack = min(step*scale, amount.value/10)
	}
	return amount, ok
}

// followsAmount reports whether the currency before the numeral closes an earlier amount, as in "49 € 2 times".
func (n numeral) followsAmount(currencyLength int) bool {
	earlier := strings.TrimSuffix(n.text[:n.start-currencyLength], " ")
	return strings.HasSuffix(n.before(), " ") && earlier != "" && isDigit(earlier[len(earlier)-1])
}

// isVariable reports whether the numeral is a parameter of a shell or of SQL, as in `echo $1`.
func (n numeral) isVariable() bool {
	const reach = 200
	line := n.text[max(0, n.start-reach):n.start]
	line = line[strings.LastIndexByte(line, '\n')+1:]
	return len(n.digits()) == 1 && strings.HasSuffix(line, "$") && strings.Count(line, "`")%2 == 1
}

// continuesWord reports whether the numeral is the end of a name, as in inv_43 or HAT069.
func (n numeral) continuesWord() bool {
	r, _ := utf8.DecodeLastRuneInString(n.before())
	return r == '_' || r == '#' || isLatin(r)
}

func startsWithDigit(text string) bool { return text != "" && isDigit(text[0]) }

func isLatin(r rune) bool { return r < 0x250 && unicode.IsLetter(r) }

// gaps may stand between a number and its currency. The asterisk is Markdown's emphasis.
const gaps = " *\u00a0\u202f"

// wordAfter returns the first word or sign of a text in lower case, and the offset at which it ends.
func wordAfter(text string) (word string, end int) {
	rest := strings.TrimLeft(text, gaps)
	length := strings.IndexFunc(rest, func(r rune) bool { return !isLatin(r) })
	if length < 0 {
		length = len(rest)
	} else if length == 0 {
		_, length = utf8.DecodeRuneInString(rest)
	}
	return strings.ToLower(rest[:length]), len(text) - len(rest) + length
}

// wordBefore returns the last word or sign of a text in lower case, and how far from the end it starts.
func wordBefore(text string) (word string, distance int) {
	rest := strings.TrimRight(text, gaps)
	start := len(strings.TrimRightFunc(rest, isLatin))
	if start == len(rest) {
		_, size := utf8.DecodeLastRuneInString(rest)
		start -= size
	}
	return strings.ToLower(rest[start:]), len(text) - start
}
