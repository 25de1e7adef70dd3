package value

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/theory/jsonpath"
	"github.com/theory/jsonpath/spec"
)

// Path selects places in a value. It is dotted, with [*] and [N], or RFC 9535 JSONPath if it starts
// with $. The zero Path selects nothing.
type Path struct {
	Pos   Pos // where a file gave it
	text  string
	query *jsonpath.Path
	keys  *Loc // the place that a dotted path of keys alone names, or nil
}

// Match is one place that a path selects.
type Match struct {
	At    Loc
	Value any
}

// parsedPaths lets many scenarios share the few paths that their files spell.
var parsedPaths sync.Map

// ParsePath parses a path.
func ParsePath(text string) (Path, error) {
	if strings.HasPrefix(text, "$") {
		query, err := jsonpath.Parse(text)
		if err != nil {
			return Path{}, fmt.Errorf("the path %q is invalid: %w", text, err)
		}
		return Path{text: text, query: query}, nil
	}
	var segments []*spec.Segment
	var keys Loc
	for part := range strings.SplitSeq(text, ".") {
		selectors, ok := parseStep(part, segments == nil)
		if !ok {
			const fix = "write it like items[*].id, or as JSONPath with a leading $"
			return Path{}, fmt.Errorf("the path %q is invalid: %s", text, fix)
		}
		for _, selector := range selectors {
			segments = append(segments, spec.Child(selector))
			if key, isKey := selector.(spec.Name); isKey {
				keys = append(keys, string(key))
			}
		}
	}
	p := Path{text: text, query: jsonpath.New(spec.Query(true, segments...))}
	if len(keys) == len(segments) {
		p.keys = &keys
	}
	return p, nil
}

// parseStep parses what stands between two dots: a key, then any number of indexes.
func parseStep(part string, first bool) (selectors []spec.Selector, ok bool) {
	pieces := strings.Split(part, "[")
	switch key := pieces[0]; {
	case key == "*":
		selectors = append(selectors, spec.Wildcard())
	case key != "" && !strings.Contains(key, "]"):
		selectors = append(selectors, spec.Name(key))
	case key != "" || !first || len(pieces) == 1:
		return nil, false
	}
	for _, piece := range pieces[1:] {
		inner, closed := strings.CutSuffix(piece, "]")
		switch index, err := strconv.Atoi(inner); {
		case closed && inner == "*":
			selectors = append(selectors, spec.Wildcard())
		case closed && err == nil:
			selectors = append(selectors, spec.Index(index))
		default:
			return nil, false
		}
	}
	return selectors, true
}

// DecodeNode reads a path from a file, and keeps its position.
func (p *Path) DecodeNode(n *Node) (err error) {
	var text string
	if err = Decode(n, &text); err != nil {
		return err
	}
	if known, ok := parsedPaths.Load(text); ok {
		*p = known.(Path)
	} else {
		*p, err = ParsePath(text)
		if err != nil {
			return n.Pos.Errorf("%v", err)
		}
		parsedPaths.Store(text, *p)
	}
	p.Pos = n.Pos
	return nil
}

// String returns the path as it was written.
func (p Path) String() string { return p.text }

// IsZero reports whether no path was given.
func (p Path) IsZero() bool { return p.query == nil }

// Last returns the last key that the path names: "id" for "items[*].id", and "ids" for "ids[0]".
func (p Path) Last() string {
	if p.IsZero() {
		return ""
	}
	for _, segment := range slices.Backward(p.query.Query().Segments()) {
		if name, ok := segment.Selectors()[0].(spec.Name); ok {
			return string(name)
		}
	}
	return ""
}

// Singular reports whether the path can select at most one place.
func (p Path) Singular() bool { return !p.IsZero() && p.query.Query().Singular() != nil }

// Select returns every place that the path reaches, in a stable order. Null is a match; absent is not.
func (p Path) Select(v any) []Match {
	if p.IsZero() {
		return nil
	}
	if p.keys != nil {
		return selectKeys(*p.keys, v)
	}
	found := p.query.SelectLocated(v)
	found.Sort()
	matches := make([]Match, len(found))
	for i, node := range found {
		at := make(Loc, len(node.Path))
		for j, step := range node.Path {
			switch step := step.(type) {
			case spec.Name:
				at[j] = string(step)
			case spec.Index:
				at[j] = int(step)
			}
		}
		matches[i] = Match{at, node.Node}
	}
	return matches
}

// selectKeys is [Path.Select] for the usual path, on which the library would spend a tenth of a case's allocations.
func selectKeys(keys Loc, v any) []Match {
	for _, key := range keys {
		object, _ := v.(map[string]any)
		item, isPresent := object[key.(string)]
		if !isPresent {
			return nil
		}
		v = item
	}
	return []Match{{slices.Clone(keys), v}}
}

// First returns the value of the first match.
func (p Path) First(v any) (any, bool) {
	if matches := p.Select(v); len(matches) > 0 {
		return matches[0].Value, true
	}
	return nil, false
}

// Get returns what the path holds: the one value for a [Path.Singular] path, else the list of its
// matches. It reports false if nothing matches.
func (p Path) Get(v any) (any, bool) {
	if p.Singular() {
		return p.First(v)
	}
	var all []any
	for _, match := range p.Select(v) {
		all = append(all, match.Value)
	}
	return all, all != nil
}
