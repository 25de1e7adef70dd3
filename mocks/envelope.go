package mocks

import (
	"net/http"
	"slices"
	"strings"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
	"example.com/baton/mocks/internal/shape"
)

// A slot is the place of records inside a body, such as data[*].
type slot struct {
	keys  []string     // each is a field's name, or eachItem
	shape *shape.Shape // of one record
	found bool         // false when the slot is only the whole body, for want of a better one
}

// eachItem is the key that stands for the items of a list.
const eachItem = ""

// maxEnvelopeDepth is how many envelopes may lie around a record.
const maxEnvelopeDepth = 3

// under returns the slot as seen from the object or the list that holds it.
func (s slot) under(key string) slot {
	return slot{keys: append([]string{key}, s.keys...), shape: s.shape, found: true}
}

// String returns the dotted form, as in "data[*]".
func (s slot) String() string {
	var text strings.Builder
	for _, key := range s.keys {
		if key == eachItem {
			text.WriteString("[*]")
		} else {
			text.WriteString("." + key)
		}
	}
	return strings.TrimPrefix(text.String(), ".")
}

// A slotFinder finds the place of one collection's records in the shapes of bodies.
type slotFinder struct{ c *collection }

// payloadFields lists the fields of s that may hold records: those named after the collection, then the usual names.
func (f slotFinder) payloadFields(s *shape.Shape) (names []string) {
	last := naming.LastWord(f.c.word)
	own := []string{f.c.noun, f.c.word, naming.SquashSingular(last), last}
	for _, want := range slices.Concat(own, naming.EnvelopeFields.Payload) {
		if name := naming.Pick(s.Names(), want); name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// record finds one record in a response: at the top, in an envelope, or alone in a list.
func (f slotFinder) record(s *shape.Shape) slot { return f.recordAt(s, 0) }

func (f slotFinder) recordAt(s *shape.Shape, depth int) slot {
	switch {
	case depth > maxEnvelopeDepth:
		return slot{shape: s}
	case isList(s):
		return f.recordAt(s.Items(), depth+1).under(eachItem)
	case hasID(f.c, s):
		return slot{shape: s, found: true}
	}
	for _, name := range f.payloadFields(s) {
		inner := f.recordAt(s.Field(name), depth+1)
		if len(inner.shape.Names()) > 0 && (hasID(f.c, inner.shape) || !s.Field(name).Is("array")) {
			return inner.under(name)
		}
	}
	// An envelope of another name holds little else, while a record that merely embeds another holds more.
	if depth == 0 && f.c.param != "" && len(scalarFields(s)) <= 2 {
		for _, name := range s.Names() {
			if field := s.Field(name); hasID(f.c, field) && !field.Is("string") {
				return slot{shape: field}.under(name)
			}
		}
	}
	return slot{shape: s}
}

// ownList finds the list of records in the response to a GET of the collection's own path.
func (f slotFinder) ownList() slot {
	return f.list(f.c.api.contents.success(f.c.ops[http.MethodGet]).shape)
}

// list finds the list of records in a response. It is not found in a response that is one record.
func (f slotFinder) list(s *shape.Shape) slot {
	if f.c.hint.Envelope == "" {
		return f.listAt(s, 0)
	}
	keys := strings.Split(f.c.hint.Envelope, ".")
	for _, key := range keys {
		s = s.Field(key)
	}
	list := f.listAt(s.As("array"), 0)
	list.keys = append(keys, list.keys...)
	return list
}

func (f slotFinder) listAt(s *shape.Shape, depth int) slot {
	if s.Is("array") {
		return f.item(s.Items()).under(eachItem)
	}
	isOneRecord := hasID(f.c, s) && naming.Pick(s.Names(), f.c.word) == ""
	if depth >= maxEnvelopeDepth || isOneRecord {
		return slot{}
	}
	for _, name := range f.payloadFields(s) {
		if list := f.listAt(s.Field(name), depth+1); list.found {
			return list.under(name)
		}
	}
	for _, name := range s.Names() {
		field := s.Field(name)
		if f.c.isPlural() && len(field.Items().Names()) > 0 && !naming.EnvelopeFields.Aside.HasName(name) {
			return f.listAt(field, depth+1).under(name)
		}
	}
	return slot{}
}

// item finds the record in one item of a list, which may wrap it, as {"node": {…}} does.
func (f slotFinder) item(s *shape.Shape) slot {
	name := naming.Pick(s.Names(), f.c.noun, "node")
	if name != "" && !hasID(f.c, s) && len(s.Field(name).Names()) > 0 {
		return slot{shape: s.Field(name)}.under(name)
	}
	return slot{shape: s}
}

// input finds the record, or the list of them, in a request. A field that the record has too is no envelope.
func (f slotFinder) input(s, record *shape.Shape) slot {
	if isList(s) {
		return slot{shape: s.Items()}.under(eachItem)
	}
	for _, name := range f.payloadFields(s) {
		isEnvelope := naming.Pick([]string{name}, f.c.noun, f.c.word, "data") != "" || len(s.Names()) == 1
		if !isEnvelope || record.Field(name) != nil {
			continue
		}
		field := s.Field(name)
		if inner := f.input(field.As("array"), nil); len(inner.shape.Names()) > 0 {
			return inner.under(name)
		}
		if len(field.Names()) > 0 {
			return slot{shape: field}.under(name)
		}
	}
	return slot{shape: s}
}

func isList(s *shape.Shape) bool { return s.Is("array") && !s.Is("object") }

// visitFields visits the response's shape and then, level by level, the fields and the items within its envelopes.
func (p *plan) visitFields(visit func(keys []string, s *shape.Shape)) {
	for queue := []slot{{shape: p.success.shape}}; len(queue) > 0; queue = queue[1:] {
		keys, s := slices.Clip(queue[0].keys), queue[0].shape
		switch {
		case s == nil:
		case isList(s) && len(keys) < maxEnvelopeDepth:
			queue = append(queue, slot{keys: append(keys, eachItem), shape: s.Items()})
		default:
			visit(keys, s)
			for _, name := range s.Names() {
				// Only an envelope is looked into. The fields of any other object describe that object.
				isEnvelope := len(keys) == 0 || len(s.Names()) == 1 && !p.plain || isEnvelopeKey(keys[len(keys)-1])
				if isEnvelope && len(keys) < maxEnvelopeDepth {
					queue = append(queue, slot{keys: append(keys, name), shape: s.Field(name)})
				}
			}
		}
	}
}

func isEnvelopeKey(key string) bool {
	return key == eachItem || naming.Pick([]string{key}, naming.EnvelopeFields.Payload...) != ""
}

// lastField returns the last of a slot's keys that names a field, or "".
func lastField(keys []string) string {
	for _, key := range slices.Backward(keys) {
		if key != eachItem {
			return key
		}
	}
	return ""
}

// objectsAt returns the objects that stand under a slot's keys in a body.
func objectsAt(body any, keys ...string) (objects []map[string]any) {
	object, isObject := body.(map[string]any)
	switch {
	case len(keys) == 0 && isObject:
		return []map[string]any{object}
	case len(keys) == 0:
		return nil
	case isObject:
		return objectsAt(object[keys[0]], keys[1:]...)
	}
	for _, item := range value.AsList(body) {
		objects = append(objects, objectsAt(item, keys[1:]...)...)
	}
	return objects
}

// wrap puts finished records under a slot's keys in a response, whose shape is outer. The envelope is left
// for a filler to complete. What lies within a list is completed here, so that no record can be dropped.
func wrap(f shape.Filler, outer *shape.Shape, keys []string, records []any) any {
	switch {
	case len(keys) == 0:
		return shape.Done{Value: records[0]}
	case keys[0] != eachItem:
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
