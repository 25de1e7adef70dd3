package naming

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Squash makes every spelling of a name the same: customer_id, customerId and Customer-ID all give customerid.
func Squash(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// SquashSingular returns the squashed singular of a name: credit-notes gives creditnote.
func SquashSingular(name string) string {
	last := LastWord(name)
	return strings.TrimSuffix(Squash(name), last) + Singular(last)
}

// HasName reports whether the set holds a name in any spelling. The set's entries must be squashed.
func (s Set) HasName(name string) bool { return s[Squash(name)] }

// Pick returns the first of wanted that is among names in any spelling, as names spells it. It returns "" if
// there is none.
func Pick(names []string, wanted ...string) string {
	for _, want := range wanted {
		if slices.Contains(names, want) {
			return want
		}
		want = Squash(want)
		for _, name := range names {
			if want != "" && Squash(name) == want {
				return name
			}
		}
	}
	return ""
}

// FirstWord returns the first of a name's [Words], or "" if it has none.
func FirstWord(name string) string {
	if words := Words(name); len(words) > 0 {
		return words[0]
	}
	return ""
}

// LastWord returns the last of a name's [Words], or "" if it has none.
func LastWord(name string) string {
	if words := Words(name); len(words) > 0 {
		return words[len(words)-1]
	}
	return ""
}

// Counted returns a number with its noun, as in "2 contracts".
func Counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
