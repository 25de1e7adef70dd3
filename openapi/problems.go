package openapi

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/baton/internal/value"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
)

const (
	maxProblems = 20   // reported for one value
	maxDigits   = 1000 // of a number, and as its exponent, because exact arithmetic on more takes too long
)

// A subject names the value being checked, in sentences.
type subject struct {
	whole string // "the body", "query parameter limit"; by default "the value"
	named bool   // its parts are named after it, as in "query parameter amount.gte"
}

func (s subject) name(at value.Loc) string {
	switch {
	case len(at) == 0:
		return cmp.Or(s.whole, "the value")
	case s.named:
		return append(value.Loc{s.whole}, at...).String()
	}
	return at.String()
}

// A problem is one way in which a value breaks its schema.
type problem struct {
	at    []string
	text  string   // what follows the value's name
	types []string // when the value is of the wrong type: the right ones
	among []any    // when it is none of a set of values: that set
}

// check returns what is wrong with v, in sorted sentences that each start with the place.
func check(schema *jsonschema.Schema, v any, about subject) []string {
	if hasHugeNumber(v) {
		return []string{fmt.Sprintf("%s holds a number of more than %d digits", about.name(nil), maxDigits)}
	}
	failure, failed := errors.AsType[*jsonschema.ValidationError](schema.Validate(v))
	if !failed {
		return nil
	}
	return explain(failure, v, about)
}

func explain(failure *jsonschema.ValidationError, v any, about subject) []string {
	var sentences []string
	for _, p := range problems(failure) {
		at, got := descend(v, p.at)
		sentences = append(sentences, about.name(at)+" "+p.predicate(got))
	}
	slices.Sort(sentences)
	sentences = slices.Compact(sentences)
	if len(sentences) > maxProblems {
		more := fmt.Sprintf("%s has %d more problems", about.name(nil), len(sentences)-maxProblems)
		return append(sentences[:maxProblems], more)
	}
	return sentences
}

func hasHugeNumber(v any) bool {
	switch v := v.(type) {
	case json.Number:
		i := strings.IndexAny(string(v), "eE")
		if i < 0 || len(v) > maxDigits {
			return len(v) > maxDigits
		}
		exponent, err := strconv.Atoi(string(v[i+1:]))
		return err != nil || exponent > maxDigits || exponent < -maxDigits
	case []any:
		return slices.ContainsFunc(v, hasHugeNumber)
	case map[string]any:
		for _, item := range v {
			if hasHugeNumber(item) {
				return true
			}
		}
	}
	return false
}

// descend returns the place that tokens name in v, and what is there.
func descend(v any, tokens []string) (at value.Loc, found any) {
	for _, token := range tokens {
		if i, err := strconv.Atoi(token); err == nil && value.AsList(v) != nil {
			at = append(at, i)
		} else {
			at = append(at, token)
		}
		v = child(v, token)
	}
	return at, v
}

// problems flattens the validator's tree of errors.
func problems(err *jsonschema.ValidationError) []problem {
	switch k := err.ErrorKind.(type) {
	case *kind.Schema, *kind.Group, *kind.AllOf, *kind.Reference:
		var all []problem
		for _, cause := range err.Causes {
			all = append(all, problems(cause)...)
		}
		return all
	case *kind.AnyOf:
		return nearestBranch(err)
	case *kind.OneOf:
		if k.Subschemas == nil {
			return nearestBranch(err)
		}
	}
	return describe(err.ErrorKind, err.InstanceLocation)
}

// nearestBranch explains a value that fits no branch by the branch that it comes closest to.
func nearestBranch(err *jsonschema.ValidationError) []problem {
	depth := len(err.InstanceLocation)
	var branches [][]problem
	for _, cause := range err.Causes {
		branches = append(branches, problems(cause))
	}
	slices.SortStableFunc(branches, func(a, b []problem) int { return distance(a, depth) - distance(b, depth) })
	nearest, rivals := branches[0], 0
	for _, other := range branches[1:] {
		if distance(other, depth) == distance(nearest, depth) && !widen(nearest, other) {
			rivals++
		}
	}
	for i := range nearest {
		if rivals > 0 && nearest[i].text != "" && !strings.HasSuffix(nearest[i].text, orAnotherForm) {
			nearest[i].text += orAnotherForm
		}
	}
	return nearest
}

const orAnotherForm = ", unless another of the allowed forms is used"

// distance ranks a branch: one of another type is furthest, then one whose tag differs.
func distance(found []problem, depth int) int {
	total := 0
	for _, p := range found {
		switch {
		case p.types != nil && len(p.at) == depth:
			return 1 << 30
		case p.among != nil && len(p.at) <= depth+1:
			total += 1 << 15
		default:
			total++
		}
	}
	return total
}

// widen adds the types or values that other allows to those that nearest allows in the same place.
func widen(nearest, other []problem) (widened bool) {
	if len(nearest) > maxProblems {
		return false
	}
	for i := range nearest {
		for _, q := range other {
			if p := &nearest[i]; p.text == "" && q.text == "" && slices.Equal(p.at, q.at) {
				p.types = slices.Concat(p.types, q.types)
				p.among = slices.Concat(p.among, q.among)
				widened = true
			}
		}
	}
	return widened
}
