package rules

import (
	"maps"
	"path"
	"slices"
	"strings"

	"example.com/baton/harness/internal/project"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// kinds holds the kinds of id that matter in a case: those that are required, and those that the mocks hold.
type kinds struct {
	shapes   map[string]shape
	prefixes []string
	nouns    map[string]bool
	fields   []string // the required ids' own names
}

func (s *story) known() *kinds {
	if s.kinds != nil {
		return s.kinds
	}
	k := &kinds{shapes: map[string]shape{}, nouns: map[string]bool{}}
	maps.Copy(k.shapes, s.World.Records.shapes)
	maps.Copy(k.nouns, s.World.Records.nouns)
	for _, id := range s.Contract.IDs {
		k.fields, k.nouns[noun(fieldOf(id.Path))] = append(k.fields, id.Path.Last()), true
		for _, text := range s.valuesOf(id) {
			learnShape(k.shapes, text)
		}
	}
	seen := map[string]bool{"": true}
	for _, c := range slices.Concat(s.staged, s.calls) {
		if !seen[c.Collection] {
			seen[c.Collection], k.nouns[noun(path.Base(c.Collection))] = true, true
		}
		learnShape(k.shapes, c.Created)
	}
	delete(k.nouns, "")
	k.prefixes, s.kinds = project.Names(k.shapes), k
	return k
}

// valuesOf returns the values of a required id, also if the case took them away.
func (s *story) valuesOf(id project.ID) (ids []string) {
	if s.Removed != nil && s.Removed.Path == id.Path.String() {
		return s.Removed.Values
	}
	scalars(items(id.Path, s.handoff), func(at value.Loc, text string, _ bool) {
		if at.Field() == "" || naming.IsIDField(at.Field()) {
			ids = append(ids, text)
		}
	})
	return ids
}

func isIDField(p *project.Project, field string) bool {
	if naming.IsIDField(field) {
		return true
	}
	for _, api := range p.APIs {
		if slices.Contains(api.IDs, field) {
			return true
		}
	}
	return false
}

func (s *story) isIDField(field string) bool {
	return field != "" && (isIDField(s.World.Project, field) || slices.Contains(s.known().fields, field))
}

// mention is one id within a value.
type mention struct {
	id     string
	loc    value.Loc // valid only during a visit
	inText bool      // it was recognised by its shape, not by its field
}

// padding holds the words of a field's name that do not change its kind.
var padding = []string{"new", "created", "updated", "existing", "original", "selected", "data", "result"}

// noun returns the kind that the id's field is named for. For a field named id, it is the parent's.
func (m mention) noun() string {
	for _, step := range slices.Backward(m.loc) {
		key, _ := step.(string)
		words := slices.DeleteFunc(bare(naming.Words(key)), func(word string) bool { return slices.Contains(padding, word) })
		if len(words) > 0 && !m.inText {
			return strings.Join(stems(words), " ")
		}
	}
	return ""
}

// eachID visits the ids in v: the values of id fields, and tokens with a known prefix and shape.
func (s *story) eachID(v any, visit func(mention)) {
	k := s.known()
	scalars(v, func(at value.Loc, text string, isNumber bool) {
		if n := len(at); n > 1 && slices.Contains([]any{"eq", "$eq", "equals", "value"}, at[n-1]) && s.isIDField(at[:n-1].Field()) {
			at = at[:n-1]
		}
		if s.isIDField(at.Field()) {
			visit(mention{text, at, false})
			return
		}
		if strings.HasPrefix(text, "{") {
			if inner, err := value.ParseJSON([]byte(text)); err == nil {
				s.eachID(inner, func(m mention) { visit(mention{m.id, slices.Concat(at, m.loc), m.inText}) })
				return
			}
		}
		for i := 0; i < len(k.prefixes) && !isNumber; i++ {
			k.shapes[k.prefixes[i]].find(text, k.prefixes[i], func(id string) { visit(mention{id, at, true}) })
		}
	})
}

// matters reports whether an id is of a kind that is required or that the mocks hold.
func (k *kinds) matters(m mention) bool {
	_, prefixed := k.shapes[prefixOf(m.id)]
	return prefixed || k.nouns[m.noun()]
}

// recordsOf returns the ids of the existing records that a call is about.
func (s *story) recordsOf(c call) (ids []string) {
	scalars(c.Path, func(_ value.Loc, text string, _ bool) { ids = append(ids, text) })
	s.eachID([]any{c.Query, c.Body}, func(m mention) {
		if !m.inText && m.id != c.Created && !isRequestKey(m.loc) && !s.isRequestID(m) {
			ids = append(ids, m.id)
		}
	})
	return ids
}

func (s *story) sameRecords(a, b call) bool {
	return a.Op == b.Op && slices.Equal(s.recordsOf(a), s.recordsOf(b))
}
