package naming

import (
	"regexp"
	"sync"
)

const months = `(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|` +
	`Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)`

var (
	beforeQuantity = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:\p{Sc} ?|\b(?:USD|EUR|GBP) |\b(?i:` + months + `)\.? (?:\d{1,2},? )?|\b\d{1,4}[/:.-])$`)
	})
	afterQuantity = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?: ?%| ?\p{Sc}(?:\D|$)|[/:.-]\d| (?:of )?` + months + `\b|` +
			` ?(?i:dollars?|euros?|pounds?|cents?|usd|eur|gbp|percent|am|pm|minutes?|hours?|days?|weeks?|months?|years?)\b)`)
	})
)

// IsQuantity reports whether the words around a short number make it a part of a date, a time or an
// amount, as in "March 7" and "$7". Such a number is no id, although an id may have the same digits.
func IsQuantity(before, after string) bool {
	const reach = 20 // bytes, enough for "September 30, "
	return beforeQuantity().MatchString(before[max(len(before)-reach, 0):]) ||
		afterQuantity().MatchString(after[:min(len(after), reach)])
}
