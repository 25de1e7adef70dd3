package naming

import (
	"slices"
	"strings"
	"unicode"
)

// labelFillers may stand between a noun and the id that it labels, as in "confirmation number is LL0EZ6".
var labelFillers = SetOf("id ids number no num nr code reference ref is was")

// Noun returns the word that says what a name's id is of: "confirmation" for confirmation_number, and
// "booking" for "my booking is". It is empty if there is none.
func Noun(name string) string {
	for _, word := range slices.Backward(Words(name)) {
		if !labelFillers[word] {
			return Singular(word)
		}
	}
	return ""
}

// A Code is a token in a text that may be an id.
type Code struct {
	Text string
	// Noun is the word in front of it, as [Noun] gives it.
	Noun string
	// Follows is the word right in front of it, in lower case. It is empty at the start of a text.
	Follows string
}

// Codes returns the tokens of a text that hold a digit and are long enough to tell records apart. Dates,
// times and amounts with a fraction are left out.
func Codes(text string) (codes []Code) {
	const shortest, reach = 4, 4
	separates := func(r rune) bool { return unicode.IsSpace(r) || r == '=' || r == '(' || r == '#' }
	tokens := strings.FieldsFunc(text, separates)
	for i, token := range tokens {
		if !strings.ContainsAny(token, "0123456789") {
			continue
		}
		token = strings.Trim(token, `.,;:!?)]}[{"'*`+"`")
		isCode := len(token) >= shortest && isCodeSpelling(token)
		if isCode && (strings.ContainsFunc(token, unicode.IsLetter) || !strings.Contains(token, "-")) {
			before := strings.Join(tokens[max(i-reach, 0):i], " ")
			codes = append(codes, Code{Text: token, Noun: Noun(before), Follows: LastWord(before)})
		}
	}
	return codes
}

func isCodeSpelling(token string) bool {
	return !strings.ContainsFunc(token, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-'
	})
}

// IsSameLocator reports whether two ids both look like a travel booking's: capitals and digits in no fixed
// order, of one length. A code such as PA4411 has a prefix, and is none.
func IsSameLocator(a, b string) bool {
	isLocator := func(id string) bool {
		const shortest = 6
		isMixed := strings.ContainsFunc(id, unicode.IsUpper) && strings.ContainsFunc(id, unicode.IsDigit)
		return len(id) >= shortest && isMixed && id == strings.ToUpper(id) && Prefix(id) == ""
	}
	return len(a) == len(b) && isLocator(a) && isLocator(b)
}

var inPlaceVerbs = SetOf(`approve archive cancel change close deactivate delete disable edit enable freeze lock modify
	pay refund reject remove revoke set suspend update void`)

var inPlaceParticiples = SetOf(`approved archived canceled cancelled changed closed deactivated deleted disabled edited
	enabled frozen locked modified paid refunded rejected removed revoked suspended updated voided`)

// ReportsChange reports whether a lower-case word says that a record was changed in place, as "cancelled" does.
func ReportsChange(word string) bool { return inPlaceParticiples[word] }

// ActsInPlace reports whether a tool's name says that it changes a record and makes no other of its kind,
// as cancel_booking does and exchange_ticket does not.
func ActsInPlace(name string) bool { return inPlaceVerbs[FirstWord(name)] }

var smallWords = SetOf("it its my our the this that for of on to with from about and or am me yes sure please here s")

// IsRecordNoun reports whether the word in front of an id may say what kind of record it names. In "cancel
// LL0EZ6" and "it is LL0EZ6" it does not.
func IsRecordNoun(word string) bool {
	return word != "" && !smallWords[word] && (!writingVerbs[word] || alsoNouns[word])
}

// Nouns returns [Noun] with the other words for that record. A confirmation number is the id of a booking.
// The reverse does not hold, since any write may return a confirmation of its own.
func Nouns(name string) []string {
	noun := Noun(name)
	switch noun {
	case "confirmation", "pnr", "locator", "booking", "reservation":
		return []string{noun, "booking", "reservation", "pnr", "locator"}
	}
	return []string{noun}
}
