package value

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// HasToken reports whether token stands in text as a whole token, punctuation at either end aside.
// So cus_88 is not in cus_8812, nor 12 in ORD-12, 12.50 or $12; but both are in /cus_88/12.
func HasToken(text, token string) bool { return indexToken(text, token, 0) >= 0 }

func indexToken(text, token string, from int) int {
	for token != "" {
		i := strings.Index(text[from:], token)
		if i < 0 {
			break
		}
		start := from + i
		if isWhole(text, start, start+len(token)) {
			return start
		}
		from = start + 1
	}
	return -1
}

// isWhole reports whether a part of a text is a token, and not a piece of a longer one.
func isWhole(text string, start, end int) bool {
	return !joinsBefore(text[:start], text[start:end]) && !joinsAfter(text[end:], text[start:end])
}

func joinsBefore(before, token string) bool {
	n := len(before)
	if n >= 2 && before[n-2] == '\\' || n >= 3 && before[n-3] == '%' && isDigit(rune(before[n-2])) {
		return false // an escape, such as \n or %2F
	}
	next, size := utf8.DecodeLastRuneInString(before)
	beyond, _ := utf8.DecodeLastRuneInString(before[:n-size])
	return joins(token, next, beyond)
}

func joinsAfter(after, token string) bool {
	next, size := utf8.DecodeRuneInString(after)
	beyond, _ := utf8.DecodeRuneInString(after[size:])
	return joins(token, next, beyond)
}

// joins reports whether the two characters beside token make it part of something longer.
func joins(token string, next, beyond rune) bool {
	switch next {
	case '_':
		return inWord(beyond)
	case '-': // An id with a prefix stands out even in refund-inv_41.
		return inWord(beyond) && (isDigit(beyond) || !strings.Contains(token, "_"))
	case '.':
		return inWord(beyond) && (isDigit(beyond) || !strings.ContainsAny(token, "_-") && !AllDigits(token))
	case ':', '/':
		return isDigit(beyond) && len(token) <= 4 && AllDigits(token) // a time or a date
	}
	return inWord(next) || unicode.Is(unicode.Sc, next) && AllDigits(token)
}

// inWord leaves out scripts that put no space between a word and an id.
func inWord(r rune) bool {
	return isDigit(r) || unicode.IsLetter(r) && unicode.In(r, unicode.Latin, unicode.Greek, unicode.Cyrillic)
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

// AllDigits reports whether text holds nothing but ASCII digits. An empty text does.
func AllDigits(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !isDigit(r) })
}
