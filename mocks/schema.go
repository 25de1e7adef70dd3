package mocks

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"example.com/baton/mocks/internal/shape"
	"example.com/baton/openapi"
)

// schema is what a collection's operations say about one of its records.
type schema struct {
	record *shape.Shape
	id     string       // the field that holds the id; empty if records have none
	key    string       // another field that the path's parameter names, such as a slug
	param  *shape.Shape // that parameter
}

func (c *collection) inferSchema() *schema {
	s := &schema{record: c.recordShape()}
	names := scalarFields(s.record)
	s.id = cmp.Or(c.hint.ID, spelt(names, c.idNames()...))
	if c.param == "" {
		return s
	}
	s.id = cmp.Or(s.id, spelt(names, strings.Fields("uuid guid sid key code slug number ref reference token handle")...), "id")
	if key := spelt(names, c.param, strings.TrimPrefix(squash(c.param), c.noun)); key != s.id && squash(c.param) != c.noun {
		s.key = key
	}
	for _, method := range []string{"GET", "PUT", "PATCH", "POST", "DELETE"} {
		if op := c.items[method]; op != nil && s.param == nil {
			steps := stepsOf(op.Path)
			if p := op.Spec().Parameters.GetByInAndName("path", steps[len(steps)-1].idParam()); p != nil {
				s.param = c.api.shapes.Of(p.Schema)
			}
		}
	}
	return s
}

// idNames lists the names that the id field may have, likeliest first.
func (c *collection) idNames() []string {
	last := lastWord(c.param)
	names := []string{c.hint.ID, "id", c.param, c.noun + "id", last, c.noun + last, firstWord(c.param) + last}
	if c.parent != nil && c.parent.noun == c.noun {
		return names[:2]
	}
	return append(names, nounOf(lastWord(c.word))+"id")
}

func scalarFields(s *shape.Shape) []string {
	return slices.DeleteFunc(slices.Clone(s.Names()), func(name string) bool {
		field := s.Field(name)
		return (field.Is("object") || field.Is("array")) && !field.Is("string")
	})
}

// recordShape takes the fullest account of a record: reading one, else listing, else writing.
func (c *collection) recordShape() *shape.Shape {
	a := c.api
	if s := c.recordSlot(a.replyOf(c.items["GET"])).shape; len(s.Names()) > 0 {
		return s
	}
	if list := c.listSlot(a.replyOf(c.ops["GET"])); list.found {
		return list.shape
	}
	for _, op := range []*openapi.Operation{c.ops["GET"], c.ops["POST"], c.items["PATCH"], c.items["PUT"], c.items["POST"]} {
		if s := c.recordSlot(a.replyOf(op)).shape; len(s.Names()) > 0 && !c.isParent(s) {
			return s
		}
	}
	for _, b := range c.below {
		if list := c.listSlot(a.replyOf(cmp.Or(b.ops["GET"], b.ops["POST"]))); b.searches() && list.found {
			return list.shape
		}
	}
	return c.bodySlot(a.bodyOf(c.ops["POST"]), nil).shape
}

// isParent reports whether s describes the record that c is nested under.
func (c *collection) isParent(s *shape.Shape) bool {
	return c.parent != nil && s != nil && s.Name != "" && named(c.parent.schema().record, s.Name)
}

func named(s *shape.Shape, name string) bool {
	object := s.As("object")
	return object != nil && (s.Name == name || object.Name == name)
}

// inferHome makes /customers/{id}/invoices and /invoices/overdue views of /invoices.
func (c *collection) inferHome() *collection {
	switch {
	case c.sameAs != nil:
		return c.sameAs
	case c.searches():
		return c.above.home()
	}
	for _, other := range c.api.byNoun[c.noun] {
		if other.depth < c.depth && other.many() && alike(c.schema().record, other.schema().record) {
			return other.home()
		}
	}
	if c.above != nil && c.above.many() && c.param == "" {
		list := c.listSlot(c.api.replyOf(c.ops["GET"]))
		if list.found && list.shape != nil && list.shape.Name != "" && named(c.above.schema().record, list.shape.Name) {
			return c.above.home()
		}
	}
	return c
}

// alike reports whether two shapes could be accounts of one record: most fields of the smaller are shared.
func alike(a, b *shape.Shape) bool {
	shared := 0
	for _, name := range a.Names() {
		if b.Field(name) != nil {
			shared++
		}
	}
	return shared*4 >= min(len(a.Names()), len(b.Names()))*3
}

// response is one declared answer of an operation.
type response struct {
	status int
	media  string // empty when there is no body
	shape  *shape.Shape
}

func (a *API) replyOf(op *openapi.Operation) *shape.Shape {
	if op == nil {
		return nil
	}
	return a.successOf(op).shape
}

func (a *API) bodyOf(op *openapi.Operation) *shape.Shape {
	if op == nil || op.Spec().RequestBody == nil {
		return nil
	}
	_, s := a.contentOf(op.Spec().RequestBody.Value.Content)
	return s
}

// successOf returns the lowest status below 400 that op declares.
func (a *API) successOf(op *openapi.Operation) response {
	for _, key := range slices.Sorted(maps.Keys(op.Spec().Responses.Map())) {
		status, _ := strconv.Atoi(strings.ReplaceAll(strings.ToUpper(key), "X", "0"))
		if status >= http.StatusOK && status < http.StatusBadRequest && status != http.StatusNotModified {
			return a.responseOf(op, status)
		}
	}
	return a.responseOf(op, http.StatusOK)
}

// responseOf returns what op declares for a status, by its number, its range or the default.
func (a *API) responseOf(op *openapi.Operation, status int) response {
	responses := op.Spec().Responses
	r := response{status: status}
	if ref := cmp.Or(responses.Status(status), responses.Default()); ref != nil && status != http.StatusNoContent {
		r.media, r.shape = a.contentOf(ref.Value.Content)
	}
	return r
}

// contentOf picks a media type, JSON if there is one.
func (a *API) contentOf(content openapi3.Content) (media string, s *shape.Shape) {
	if len(content) == 0 {
		return "", nil
	}
	rank := func(media string) int {
		return slices.IndexFunc([]string{jsonType, "json", "*/*", "urlencoded", ""}, func(part string) bool {
			return strings.Contains(media, part)
		})
	}
	media = slices.MinFunc(slices.Sorted(maps.Keys(content)), func(x, y string) int { return rank(x) - rank(y) })
	s = a.shapes.Of(content[media].Schema)
	if media == "*/*" || media == "application/*" {
		return jsonType, s
	}
	return strings.ReplaceAll(media, "*", "plain"), s
}

const jsonType = "application/json"
