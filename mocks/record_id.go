package mocks

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"example.com/baton/internal/naming"
	"example.com/baton/mocks/internal/shape"
)

// idNames lists the names that the id field of a record of c may have, likeliest first.
func idNames(c *collection) []string {
	if c.parent != nil && c.parent.noun == c.noun {
		// In /comments/{id}/comments, a comment_id is the parent's.
		return []string{c.hint.ID, "id"}
	}
	last := naming.LastWord(c.param)
	return []string{
		c.hint.ID, "id", c.param, c.noun + "id", last, c.noun + last, naming.FirstWord(c.param) + last,
		naming.SquashSingular(naming.LastWord(c.word)) + "id",
	}
}

// hasID reports whether s declares a field that could hold the id of a record of c.
func hasID(c *collection, s *shape.Shape) bool {
	return naming.Pick(scalarFields(s), idNames(c)...) != ""
}

// findIDKeys finds the id of a record of c in a response, which may have another name for it than the record has, or
// hold it one level down, as in sys.id.
func findIDKeys(c *collection, s *shape.Shape) []string {
	own, names := c.schema(), scalarFields(s)
	if name := naming.Pick(names, own.id, "id", c.noun+"id"); name != "" {
		return []string{name}
	}
	// A field that the record has too holds something else, whatever its name.
	names = slices.DeleteFunc(names, func(name string) bool { return own.record.Field(name) != nil })
	if name := naming.Pick(names, slices.Concat(idNames(c), naming.RecordFields.NewID)...); name != "" {
		return []string{name}
	}
	for _, outer := range naming.RecordFields.Metadata {
		if name := naming.Pick(scalarFields(s.Field(outer)), "id", "uid", "uuid", "guid"); name != "" {
			return []string{outer, name}
		}
	}
	return nil
}

// inferKey returns the field, other than the id, by which a path names a record of c, or "". The client usually
// chooses its value, so the request that creates a record may be alone in declaring it.
func inferKey(c *collection, own *recordSchema, paramDescription string) string {
	sent := slotFinder{c}.input(c.api.contents.request(c.ops[http.MethodPost]), own.record).shape
	// An id that only the request declares, such as file_id, becomes the record's id, and is no second key.
	names := slices.Concat(scalarFields(own.record), slices.DeleteFunc(scalarFields(sent), naming.IsIDField))
	key := ""
	if param := naming.Squash(c.param); param != c.noun {
		key = naming.Pick(names, c.param, strings.TrimPrefix(param, c.noun))
		if last := naming.LastWord(c.param); key == "" && last != "id" && last != c.noun {
			key = naming.Pick(names, last)
		}
	}
	// A path that says no more than {id} or {label} takes a name only if its description says so, or if no id is
	// ever shown. Otherwise a record would be found by a name that the real API does not take.
	showsID := own.record.Field(own.id) != nil || createdIDShape(c) != nil
	for _, candidate := range naming.RecordFields.ChosenKey {
		if key == "" && (!showsID || slices.Contains(naming.Words(paramDescription), candidate)) {
			key = naming.Pick(names, candidate, c.noun+candidate)
		}
	}
	if key == own.id {
		return ""
	}
	return key
}

// createdIDShape returns the shape of the id in the response to a create, or nil.
func createdIDShape(c *collection) *shape.Shape {
	created := slotFinder{c}.record(c.api.contents.success(c.ops[http.MethodPost]).shape).shape
	if describesParent(c, created) {
		return nil
	}
	return created.Field(naming.Pick(scalarFields(created), idNames(c)...))
}

// chosenKeyIn returns the keys under which a request's record holds the value that the path will name it by, or nil.
// The request may spell that field otherwise than the record does, or hold it one level down, as in metadata.name.
func chosenKeyIn(c *collection, sent *shape.Shape) []string {
	own := c.schema()
	field := cmp.Or(own.key, own.id)
	if c.param == "" || sent.Field(field) != nil {
		return nil
	}
	wanted := []string{field, c.noun + field}
	if naming.Squash(c.param) != c.noun {
		// Under /files/{file}, a request's field named file is the upload.
		wanted = append(wanted, c.param)
	}
	name := naming.Pick(scalarFields(sent), wanted...)
	if name != "" && !sent.Field(name).ReadOnly && own.record.Field(name) == nil {
		return []string{name}
	}
	for _, outer := range append([]string{"attributes"}, naming.RecordFields.Metadata...) {
		name := naming.Pick(scalarFields(sent.Field(outer)), wanted...)
		if name != "" && !sent.Field(outer).Field(name).ReadOnly {
			return []string{outer, name}
		}
	}
	return nil
}

// findCreated returns a better place for a new record in a response whose usual places do not show its id. That is
// an object of any name that has the id or the key, a payload that declares no fields, or a field that holds only
// the id.
func findCreated(p *plan) (found slot) {
	c := p.target
	p.visitFields(func(keys []string, s *shape.Shape) {
		name := lastField(keys)
		ref := c.api.referenceOf(name)
		isOthers := ref.targets != nil && !slices.Contains(ref.targets, c)
		if found.found || isOthers || naming.EnvelopeFields.Aside.HasName(name) {
			return
		}
		isPayload := naming.Pick([]string{name}, naming.EnvelopeFields.Payload...) != ""
		isIDs := naming.Pick([]string{name}, "ids", c.noun+"ids") != ""
		isScalar := s.Is("string") || s.Is("integer")
		isRecord := hasID(c, s) || name != "" && (c.idKeysIn(s) != nil || s.Field(c.schema().key) != nil)
		isOpen := isPayload && s.Is("object") && len(s.Names()) == 0
		if p.plain {
			isRecord, isOpen = hasID(c, s) || isPayload && c.idKeysIn(s) != nil, false
		}
		if isRecord || isOpen || isScalar && len(s.Options()) == 0 && (isPayload || isIDs) {
			found = slot{keys: keys, shape: s, found: true}
		}
	})
	return found
}

// findReceipts returns where a response has room for the id and for the key of a new record, by the record's name for
// each, if the record's own place has none.
func findReceipts(p *plan) map[string][]string {
	c, record := p.target, p.output.shape
	own, wanted := c.schema(), map[string][]string{}
	if own.id != "" && c.idKeysIn(record) == nil {
		wanted[own.id] = append([]string{own.id, c.noun + own.id}, naming.RecordFields.NewID...)
	}
	if own.key != "" && record.Field(own.key) == nil {
		wanted[own.key] = []string{own.key, c.noun + own.key}
	}
	receipts := map[string][]string{}
	p.visitFields(func(keys []string, s *shape.Shape) {
		for field, names := range wanted {
			if len(keys) > 0 && s != record {
				names = []string{c.noun + field} // Any other name is about the object that holds it.
			}
			if name := naming.Pick(scalarFields(s), names...); name != "" && receipts[field] == nil {
				receipts[field] = append(keys, name)
			}
		}
	})
	return receipts
}
