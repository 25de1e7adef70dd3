package provenance

import (
	"slices"
	"strings"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// A form describes the ids of one kind that have no prefix. Nothing in such an id says what it is, so it is
// recognised only beside the name of its kind.
type form struct {
	kind     string
	alphabet alphabet
	length   int // of a code; numbers may have any length
}

type alphabet uint8

const (
	otherAlphabet alphabet = iota
	number                 // 50042
	uuid
	code // capitals and perhaps digits, as in LL0EZ6
)

func formOf(kind, id string) form {
	switch {
	case value.AllDigits(id):
		return form{kind: kind, alphabet: number}
	case naming.IsUUID(id):
		return form{kind: kind, alphabet: uuid}
	case id != "" && strings.Trim(id, digits+"ABCDEFGHIJKLMNOPQRSTUVWXYZ") == "":
		return form{kind: kind, alphabet: code, length: len(id)}
	}
	return form{}
}

// A formSet holds the forms that the ids of a case are known to have.
type formSet map[form]bool

func (set formSet) learn(kind, id string) {
	if f := formOf(kind, id); kind != "" && f.alphabet != otherAlphabet {
		set[f] = true
	}
}

// fits reports whether a token is written like the ids of a kind.
func (set formSet) fits(kind, token string) bool { return set[formOf(kind, token)] }

// isReference reports whether a field holds an id although it is named only for the kind of record, as in
// {"invoice": 50042}. A small number there, or one in a field of money, is more likely a quantity.
func (set formSet) isReference(field, text string) bool {
	const fewestDigits = 3
	alphabet := formOf("", text).alphabet
	if len(set) == 0 || alphabet == otherAlphabet || !set.fits(naming.Kind(field), text) {
		return false
	}
	isPlural := func(word string) bool { return naming.Singular(word) != word }
	isQuantity := slices.ContainsFunc(naming.Words(field), isPlural) || naming.QuantityOf(field).IsMoney()
	return alphabet != number || len(text) >= fewestDigits && !isQuantity
}

// isNumbered reports whether a field is named for a kind of record whose ids are numbers.
func (set formSet) isNumbered(field string) bool {
	return len(set) > 0 && set[form{kind: naming.Kind(field), alphabet: number}]
}
