package provenance

import (
	"strings"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

const digits = "0123456789"

// A shape describes what follows the prefix in the ids of one kind. It lets Baton recognise such an id
// in the middle of a text.
type shape struct {
	length  int  // of the shortest one seen; 0 if they are plain words, which no text can be searched for
	letters bool // some hold letters
	grouped bool // some hold further dashes or underscores, as INV-2026-001 does
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isJoint(c byte) bool  { return c == '_' || c == '-' }

// looksRandom tells the end of an id from a word: it holds a digit, or is long and in mixed case.
func looksRandom(rest string) bool {
	return strings.ContainsAny(rest, digits) || len(rest) >= 12 && rest != strings.ToLower(rest)
}

// learnShape widens the shape of an id's prefix so that it covers the id.
func learnShape(shapes map[string]shape, id string) {
	prefix := naming.Prefix(id)
	if prefix == "" {
		return
	}
	known, rest := shapes[prefix], id[len(prefix):]
	if looksRandom(rest) {
		if known.length == 0 || len(rest) < known.length {
			known.length = len(rest)
		}
		known.letters = known.letters || strings.Trim(rest, digits+"-_") != ""
		known.grouped = known.grouped || strings.ContainsAny(rest, "-_")
	}
	shapes[prefix] = known
}

// find visits each token of a text that has the prefix and this shape.
func (s shape) find(text, prefix string, visit func(id string)) {
	const margin = 4 // enough of the text on each side to tell whether a token stands alone
	for from := 0; s.length > 0; {
		i := strings.Index(text[from:], prefix)
		if i < 0 {
			return
		}
		start := from + i
		from = s.endOf(text, start+len(prefix))
		id := text[start:from]
		surroundings := text[max(start-margin, 0):min(from+margin, len(text))]
		if s.fits(prefix, id[len(prefix):]) && value.HasToken(surroundings, id) {
			visit(id)
		}
	}
}

// endOf returns the offset at which an id ends whose prefix ends at from.
func (s shape) endOf(text string, from int) int {
	for ; from < len(text); from++ {
		joinsGroups := s.grouped && isJoint(text[from]) && from+1 < len(text) && isDigit(text[from+1])
		if !isLetter(text[from]) && !isDigit(text[from]) && !joinsGroups {
			break
		}
	}
	return from
}

// fits reports whether rest may follow the prefix. The more the prefix looks like the start of an
// ordinary word, the stricter it is.
func (s shape) fits(prefix, rest string) bool {
	numeric := rest != "" && strings.Trim(rest, digits+"-_") == ""
	switch last := prefix[len(prefix)-1]; {
	case isLetter(last):
		return numeric && len(rest) == s.length
	case s.letters:
		return 2*len(rest) >= s.length && looksRandom(rest)
	case last == '_':
		return strings.ContainsAny(rest, digits)
	}
	return numeric && s.grouped == strings.ContainsAny(rest, "-_")
}
