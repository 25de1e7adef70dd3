package mocks

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/getkin/kin-openapi/openapi3"

	"example.com/baton/internal/naming"
	"example.com/baton/mocks/internal/shape"
	"example.com/baton/openapi"
)

// A recordSchema is what a collection's operations say about one of its records.
type recordSchema struct {
	record    *shape.Shape
	id        string       // the field that holds the id; empty if records have none
	key       string       // another field that the path's parameter names, such as a slug
	param     *shape.Shape // that parameter
	createdID *shape.Shape // the id in the response to a create, which may be stricter than in the record
}

func inferRecordSchema(c *collection) *recordSchema {
	s := &recordSchema{record: inferRecordShape(c)}
	names := scalarFields(s.record)
	s.id = cmp.Or(c.hint.ID, naming.Pick(names, idNames(c)...))
	if c.param == "" {
		return s
	}
	s.id = cmp.Or(s.id, naming.Pick(names, naming.RecordFields.OtherID...), "id")
	param := idParameter(c)
	s.param = c.api.contents.shapes.Of(param.Schema)
	s.key = inferKey(c, s, param.Description)
	s.createdID = createdIDShape(c)
	return s
}

// idParameter returns the path parameter that names one record of c. It is empty if no path ends in one.
func idParameter(c *collection) *openapi3.Parameter {
	methods := []string{http.MethodGet, http.MethodPut, http.MethodPatch, http.MethodPost, http.MethodDelete}
	for _, method := range methods {
		op := c.itemOps[method]
		if op == nil {
			continue
		}
		if p := op.Spec().Parameters.GetByInAndName("path", lastStep(op.Path).idParam()); p != nil {
			return p
		}
	}
	return new(openapi3.Parameter)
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
	if poll := pollOperation(c); poll != nil && naming.IsJob(c.word) {
		return find.record(contents.success(poll).shape).shape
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
		if createsInto(c, other) {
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

// createsInto reports whether c only creates records, which are then read under other. So it is with POST /user and
// GET /users/{id}, or with POST /users/{id}/tokens and GET /tokens/{id}, however little the create's response shows.
func createsInto(c, other *collection) bool {
	onlyCreates := c.param == "" && len(c.ops) == 1 && c.ops[http.MethodPost] != nil
	if !onlyCreates || other.itemOps[http.MethodGet] == nil {
		return false
	}
	isSibling := other.depth == c.depth && other.above == c.above && other.parent == c.parent
	isAbove := other.depth < c.depth && other.parent == nil && c.isPlural()
	return isSibling || isAbove && !describesParent(c, c.schema().record)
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
