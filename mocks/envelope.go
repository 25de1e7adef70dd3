package mocks

import (
	"slices"
	"strings"

	"example.com/baton/mocks/internal/shape"
)

// slot is the place of records inside a body. Each key names a field, and the key "" stands for a list.
type slot struct {
	keys  []string
	shape *shape.Shape // of one record
	found bool         // false when the slot is only the whole body, for want of a better one
}

// Names that APIs give to the field that holds their answer, and to lists that are not the answer.
const (
	envelopeNames = "data items results result records record item value values list content entries elements objects rows resources resource hits response payload embedded"
	asideNames    = "errors warnings links included messages facets"
)

func (s slot) under(key string) slot {
	return slot{keys: append([]string{key}, s.keys...), shape: s.shape, found: true}
}

// holders lists the fields of s that may hold records: those named after c, then the usual names.
func (c *collection) holders(s *shape.Shape) (names []string) {
	for _, want := range append([]string{c.noun, c.word, nounOf(lastWord(c.word)), lastWord(c.word)}, strings.Fields(envelopeNames)...) {
		if name := spelt(s.Names(), want); name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func (c *collection) hasID(s *shape.Shape) bool { return spelt(scalarFields(s), c.idNames()...) != "" }

// recordSlot finds one record in a response: at the top, in an envelope, or alone in a list.
func (c *collection) recordSlot(s *shape.Shape) slot { return c.findRecord(s, 0) }

func (c *collection) findRecord(s *shape.Shape, depth int) slot {
	switch {
	case depth > 3:
		return slot{shape: s}
	case s.Is("array") && !s.Is("object"):
		return c.findRecord(s.Items(), depth+1).under("")
	case c.hasID(s):
		return slot{shape: s, found: true}
	}
	for _, name := range c.holders(s) {
		if inner := c.findRecord(s.Field(name), depth+1); len(inner.shape.Names()) > 0 && (c.hasID(inner.shape) || !s.Field(name).Is("array")) {
			return inner.under(name)
		}
	}
	// An envelope of another name holds little else; a record that merely embeds another holds more.
	for _, name := range s.Names() {
		if field := s.Field(name); c.hasID(field) && !field.Is("string") && depth == 0 && c.param != "" && len(scalarFields(s)) <= 2 {
			return slot{shape: field}.under(name)
		}
	}
	return slot{shape: s}
}

// listSlot finds the list of records in a response. It is not found in a response that is one record.
func (c *collection) listSlot(s *shape.Shape) slot {
	if c.hint.Envelope == "" {
		return c.findList(s, 0)
	}
	keys := strings.Split(c.hint.Envelope, ".")
	for _, key := range keys {
		s = s.Field(key)
	}
	list := c.findList(s.As("array"), 0)
	list.keys = append(keys, list.keys...)
	return list
}

func (c *collection) findList(s *shape.Shape, depth int) slot {
	if s.Is("array") {
		item := s.Items()
		if name := spelt(item.Names(), c.noun, "node"); name != "" && !c.hasID(item) && len(item.Field(name).Names()) > 0 {
			return slot{shape: item.Field(name)}.under(name).under("")
		}
		return slot{shape: item}.under("")
	}
	if depth > 2 || c.hasID(s) && spelt(s.Names(), c.word) == "" {
		return slot{}
	}
	for _, name := range c.holders(s) {
		if list := c.findList(s.Field(name), depth+1); list.found {
			return list.under(name)
		}
	}
	for _, name := range s.Names() {
		if field := s.Field(name); c.many() && len(field.Items().Names()) > 0 && !among(squash(name), asideNames) {
			return c.findList(field, depth+1).under(name)
		}
	}
	return slot{}
}

// bodySlot finds the record, or the list of them, in a request. A field of the record is no envelope.
func (c *collection) bodySlot(s, record *shape.Shape) slot {
	if s.Is("array") && !s.Is("object") {
		return slot{shape: s.Items()}.under("")
	}
	for _, name := range c.holders(s) {
		own := among(squash(name), c.noun+" "+squash(c.word)+" data") || len(s.Names()) == 1
		if inner := c.bodySlot(s.Field(name).As("array"), nil); own && record.Field(name) == nil && len(inner.shape.Names()) > 0 {
			return inner.under(name)
		}
		if field := s.Field(name); own && record.Field(name) == nil && len(field.Names()) > 0 {
			return slot{shape: field}.under(name)
		}
	}
	return slot{shape: s}
}

// unwrap returns the objects that stand in the slot of a request's body.
func (s slot) unwrap(body any) (objects []map[string]any) {
	object, isObject := body.(map[string]any)
	if len(s.keys) == 0 {
		if isObject {
			objects = append(objects, object)
		}
		return objects
	}
	rest := slot{keys: s.keys[1:]}
	if isObject {
		return rest.unwrap(object[s.keys[0]])
	}
	list, _ := body.([]any)
	for _, item := range list {
		objects = append(objects, rest.unwrap(item)...)
	}
	return objects
}

// wrap puts finished records into the slot of a response, whose shape is outer. The envelope is left
// for a filler to complete; what lies within a list is completed here, so that no record can be dropped.
func wrap(f shape.Filler, outer *shape.Shape, keys []string, records []any) any {
	switch {
	case len(keys) == 0:
		return shape.Done{Value: records[0]}
	case keys[0] != "":
		return map[string]any{keys[0]: wrap(f, outer.Field(keys[0]), keys[1:], records)}
	case len(keys) == 1:
		return shape.Done{Value: records}
	}
	list := make([]any, len(records))
	for i := range records {
		list[i], _ = f.Fit(outer.Items(), "", wrap(f, outer.Items(), keys[1:], records[i:i+1]))
	}
	return shape.Done{Value: list}
}
