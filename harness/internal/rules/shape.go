package rules

import (
	"strings"

	"example.com/baton/internal/value"
)

const digits = "0123456789"

// shape is the look of what follows the prefix, in the ids of one kind.
type shape struct {
	length  int  // the shortest seen; 0 if they are plain words, which no text can be searched for
	letters bool // some hold letters
	grouped bool // some hold further dashes or underscores, as INV-2026-001 does
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isJoint(c byte) bool  { return c == '_' || c == '-' }

// prefixOf returns cus_ for cus_8812, INV- for INV-2026-001, W for W23781, and nothing for 1042.
func prefixOf(id string) string {
	end, i := 0, 0
	for ; i < len(id)-1 && (isLetter(id[i]) || isJoint(id[i]) && i > end); i++ {
		if isJoint(id[i]) {
			end = i + 1
		}
	}
	if end == 0 && len(id)-i >= 3 && value.AllDigits(id[i:]) {
		end = i
	}
	return id[:end]
}

func learnShape(shapes map[string]shape, id string) {
	prefix := prefixOf(id)
	if prefix == "" || uuid().MatchString(id[:min(len(id), 36)]) {
		return
	}
	known, rest := shapes[prefix], id[len(prefix):]
	if strings.ContainsAny(rest, digits) || len(rest) >= 12 && rest != strings.ToLower(rest) {
		if known.length == 0 || len(rest) < known.length {
			known.length = len(rest)
		}
		known.letters = known.letters || strings.Trim(rest, digits+"-_") != ""
		known.grouped = known.grouped || strings.ContainsAny(rest, "-_")
	}
	shapes[prefix] = known
}

// find visits each token of text that has the prefix and this shape.
func (sh shape) find(text, prefix string, visit func(id string)) {
	for from := 0; sh.length > 0; {
		i := strings.Index(text[from:], prefix)
		if i < 0 {
			return
		}
		start := from + i
		from = start + len(prefix)
		for from < len(text) && (isLetter(text[from]) || isDigit(text[from]) ||
			sh.grouped && isJoint(text[from]) && from+1 < len(text) && isDigit(text[from+1])) {
			from++
		}
		id := text[start:from]
		if sh.fits(prefix, id[len(prefix):]) && value.HasToken(text[max(start-4, 0):min(from+4, len(text))], id) {
			visit(id)
		}
	}
}

// fits is stricter the more the prefix looks like the start of an ordinary word.
func (sh shape) fits(prefix, rest string) bool {
	numeric := rest != "" && strings.Trim(rest, digits+"-_") == ""
	switch last := prefix[len(prefix)-1]; {
	case isLetter(last):
		return numeric && len(rest) == sh.length
	case sh.letters:
		return 2*len(rest) >= sh.length && (strings.ContainsAny(rest, digits) || len(rest) >= 12 && rest != strings.ToLower(rest))
	case last == '_':
		return strings.ContainsAny(rest, digits)
	}
	return numeric && sh.grouped == strings.ContainsAny(rest, "-_")
}
