// Package shape makes values that fit a schema.
//
// A [Shape] is a schema with its allOf parts merged. A [Filler] completes a partial value to fit one.
// Judging an agent's request is not done here: that is the job of package openapi.
package shape

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"sync"

	"github.com/getkin/kin-openapi/openapi3"

	"example.com/baton/internal/schemas"
	"example.com/baton/internal/value"
)

// Shape is what a schema and its allOf parts ask of a value. Its children are merged on first use,
// so a circular schema costs only as much as the data that it describes. A nil Shape allows anything.
type Shape struct {
	Name                          string // the component's name, if the schema is one
	Type                          string // the first type other than null; empty if any will do
	Format, Description           string
	Nullable, ReadOnly, WriteOnly bool
	Enum                          []any // a const is an enum of one
	Default, Example              any
	Required                      []string

	set     *Set
	parts   schemas.List
	decided []*openapi3.Schema // the parts whose oneOf or anyOf this branch has settled
	types   []string
	tag     tag
	limits

	once     sync.Once
	children children
}

// A tag is a discriminator's field, and the value that selects one branch.
type tag struct{ field, value string }

// children are the shapes that lie within a shape, or are its alternatives.
type children struct {
	fields       map[string]*Shape
	names        []string // of the fields here and in any branch, sorted
	implied      []string // optional fields that have a default or only one value
	items, extra *Shape
	tuple        []*Shape
	branches     []*Shape
}

// noChildren are those of a nil Shape.
var noChildren children

// Set holds the shapes of one description. The zero value is ready, and safe for concurrent use.
type Set struct{ shapes sync.Map }

// Of returns the shape of the values that fit all of refs, or nil if there is none to fit.
func (set *Set) Of(refs ...*openapi3.SchemaRef) *Shape {
	refs = slices.DeleteFunc(slices.Clone(refs), func(r *openapi3.SchemaRef) bool { return r == nil || r.Value == nil })
	if len(refs) == 0 {
		return nil
	}
	if len(refs) > 1 {
		return set.merge(nil, refs)
	}
	type key struct {
		ref    string
		schema *openapi3.Schema
	}
	s, ok := set.shapes.Load(key{refs[0].Ref, refs[0].Value})
	if !ok {
		s, _ = set.shapes.LoadOrStore(key{refs[0].Ref, refs[0].Value}, set.merge(nil, refs))
	}
	return s.(*Shape)
}

// merge returns the shape of the values that fit all of refs and all of base.
func (set *Set) merge(base schemas.List, refs []*openapi3.SchemaRef) *Shape {
	s := &Shape{set: set, Nullable: true}
	for _, ref := range refs {
		s.Name = cmp.Or(s.Name, nameOf(ref))
		s.Nullable = s.Nullable && admitsNull(ref.Value, 0)
		s.parts = s.parts.And(ref.Value)
	}
	for _, part := range base {
		s.parts = s.parts.And(part)
	}
	for _, part := range s.parts {
		s.absorb(part)
	}
	for _, t := range s.types {
		if t != "null" || len(s.types) == 1 {
			s.Type = cmp.Or(s.Type, t)
		}
	}
	for _, part := range s.parts {
		if len(part.Properties) > 0 {
			s.Type = cmp.Or(s.Type, "object")
		} else if part.Items != nil {
			s.Type = cmp.Or(s.Type, "array")
		}
	}
	return s
}

// nameOf looks through a wrapper that only adds a description or a mark to a component.
func nameOf(ref *openapi3.SchemaRef) string {
	if ref.Ref == "" && len(ref.Value.AllOf) == 1 && len(ref.Value.Properties) == 0 {
		ref = ref.Value.AllOf[0]
	}
	if ref.Ref == "" {
		return ""
	}
	return path.Base(ref.Ref)
}

// absorb takes in what one part asks for. Where only one value can stand, the earliest part's does.
func (s *Shape) absorb(part *openapi3.Schema) {
	s.Format = cmp.Or(s.Format, part.Format)
	s.Description = cmp.Or(s.Description, part.Description)
	s.ReadOnly = s.ReadOnly || part.ReadOnly
	s.WriteOnly = s.WriteOnly || part.WriteOnly
	s.Required = append(s.Required, part.Required...)
	isWithin := func(a, b string) bool { return a == b || a == "integer" && b == "number" }
	s.types = common(s.types, part.Type.Slice(), isWithin)
	s.Enum = common(s.Enum, enumOf(part), value.Equal)
	if s.Default == nil {
		s.Default = part.Default
	}
	for _, example := range append([]any{part.Example}, part.Examples...) {
		if s.Example == nil {
			s.Example = example
		}
	}
	s.narrow(part)
}

// common intersects two lists, where an empty one stands for everything. Lists that contradict
// each other give the first.
func common[T any](a, b []T, same func(T, T) bool) []T {
	if len(a) == 0 {
		return b
	}
	both := slices.DeleteFunc(slices.Clone(a), func(x T) bool {
		return !slices.ContainsFunc(b, func(y T) bool { return same(x, y) })
	})
	if len(both) == 0 {
		return a
	}
	return both
}

func enumOf(s *openapi3.Schema) []any {
	if s.Const != nil {
		return []any{s.Const}
	}
	return s.Enum
}

func choicesOf(s *openapi3.Schema) openapi3.SchemaRefs {
	if len(s.OneOf) > 0 {
		return s.OneOf
	}
	return s.AnyOf
}

// admitsNull reports whether null fits s. It gives up, and says no, a few levels down.
func admitsNull(s *openapi3.Schema, depth int) bool {
	admits := func(ref *openapi3.SchemaRef) bool { return admitsNull(ref.Value, depth+1) }
	enum, types, choices := enumOf(s), s.Type.Slice(), choicesOf(s)
	switch {
	case depth > 4, len(enum) > 0 && !slices.Contains(enum, nil):
		return false
	case s.Nullable:
		return true
	case len(types)+len(s.Properties) > 0 && !slices.Contains(types, "null"):
		return false
	}
	return !slices.ContainsFunc(s.AllOf, func(ref *openapi3.SchemaRef) bool { return !admits(ref) }) &&
		(len(choices) == 0 || slices.ContainsFunc(choices, admits))
}

// below returns the children, which it merges on first use.
func (s *Shape) below() *children {
	if s == nil {
		return &noChildren
	}
	s.once.Do(s.expand)
	return &s.children
}

func (s *Shape) expand() {
	var items, extra []*openapi3.SchemaRef
	c := &s.children
	for _, part := range s.parts {
		items = append(items, part.Items)
		extra = append(extra, part.AdditionalProperties.Schema)
		for _, ref := range part.PrefixItems[min(len(c.tuple), len(part.PrefixItems)):] {
			c.tuple = append(c.tuple, s.set.Of(ref))
		}
		if c.branches == nil && !slices.Contains(s.decided, part) {
			c.branches = s.split(part)
		}
	}
	c.items, c.extra = s.set.Of(items...), s.set.Of(extra...)
	c.names = s.parts.FieldNames()
	c.fields = make(map[string]*Shape, len(c.names))
	for _, name := range c.names {
		field := s.set.Of(s.parts.Declarations(name)...)
		c.fields[name] = field
		if field.Default != nil || len(field.Enum) == 1 && field.Type != "boolean" {
			c.implied = append(c.implied, name)
		}
	}
	for _, branch := range c.branches {
		c.names = append(c.names, branch.Names()...)
	}
	slices.Sort(c.names)
	c.names = slices.Compact(c.names)
}

// split returns s once for each of part's choices.
func (s *Shape) split(part *openapi3.Schema) (branches []*Shape) {
	for _, ref := range choicesOf(part) {
		branch := s.set.merge(s.parts, []*openapi3.SchemaRef{ref})
		branch.decided = append(slices.Clone(s.decided), part)
		branch.tag = s.tag
		if d := part.Discriminator; d != nil {
			for _, name := range slices.Sorted(maps.Keys(d.Mapping)) {
				if d.Mapping[name].Value == ref.Value {
					branch.tag = tag{d.PropertyName, name}
				}
			}
		}
		branches = append(branches, branch)
	}
	return branches
}

// Names returns the sorted names of the fields that s or any of its branches declares.
func (s *Shape) Names() []string { return s.below().names }

// Field returns the shape of a declared field, from the first branch that has it, or nil.
func (s *Shape) Field(name string) *Shape {
	c := s.below()
	field := c.fields[name]
	for i := 0; field == nil && i < len(c.branches); i++ {
		field = c.branches[i].Field(name)
	}
	return field
}

// Items returns the shape of a list's items, or nil.
func (s *Shape) Items() *Shape {
	c := s.below()
	items := c.items
	for i := 0; items == nil && i < len(c.branches); i++ {
		items = c.branches[i].Items()
	}
	return items
}

// Is reports whether s or one of its branches is of a JSON Schema type.
func (s *Shape) Is(kind string) bool { return s.As(kind) != nil }

// As returns s, or its first branch, that is of a JSON Schema type; else nil.
func (s *Shape) As(kind string) *Shape {
	if s == nil || s.Type == kind {
		return s
	}
	for _, branch := range s.below().branches {
		if found := branch.As(kind); found != nil {
			return found
		}
	}
	return nil
}

// Options returns the values that s and its branches enumerate.
func (s *Shape) Options() []any {
	if s == nil {
		return nil
	}
	options := slices.Clip(s.Enum)
	for _, branch := range s.below().branches {
		options = append(options, branch.Options()...)
	}
	return options
}

// Closed reports whether s refuses fields that it does not declare.
func (s *Shape) Closed() bool { return s != nil && s.closed }
