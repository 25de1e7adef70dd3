package value

import (
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Loc is one place in a value: the keys (string) and indexes (int) that lead to it.
type Loc []any

// String returns the dotted form, as in "decisions[0].basis". The root is "$".
func (l Loc) String() string {
	if len(l) == 0 {
		return "$"
	}
	var text strings.Builder
	for i, step := range l {
		switch step := step.(type) {
		case int:
			text.WriteString("[" + strconv.Itoa(step) + "]")
		case string:
			if i > 0 {
				text.WriteByte('.')
			}
			text.WriteString(step)
		}
	}
	return text.String()
}

// Field returns the last key, so the items of a list have their list's field.
func (l Loc) Field() string {
	for _, step := range slices.Backward(l) {
		if key, ok := step.(string); ok {
			return key
		}
	}
	return ""
}

// Within reports whether l is prefix or lies below it.
func (l Loc) Within(prefix Loc) bool {
	return len(l) >= len(prefix) && slices.Equal(l[:len(prefix)], prefix)
}

// Walk visits v and all that it holds, parents first and keys in order. It goes below a place only
// if visit returns true. at is reused: clone it to keep it.
func Walk(v any, visit func(at Loc, v any) (descend bool)) {
	var at Loc
	if !IsLeaf(v) {
		at = make(Loc, 0, 8)
	}
	walk(at, v, visit)
}

func walk(at Loc, v any, visit func(Loc, any) bool) {
	if !visit(at, v) {
		return
	}
	switch v := v.(type) {
	case []any:
		for i, item := range v {
			walk(append(at, i), item, visit)
		}
	case map[string]any:
		var few [16]string
		for _, key := range sortedKeys(v, few[:0]) {
			walk(append(at, key), v[key], visit)
		}
	}
}

// Leaves yields each leaf of v after its [Loc.Field], in any order. It is twice as fast as [Walk].
func Leaves(v any) iter.Seq2[string, any] {
	return func(yield func(string, any) bool) { yieldLeaves("", v, yield) }
}

func yieldLeaves(field string, v any, yield func(string, any) bool) (more bool) {
	switch v := v.(type) {
	case []any:
		return !slices.ContainsFunc(v, func(item any) bool { return !yieldLeaves(field, item, yield) })
	case map[string]any:
		for key, item := range v {
			if !yieldLeaves(key, item, yield) {
				return false
			}
		}
		return true
	}
	return yield(field, v)
}

type drop struct{}

// Drop is the result of an edit that deletes a field or an item.
var Drop any = drop{}

// Map returns a copy of v, visited in the order of [Walk]. Where edit returns true, its result
// stands for that whole subtree. Dropping the root gives nil.
func Map(v any, edit func(at Loc, v any) (any, bool)) any {
	if out := mapped(make(Loc, 0, 8), v, edit); !dropped(out) {
		return out
	}
	return nil
}

func dropped(v any) bool {
	_, ok := v.(drop)
	return ok
}

func mapped(at Loc, v any, edit func(Loc, any) (any, bool)) any {
	if out, done := edit(at, v); done {
		return out
	}
	switch v := v.(type) {
	case []any:
		list := make([]any, 0, len(v))
		for i, item := range v {
			if out := mapped(append(at, i), item, edit); !dropped(out) {
				list = append(list, out)
			}
		}
		return list
	case map[string]any:
		object := make(map[string]any, len(v))
		var few [16]string
		for _, key := range sortedKeys(v, few[:0]) {
			if out := mapped(append(at, key), v[key], edit); !dropped(out) {
				object[key] = out
			}
		}
		return object
	}
	return v
}

// Set returns v with the place at set to a value, or deleted by [Drop]. It creates missing objects
// on the way, appends for an index past the end, and copies only what it passes through.
func Set(v any, at Loc, to any) any {
	if len(at) == 0 {
		if dropped(to) {
			return nil
		}
		return to
	}
	deleting := len(at) == 1 && dropped(to)
	if index, ok := at[0].(int); ok {
		list, _ := v.([]any)
		list = slices.Clone(list)
		switch {
		case index >= len(list) && dropped(to):
			return v
		case index >= len(list):
			return append(list, Set(nil, at[1:], to))
		case deleting:
			return slices.Delete(list, index, index+1)
		}
		list[index] = Set(list[index], at[1:], to)
		return list
	}
	key := at[0].(string)
	old, _ := v.(map[string]any)
	if _, present := old[key]; !present && dropped(to) {
		return v
	}
	object := make(map[string]any, len(old)+1)
	maps.Copy(object, old)
	if deleting {
		delete(object, key)
	} else {
		object[key] = Set(old[key], at[1:], to)
	}
	return object
}
