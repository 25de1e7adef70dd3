package mocks

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"example.com/baton/internal/naming"
	"example.com/baton/mocks/internal/shape"
	"example.com/baton/openapi"
)

// A recordSchema is what a collection's operations say about one of its records.
type recordSchema struct {
	record *shape.Shape
	id     string       // the field that holds the id; empty if records have none
	key    string       // another field that the path's parameter names, such as a slug
	param  *shape.Shape // that parameter
}

func inferRecordSchema(c *collection) *recordSchema {
	s := &recordSchema{record: inferRecordShape(c)}
	names := scalarFields(s.record)
	s.id = cmp.Or(c.hint.ID, naming.Pick(names, idNames(c)...))
	if c.param == "" {
		return s
	}
	s.id = cmp.Or(s.id, naming.Pick(names, naming.RecordFields.OtherID...), "id")
	param := naming.Squash(c.param)
	if key := naming.Pick(names, c.param, strings.TrimPrefix(param, c.noun)); key != s.id && param != c.noun {
		s.key = key
	}
	s.param = idParamShape(c)
	return s
}

// idParamShape returns the shape of the path parameter that names one record of c, or nil.
func idParamShape(c *collection) *shape.Shape {
	methods := []string{http.MethodGet, http.MethodPut, http.MethodPatch, http.MethodPost, http.MethodDelete}
	for _, method := range methods {
		op := c.itemOps[method]
		if op == nil {
			continue
		}
		if p := op.Spec().Parameters.GetByInAndName("path", lastStep(op.Path).idParam()); p != nil {
			return c.api.contents.shapes.Of(p.Schema)
		}
	}
	return nil
}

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

// scalarFields returns the fields of s that can hold something other than an object or a list.
func scalarFields(s *shape.Shape) []string {
	return slices.DeleteFunc(slices.Clone(s.Names()), func(name string) bool {
		field := s.Field(name)
		return (field.Is("object") || field.Is("array")) && !field.Is("string")
	})
}

// statusField returns the field that enumerates a record's states, or "".
func statusField(record *shape.Shape) string {
	if name := naming.Pick(record.Names(), naming.RecordFields.Status...); len(record.Field(name).Options()) > 0 {
		return name
	}
	return ""
}

// inferRecordShape takes the fullest account of a record: that of reading one, else of listing, else of writing.
func inferRecordShape(c *collection) *shape.Shape {
	find, contents := slotFinder{c}, &c.api.contents
	if s := find.record(contents.success(c.itemOps[http.MethodGet]).shape).shape; len(s.Names()) > 0 {
		return s
	}
	if list := find.ownList(); list.found {
		return list.shape
	}
	for _, op := range []*openapi.Operation{
		c.ops[http.MethodGet], c.ops[http.MethodPost],
		c.itemOps[http.MethodPatch], c.itemOps[http.MethodPut], c.itemOps[http.MethodPost],
	} {
		if s := find.record(contents.success(op).shape).shape; len(s.Names()) > 0 && !describesParent(c, s) {
			return s
		}
	}
	for _, below := range c.below {
		op := cmp.Or(below.ops[http.MethodGet], below.ops[http.MethodPost])
		if list := find.list(contents.success(op).shape); below.isSearch() && list.found {
			return list.shape
		}
	}
	return find.input(contents.request(c.ops[http.MethodPost]), nil).shape
}

// describesParent reports whether s describes the record that c is nested under.
func describesParent(c *collection, s *shape.Shape) bool {
	return c.parent != nil && s != nil && isComponent(c.parent.schema().record, s.Name)
}

// isComponent reports whether s is an object that the description defines under this name.
func isComponent(s *shape.Shape, name string) bool {
	object := s.As("object")
	return name != "" && object != nil && (s.Name == name || object.Name == name)
}

// inferHome makes /customers/{id}/invoices and /invoices/overdue views of /invoices.
func inferHome(c *collection) *collection {
	switch {
	case c.sameAs != nil:
		return c.sameAs
	case c.isSearch():
		return c.above.home()
	}
	for _, other := range c.api.collections.byNoun[c.noun] {
		if other.depth < c.depth && other.isPlural() && alike(c.schema().record, other.schema().record) {
			return other.home()
		}
	}
	if c.above != nil && c.above.isPlural() && c.param == "" {
		list := slotFinder{c}.ownList()
		if list.found && list.shape != nil && isComponent(c.above.schema().record, list.shape.Name) {
			return c.above.home()
		}
	}
	return c
}

// alike reports whether two shapes could describe one record, because they share three quarters of the smaller
// one's fields.
func alike(a, b *shape.Shape) bool {
	shared := 0
	for _, name := range a.Names() {
		if b.Field(name) != nil {
			shared++
		}
	}
	return shared*4 >= min(len(a.Names()), len(b.Names()))*3
}
