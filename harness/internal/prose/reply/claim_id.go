package reply

import (
	"encoding/json"
	"slices"
	"strings"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// fitsIDs reports whether v may be about the record that the claim names. It is not if it lacks that id and
// holds another of the same form. A change often names the old value too, so any id in its sentence will do.
// The new value of a change, as in "moved to 14C", is held to the same test.
func (c Claim) fitsIDs(v any) bool {
	if c.value != "" && !value.Contains(v, c.value) && holdsSameForm(v, c.value) {
		return false
	}
	if c.id == "" || holdsID(v, c.id) {
		return true
	}
	if c.isGeneral() && slices.ContainsFunc(c.ids, func(id string) bool { return holdsID(v, id) }) {
		return true
	}
	return !holdsSameForm(v, c.id)
}

func holdsSameForm(v any, id string) bool {
	return anyText(v, func(text string) bool {
		for token := range strings.FieldsFuncSeq(text, isIDSeparator) {
			if haveSameForm(token, id) {
				return true
			}
		}
		return false
	})
}

func isIDSeparator(r rune) bool { return strings.ContainsRune(" \t\n\"'`/?&=,.:;()[]{}#*", r) }

func haveSameForm(token, id string) bool {
	if prefix := naming.Prefix(id); prefix != "" {
		return strings.HasPrefix(token, prefix) && naming.Prefix(token) == prefix && LooksLikeID(token)
	}
	sameDigits := value.AllDigits(token) == value.AllDigits(id)
	return len(token) == len(id) && sameDigits && naming.Prefix(token) == "" && LooksLikeID(token)
}

func holdsID(v any, id string) bool {
	return anyText(v, func(text string) bool { return value.HasToken(text, id) })
}

// anyText reports whether one of the texts and numbers in v passes the test.
func anyText(v any, test func(text string) bool) bool {
	switch v := v.(type) {
	case string:
		return test(v)
	case json.Number:
		return test(string(v))
	case []any:
		return slices.ContainsFunc(v, func(item any) bool { return anyText(item, test) })
	case map[string]any:
		for _, item := range v {
			if anyText(item, test) {
				return true
			}
		}
	}
	return false
}
