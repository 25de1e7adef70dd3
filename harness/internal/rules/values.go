package rules

import (
	"encoding/json"
	"math/big"
	"regexp"
	"slices"
	"strings"
	"sync"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// pattern compiles a regular expression when it is first used, so that start-up pays for none.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// scalars visits each text and number in v that is not blank.
func scalars(v any, visit func(at value.Loc, text string, isNumber bool)) {
	value.Walk(v, func(at value.Loc, v any) bool {
		switch v := v.(type) {
		case string:
			if !value.Blank(v) {
				visit(at, v, false)
			}
		case json.Number:
			visit(at, value.Text(v), true)
		}
		return true
	})
}

// texts returns the strings in v.
func texts(v any) (found []string) {
	scalars(v, func(_ value.Loc, text string, isNumber bool) {
		if !isNumber {
			found = append(found, text)
		}
	})
	return found
}

// items returns what a path holds, with a list taken apart.
func items(path value.Path, v any) (found []any) {
	for _, match := range path.Select(v) {
		if list, isList := match.Value.([]any); isList {
			found = append(found, list...)
		} else {
			found = append(found, match.Value)
		}
	}
	return slices.DeleteFunc(found, value.Blank)
}

// filled reports whether a path holds anything but blanks.
func filled(path value.Path, v any) bool { return len(items(path, v)) > 0 }

// places is a set of locations in one value.
type places map[string]bool

func placesOf(v any, paths ...[]value.Path) places {
	set := places{}
	for _, path := range slices.Concat(paths...) {
		for _, match := range path.Select(v) {
			set[match.At.String()] = true
		}
	}
	return set
}

func (p places) has(at value.Loc) bool { return len(p) > 0 && p[at.String()] }

// named returns the values of the fields with one of these names, at any depth, that are not blank.
func named(v any, names ...string) (found []any) {
	value.Walk(v, func(at value.Loc, v any) bool {
		if !slices.Contains(names, at.Field()) {
			return true
		}
		if !value.Blank(v) {
			found = append(found, v)
		}
		return false
	})
	return found
}

// amount reads a number, also from a text such as "12.50".
func amount(v any) (*big.Rat, bool) {
	if text, isText := v.(string); isText {
		v, _ = value.ParseJSON([]byte(text)) // What is no JSON is no number.
	}
	return value.Rat(v)
}

var numeral = pattern(`\d[\d,]*(?:\.\d+)?`)

// holds reports whether want stands in v: as a value, or within a text in any case. A list or a
// record is held when each of its values is.
func holds(v, want any) bool {
	switch want := want.(type) {
	case []any:
		return !slices.ContainsFunc(want, func(item any) bool { return !holds(v, item) })
	case map[string]any:
		for _, item := range want {
			if !value.Blank(item) && !holds(v, item) {
				return false
			}
		}
		return true
	}
	found, token := false, strings.ToLower(value.Text(want))
	number, isNumber := amount(want)
	same := func(v any) bool {
		other, ok := amount(v)
		return ok && other.Cmp(number) == 0
	}
	value.Walk(v, func(_ value.Loc, v any) bool {
		switch text, isText := v.(string); {
		case found:
		case isText && isNumber:
			found = slices.ContainsFunc(numeral().FindAllString(text, -1), func(n string) bool {
				return same(strings.ReplaceAll(n, ",", "")) && (value.HasToken(text, n) || strings.ContainsAny(text, "$€£¥"))
			})
		case isText:
			found = value.HasToken(strings.ToLower(text), token)
		default:
			found = value.Equal(v, want) || isNumber && same(v)
		}
		return !found
	})
	return found
}

// affirms reports whether a field says yes: it is true, a word for that, or names who agreed.
func affirms(field string, v any) bool {
	words := naming.Words(field)
	if len(words) > 0 && slices.Contains([]string{"by", "id", "approver"}, words[len(words)-1]) {
		return !value.Blank(v) && v != false
	}
	return slices.Contains([]string{"true", "yes", "1", "approved", "granted", "confirmed", "accepted"}, strings.ToLower(value.Text(v)))
}

// granted reports whether there is an approval, and all its places say yes.
func granted(matches []value.Match) bool {
	return len(matches) > 0 && !slices.ContainsFunc(matches, func(m value.Match) bool { return !affirms(m.At.Field(), m.Value) })
}
