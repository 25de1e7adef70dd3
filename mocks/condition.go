package mocks

import (
	"encoding/json"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// operators are the comparisons that a filter can make.
var operators = []string{"eq", "ne", "gt", "gte", "lt", "lte", "contains", "prefix", "between"}

// A condition is one test of one field, or else a choice between lists of conditions.
type condition struct {
	field    []string // the keys that lead to it; nil for every text in the record
	operator string
	want     any

	anyOf [][]condition // if set, all conditions of one of these lists must hold
}

// holds reports whether a field's value meets the condition. For a list, it is enough that one item does.
func (c condition) holds(got any) bool {
	if c.operator == "ne" {
		return !condition{field: c.field, operator: "eq", want: c.want}.holds(got)
	}
	switch got := got.(type) {
	case nil:
		return c.operator == "eq" && c.want == any(false)
	case []any:
		return slices.ContainsFunc(got, c.holds)
	case map[string]any:
		return c.holdsInObject(got)
	}
	wanted := alternatives(c.want)
	if c.operator == "between" {
		n := len(wanted)
		return n >= 2 && compare(got, wanted[n-2]) >= 0 && compare(got, wanted[n-1]) <= 0
	}
	return slices.ContainsFunc(wanted, func(want any) bool { return c.compares(got, want) })
}

// holdsInObject lets a search read every field. Any other filter matches an embedded record by what identifies it.
func (c condition) holdsInObject(object map[string]any) bool {
	for name, v := range object {
		counts := c.operator == "contains" || naming.RecordFields.Identifying[name] || slices.Contains(c.field, name)
		if counts && c.holds(v) {
			return true
		}
	}
	return false
}

func (c condition) compares(got, want any) bool {
	gotText, wantText := value.Text(got), value.Text(want)
	switch c.operator {
	case "eq":
		// Case matters in an id, and nowhere else.
		return gotText == wantText || strings.EqualFold(gotText, wantText) && !naming.IsIDField(c.field[len(c.field)-1])
	case "contains":
		return strings.Contains(strings.ToLower(gotText), strings.ToLower(strings.Trim(wantText, "%*")))
	case "prefix":
		return strings.HasPrefix(strings.ToLower(gotText), strings.ToLower(wantText))
	case "gt":
		return compare(got, want) > 0
	case "gte":
		return compare(got, want) >= 0
	case "lt":
		return compare(got, want) < 0
	}
	return compare(got, want) <= 0
}

// alternatives reads a list, also one that is written inside a text: open,paid or ["open","paid"].
func alternatives(want any) []any {
	if list, ok := want.([]any); ok {
		return list
	}
	all := []any{want}
	if text, ok := want.(string); ok && strings.ContainsAny(text, ",[") && !strings.Contains(text, ", ") {
		for part := range strings.SplitSeq(strings.Trim(text, "[]"), ",") {
			all = append(all, strings.Trim(part, `"`))
		}
	}
	return all
}

// compare orders two scalars as numbers, as times, or else as texts. A date in b stands for its whole day.
func compare(a, b any) int {
	x, y := value.Text(a), value.Text(b)
	if m, ok := parseNumber(x); ok {
		if n, ok := parseNumber(y); ok {
			return m.Cmp(n)
		}
	}
	if s, err := time.Parse(time.RFC3339, x); err == nil {
		if t, err := time.Parse(time.RFC3339, y); err == nil {
			return s.Compare(t)
		}
		if len(y) == len(time.DateOnly) {
			x = x[:len(y)]
		}
	}
	return strings.Compare(x, y)
}

func parseNumber(text string) (*big.Rat, bool) {
	if text == "" || strings.Trim(text[1:], digits+".") != "" {
		return nil, false
	}
	return value.Rat(json.Number(text))
}

func number(n int) json.Number { return json.Number(strconv.Itoa(n)) }
