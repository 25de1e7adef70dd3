package naming

const months = `(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|` +
	`Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)`

const (
	unitsBefore = `\p{Sc} ?|\b(?:USD|EUR|GBP) `
	dateBefore  = `\b(?i:` + months + `)\.? (?:\d{1,2},? )?|\b\d{1,4}[/:.-]`
	unitsAfter  = ` ?%| ?\p{Sc}(?:\D|$)| ?(?i:dollars?|euros?|pounds?|cents?|usd|eur|gbp|percent)\b`
	dateAfter   = `[/:.-]\d| (?:of )?` + months + `\b| ?(?i:am|pm|(?:minute|hour|day|week|month|year)s?)\b`
)

var (
	beforeQuantity = Pattern(`(?:` + unitsBefore + `|` + dateBefore + `)$`)
	afterQuantity  = Pattern(`^(?:` + unitsAfter + `|` + dateAfter + `)`)
)

// IsQuantity reports whether the words around a short number make it a part of a date, a time or an
// amount, as in "March 7" and "$7". Such a number is no id, although an id may have the same digits.
func IsQuantity(before, after string) bool {
	const reach = 20 // bytes, enough for "September 30, "
	return beforeQuantity().MatchString(before[max(len(before)-reach, 0):]) ||
		afterQuantity().MatchString(after[:min(len(after), reach)])
}
