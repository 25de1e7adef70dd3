package mocks

import (
	"encoding/json"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// condition is one test of one field.
type condition struct {
	field    []string // nil for every text in the record
	operator string   // one of operators, or "any"
	want     any
	either   [][]condition // for "any": the alternatives, each a list that must hold together
}

func operators() []string { return strings.Fields("eq ne gt gte lt lte contains prefix between") }

// operatorOf returns the operator that a squashed word or a sign stands for, or "".
func operatorOf(word string) string {
	for operator, words := range map[string]string{
		"eq": "eq is in on equals exact = : ==", "ne": "ne neq not isnot notin != <>",
		"gt": "gt after greaterthan >", "gte": "gte ge min from since start >=",
		"lt": "lt before lessthan <", "lte": "lte le max to until end <=",
		"contains": "contains icontains like match ~", "prefix": "prefix startswith", "between": "between",
	} {
		if among(word, words) {
			return operator
		}
	}
	return ""
}

func (c condition) holds(got any) bool {
	if c.operator == "ne" {
		return !condition{field: c.field, operator: "eq", want: c.want}.holds(got)
	}
	switch got := got.(type) {
	case nil:
		return c.operator == "eq" && c.want == any(false)
	case []any:
		return slices.ContainsFunc(got, c.holds)
	case map[string]any: // A search reads every field, and an embedded record is matched by its id.
		for name, v := range got {
			if (c.operator == "contains" || among(name, "id name value email") || slices.Contains(c.field, name)) && c.holds(v) {
				return true
			}
		}
		return false
	}
	wanted := alternatives(c.want)
	if c.operator == "between" {
		return len(wanted) >= 2 && compare(got, wanted[len(wanted)-2]) >= 0 && compare(got, wanted[len(wanted)-1]) <= 0
	}
	return slices.ContainsFunc(wanted, func(want any) bool { return c.compares(got, want) })
}

// alternatives reads a list, also one that is written inside a text: open,paid or ["open","paid"].
func alternatives(want any) []any {
	switch want := want.(type) {
	case []any:
		return want
	case string:
		all := []any{want}
		if strings.ContainsAny(want, ",[") && !strings.Contains(want, ", ") {
			for part := range strings.SplitSeq(strings.Trim(want, "[]"), ",") {
				all = append(all, strings.Trim(part, `"`))
			}
		}
		return all
	}
	return []any{want}
}

func (c condition) compares(got, want any) bool {
	g, w := value.Text(got), value.Text(want)
	switch c.operator {
	case "eq":
		return g == w || !naming.IsIDField(c.field[len(c.field)-1]) && strings.EqualFold(g, w)
	case "contains":
		return strings.Contains(strings.ToLower(g), strings.ToLower(strings.Trim(w, "%*")))
	case "prefix":
		return strings.HasPrefix(strings.ToLower(g), strings.ToLower(w))
	}
	order := compare(got, want)
	return order == 0 && strings.HasSuffix(c.operator, "e") || order > 0 && c.operator[0] == 'g' || order < 0 && c.operator[0] == 'l'
}

// compare orders two scalars as numbers, as moments, or else as texts. A date stands for its whole day.
func compare(a, b any) int {
	x, y := value.Text(a), value.Text(b)
	if m, ok := numberIn(x); ok {
		if n, ok := numberIn(y); ok {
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

func numberIn(text string) (*big.Rat, bool) {
	if text == "" || strings.Trim(text[1:], "0123456789.") != "" {
		return nil, false
	}
	return value.Rat(json.Number(text))
}

func number(n int) json.Number { return json.Number(strconv.Itoa(n)) }

// clause matches `field:"text"`, `total>5` and `name eq 'text'`, with the word that joins it to the last.
var clause = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(\bor\s+)?(-?)([\w.]+(?:\[[^]]*\])?)(?:\s*(>=|<=|!=|<>|==|[:~=<>])\s*|\s+(eq|ne|gt|ge|lt|le|like)\s+)("[^"]*"|'[^']*'|[^\s()]+)`)
})

// search reads a text query. Clauses that name fields test those; other words must each stand somewhere.
func (x *exchange) search(param, text string) []condition {
	either := [][]condition{nil}
	rest := clause().ReplaceAllStringFunc(text, func(found string) string {
		parts := clause().FindStringSubmatch(found)
		field := x.fieldFor(keysOf(strings.NewReplacer(`"`, "", `'`, "").Replace(parts[3])), append(x.sampleFields(), x.store.schema().record.Names()...))
		if field == nil {
			x.api.warn(x.name + " searched for " + value.Short(found) + " as text: " + param + " names no such field")
			return found
		}
		c := condition{field: field, operator: operatorOf(strings.ToLower(parts[4] + parts[5])), want: strings.Trim(parts[6], `"'`)}
		if parts[2] != "" {
			c.operator = "ne"
		}
		if parts[1] != "" {
			either = append(either, nil)
		}
		either[len(either)-1] = append(either[len(either)-1], c)
		return ""
	})
	conditions := []condition{{operator: "any", either: either}}
	for word := range strings.FieldsSeq(rest) {
		if word = strings.Trim(word, `"'()`); !strings.EqualFold(word, "and") {
			conditions = append(conditions, condition{operator: "contains", want: []any{word}})
		}
	}
	return conditions
}

// passes reports whether r meets c.
func (x *exchange) passes(r *record, c condition) bool {
	if c.operator != "any" {
		return c.holds(x.valueAt(r, c.field))
	}
	return slices.ContainsFunc(c.either, func(all []condition) bool {
		return !slices.ContainsFunc(all, func(c condition) bool { return !x.passes(r, c) })
	})
}
