package project

import (
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"example.com/baton/internal/value"
)

// operator is one comparison that may stand in place of a value under expect, as in {$lte: 4900}.
type operator struct {
	accepts []string // the JSON types of its argument; nil for any
	holds   func(arg, got any) bool
}

// exists is the one operator that an absent value can satisfy.
const exists = "$exists"

func operators() map[string]operator {
	return map[string]operator{
		"$eq":       {nil, value.Equal},
		"$not":      {nil, func(arg, got any) bool { return suits(arg, got) && !Holds(arg, got, true) }},
		"$lt":       ordered(-1),
		"$lte":      ordered(-1, 0),
		"$gt":       ordered(1),
		"$gte":      ordered(1, 0),
		"$in":       {[]string{"array"}, isAmong},
		"$contains": {nil, contains},
		"$matches":  {[]string{"string"}, matches},
		"$len":      {[]string{"number", "object"}, hasLength},
		exists:      {[]string{"boolean"}, func(arg, _ any) bool { return arg == true }},
	}
}

// Holds reports whether got is as an expectation wants it. Operators may stand at any depth of want.
// Lists match item by item, and with subset, objects may hold more keys than are wanted.
func Holds(want, got any, subset bool) bool {
	if comparisons, ok := asOperators(want); ok {
		for name, arg := range comparisons {
			if op, known := operators()[name]; !known || !op.holds(arg, got) {
				return false
			}
		}
		return true
	}
	switch want := want.(type) {
	case map[string]any:
		object, ok := got.(map[string]any)
		return ok && holdsFields(want, object, subset)
	case []any:
		list, ok := got.([]any)
		return ok && slices.EqualFunc(want, list, func(want, got any) bool { return Holds(want, got, subset) })
	}
	return value.Equal(want, got)
}

// WantsAbsent reports whether want is {$exists: false}. Nothing else holds of an absent value, so
// a misspelt path fails even under $not.
func WantsAbsent(want any) bool { return value.Equal(want, map[string]any{exists: false}) }

// WantsFields reports whether want describes an object by its fields.
func WantsFields(want any) bool {
	_, isOperator := asOperators(want)
	return value.TypeOf(want) == "object" && !isOperator
}

// WantsText reports whether want looks for something within a text.
func WantsText(want any) bool {
	comparisons, _ := asOperators(want)
	return comparisons["$contains"] != nil || comparisons["$matches"] != nil ||
		comparisons["$not"] != nil && WantsText(comparisons["$not"])
}

func holdsFields(want, got map[string]any, subset bool) bool {
	found := 0
	for key, item := range want {
		field, present := got[key]
		if present {
			found++
		}
		if present && !Holds(item, field, subset) || !present && !WantsAbsent(item) {
			return false
		}
	}
	return subset || found == len(got)
}

// asOperators returns want if it is a mapping with a key that starts with a dollar sign.
func asOperators(want any) (map[string]any, bool) {
	object, _ := want.(map[string]any)
	for key := range object {
		if strings.HasPrefix(key, "$") {
			return object, true
		}
	}
	return nil, false
}

// ordered compares numbers by value, and texts, such as ISO dates, in byte order.
func ordered(signs ...int) operator {
	return operator{[]string{"number", "string"}, func(arg, got any) bool {
		if value.TypeOf(arg) == "string" && value.TypeOf(got) == "string" {
			return slices.Contains(signs, strings.Compare(value.Text(got), value.Text(arg)))
		}
		bound, bounded := value.Rat(arg)
		number, numeric := value.Rat(got)
		return bounded && numeric && slices.Contains(signs, number.Cmp(bound))
	}}
}

// suits reports whether got has a type that want's operators can judge, so that $not never turns
// a wrong type into a pass.
func suits(want, got any) bool {
	comparisons, _ := asOperators(want)
	kind, suitsAll := value.TypeOf(got), true
	for name, arg := range comparisons {
		switch name {
		case "$lt", "$lte", "$gt", "$gte", "$matches":
			suitsAll = suitsAll && kind == value.TypeOf(arg)
		case "$contains", "$len":
			suitsAll = suitsAll && (kind == "string" || kind == "array")
		}
	}
	return suitsAll
}

func isAmong(arg, got any) bool {
	choices, _ := arg.([]any)
	return slices.ContainsFunc(choices, func(choice any) bool { return Holds(choice, got, true) })
}

// contains looks for an item in a list, or for a part of a text in any case.
func contains(arg, got any) bool {
	if text, ok := got.(string); ok {
		return strings.Contains(strings.ToLower(text), strings.ToLower(value.Text(arg)))
	}
	items, _ := got.([]any)
	return slices.ContainsFunc(items, func(item any) bool { return Holds(arg, item, true) })
}

func matches(arg, got any) bool {
	text, isText := got.(string)
	matched, _ := regexp.MatchString(value.Text(arg), text) // checked at load
	return isText && matched
}

func hasLength(arg, got any) bool {
	var length int
	switch got := got.(type) {
	case string:
		length = utf8.RuneCountInString(got)
	case []any:
		length = len(got)
	default:
		return false
	}
	return Holds(arg, json.Number(strconv.Itoa(length)), true)
}

// checkOperators reports the unknown operators in want, and arguments that they cannot take.
func checkOperators(want any, at value.Pos) error {
	var errs []error
	value.Walk(want, func(loc value.Loc, v any) bool {
		if len(loc) > 0 && loc[len(loc)-1] == "$eq" {
			return false // its argument is taken as it stands
		}
		comparisons, _ := asOperators(v)
		for _, name := range Names(comparisons) {
			errs = append(errs, checkOperator(value.Name{Text: name, Pos: at}, comparisons[name]))
		}
		return true
	})
	return errors.Join(errs...)
}

func checkOperator(name value.Name, arg any) error {
	op, known := operators()[name.Text]
	switch {
	case !known:
		return name.Unknown("operator", Names(operators()))
	case op.accepts != nil && !slices.Contains(op.accepts, value.TypeOf(arg)):
		return name.Pos.Errorf("%s takes a value of type %s, not %s", name, strings.Join(op.accepts, " or "),
			value.Short(arg))
	case name.Text == "$matches":
		return value.Decode(&value.Node{Pos: name.Pos, Value: arg}, new(*regexp.Regexp))
	}
	return nil
}
