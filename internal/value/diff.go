package value

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
)

// Equal reports whether two values are the same. Numbers are compared by their exact value.
func Equal(a, b any) bool {
	switch a := a.(type) {
	case map[string]any:
		b, ok := b.(map[string]any)
		return ok && maps.EqualFunc(a, b, Equal)
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, Equal)
	case json.Number:
		b, ok := b.(json.Number)
		return ok && (a == b || plain(a) == plain(b))
	}
	return a == b
}

// Subset reports whether got holds want: objects may have more keys, and lists match item by item.
func Subset(want, got any) bool {
	switch want := want.(type) {
	case map[string]any:
		object, ok := got.(map[string]any)
		for key, item := range want {
			if other, present := object[key]; !present || !Subset(item, other) {
				return false
			}
		}
		return ok
	case []any:
		list, ok := got.([]any)
		return ok && slices.EqualFunc(want, list, Subset)
	}
	return Equal(want, got)
}

// Describe returns a difference on one line.
func Describe(d Difference) string {
	switch d.Change {
	case "added":
		return fmt.Sprintf("%s: added %s", d.Path, Short(d.Got))
	case "removed":
		return fmt.Sprintf("%s: removed, was %s", d.Path, Short(d.Want))
	}
	return fmt.Sprintf("%s: was %s, now %s", d.Path, Short(d.Want), Short(d.Got))
}

// Diff lists every field in which got differs from want. It is empty exactly when they are [Equal].
func Diff(want, got any) []Difference {
	var d differ
	d.values(make(Loc, 0, 8), want, got)
	return d
}

type differ []Difference

func (d *differ) add(at Loc, change string, want, got any) {
	*d = append(*d, Difference{Path: at.String(), Change: change, Want: want, Got: got})
}

func (d *differ) values(at Loc, want, got any) {
	switch kind := TypeOf(want); {
	case kind == "object" && TypeOf(got) == kind:
		d.objects(at, want.(map[string]any), got.(map[string]any))
	case kind == "array" && TypeOf(got) == kind:
		d.lists(at, want.([]any), got.([]any))
	case !Equal(want, got):
		d.add(at, "changed", want, got)
	}
}

func (d *differ) objects(at Loc, want, got map[string]any) {
	for _, key := range slices.Compact(sortedKeys(got, sortedKeys(want, nil))) {
		before, was := want[key]
		switch after, is := got[key]; {
		case !is:
			d.add(append(at, key), "removed", before, nil)
		case !was:
			d.add(append(at, key), "added", nil, after)
		default:
			d.values(append(at, key), before, after)
		}
	}
}

// lists first sets aside a common end, so that one inserted item is one difference.
func (d *differ) lists(at Loc, want, got []any) {
	for len(want) != len(got) && min(len(want), len(got)) > 0 && Equal(want[len(want)-1], got[len(got)-1]) {
		want, got = want[:len(want)-1], got[:len(got)-1]
	}
	for i := range max(len(want), len(got)) {
		switch {
		case i >= len(got):
			d.add(append(at, i), "removed", want[i], nil)
		case i >= len(want):
			d.add(append(at, i), "added", nil, got[i])
		default:
			d.values(append(at, i), want[i], got[i])
		}
	}
}
