package value

import (
	"encoding/json"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"example.com/baton/internal/naming"
)

// Pattern is [naming.Pattern].
func Pattern(expression string) func() *regexp.Regexp { return naming.Pattern(expression) }

// IsLeaf reports whether v is neither an object nor a list.
func IsLeaf(v any) bool {
	switch v.(type) {
	case map[string]any, []any:
		return false
	}
	return true
}

// Scalars visits each string and each number in v that is not blank. A number comes in its plain form.
func Scalars(v any, visit func(at Loc, text string)) {
	Walk(v, func(at Loc, v any) bool {
		if text, ok := idText(v); ok {
			visit(at, text)
		}
		return true
	})
}

// Literals returns what [Scalars] visits.
func Literals(v any) (found []string) {
	Scalars(v, func(_ Loc, text string) { found = append(found, text) })
	return found
}

// Strings visits each string in v that is not blank.
func Strings(v any, visit func(at Loc, text string)) {
	Walk(v, func(at Loc, v any) bool {
		if text, ok := v.(string); ok && !Blank(text) {
			visit(at, text)
		}
		return true
	})
}

// Texts returns what [Strings] visits.
func Texts(v any) (found []string) {
	Strings(v, func(_ Loc, text string) { found = append(found, text) })
	return found
}

// Named returns the values of the fields that have one of these names, at any depth, and are not blank.
func Named(v any, names ...string) (found []any) {
	Walk(v, func(at Loc, v any) bool {
		if !slices.Contains(names, at.Field()) {
			return true
		}
		if !Blank(v) {
			found = append(found, v)
		}
		return false
	})
	return found
}

// Items returns what the path holds, with each list taken apart and blanks left out.
func (p Path) Items(v any) (found []any) {
	for _, match := range p.Select(v) {
		if list, isList := match.Value.([]any); isList {
			found = append(found, list...)
		} else {
			found = append(found, match.Value)
		}
	}
	return slices.DeleteFunc(found, Blank)
}

// Places is a set of locations in one value.
type Places map[string]bool

// PlacesOf returns the places in v that the paths select.
func PlacesOf(v any, paths ...Path) Places {
	set := Places{}
	for _, path := range paths {
		for _, match := range path.Select(v) {
			set[match.At.String()] = true
		}
	}
	return set
}

// Has reports whether at is one of the places.
func (p Places) Has(at Loc) bool { return len(p) > 0 && p[at.String()] }

// Cover reports whether at is one of the places, or lies below one.
func (p Places) Cover(at Loc) bool {
	for n := range len(at) + 1 {
		if p.Has(at[:n]) {
			return true
		}
	}
	return false
}

// Number reads a number, also from a text such as "12.50".
func Number(v any) (*big.Rat, bool) { return Rat(numberIn(v)) }

// plainNumber returns the plain form of what [Number] reads, or "". A text such as 812345e6 is rather a hash.
func plainNumber(v any) string {
	if number, isNumber := numberIn(v).(json.Number); isNumber && !strings.ContainsAny(AsString(v), "eE") {
		return plain(number)
	}
	return ""
}

// numberIn returns the number that a text spells, and any other value as it is.
func numberIn(v any) any {
	if text := strings.Trim(AsString(v), " \t\r\n"); spellsJSONNumber(text) {
		return json.Number(text)
	}
	return v
}

var numeral = Pattern(`\d[\d,]*(?:\.\d+)?`)

// Contains reports whether want stands anywhere in v: as a value, or as a whole token of a text, in any
// case. A list or a record is contained when each of its values is.
func Contains(v, want any) bool {
	switch want := want.(type) {
	case []any:
		return !slices.ContainsFunc(want, func(item any) bool { return !Contains(v, item) })
	case map[string]any:
		for _, item := range want {
			if !Blank(item) && !Contains(v, item) {
				return false
			}
		}
		return true
	}
	token, number := strings.ToLower(Text(want)), plainNumber(want)
	for _, leaf := range Leaves(v) {
		text, isText := leaf.(string)
		switch {
		case isText && number != "" && spellsNumber(text, number),
			isText && number == "" && HasToken(strings.ToLower(text), token),
			!isText && (Equal(leaf, want) || number != "" && plainNumber(leaf) == number):
			return true
		}
	}
	return false
}

// spellsNumber reports whether a text holds the number, perhaps with commas or after a currency sign.
func spellsNumber(text, number string) bool {
	if !strings.Contains(strings.ReplaceAll(text, ",", ""), number) {
		return false
	}
	return slices.ContainsFunc(numeral().FindAllString(text, -1), func(written string) bool {
		if number[0] == '-' {
			written = "-" + written
		}
		return plainNumber(strings.ReplaceAll(written, ",", "")) == number &&
			(HasToken(text, written) || strings.ContainsAny(text, "$€£¥"))
	})
}

// IsNumber reports whether v is a number.
func IsNumber(v any) bool {
	_, ok := v.(json.Number)
	return ok
}

// MustPaths parses paths that are constants of the program.
func MustPaths(texts ...string) []Path {
	paths := make([]Path, len(texts))
	for i, text := range texts {
		if err := paths[i].DecodeNode(&Node{Value: text}); err != nil {
			panic(err)
		}
	}
	return paths
}
