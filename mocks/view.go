package mocks

import (
	"maps"

	"example.com/baton/mocks/internal/shape"
)

// A view is a record as one response shape shows it. A record keeps a short chain of them.
type view struct {
	shape  *shape.Shape
	plain  bool
	value  any
	madeUp []string // the ids that were filled in
	next   *view
}

// view is [store.render] with a cache, for the records that are read again and again. Mocks share that cache.
func (s *store) view(c *collection, r *record, as *shape.Shape) any {
	first := r.views.Load()
	v := first
	for v != nil && (v.shape != as || v.plain != s.base.Plain) {
		v = v.next
	}
	if v == nil {
		var madeUp []string
		filler := s.filler(r.id)
		filler.Made = func(id string) { madeUp = append(madeUp, id) }
		shown := render(c, r, as, filler)
		v = &view{shape: as, plain: filler.Plain, value: shown, madeUp: madeUp, next: first}
		r.views.Store(v)
	}
	for _, id := range v.madeUp {
		s.noteMadeUp(id)
	}
	return v.value
}

// render returns a record of c as a response of the given shape holds it.
func (s *store) render(c *collection, r *record, as *shape.Shape) any {
	return render(c, r, as, s.filler(r.id))
}

func render(c *collection, r *record, as *shape.Shape, filler shape.Filler) any {
	filler.Trust = r.seeded
	if shown, ok := filler.Fit(as, "", fieldsFor(c, r, as)); ok {
		return shown
	}
	if id, ok := filler.Fit(as, "", r.fields[c.schema().id]); ok && id != nil {
		return id // The response is the bare id.
	}
	return filler.Make(as, "")
}

// fieldsFor returns a record's fields where a shape expects them. One that declares less than the whole record gets
// only its part, and one that has another place for the id gets the id there.
func fieldsFor(c *collection, r *record, as *shape.Shape) map[string]any {
	own := c.schema()
	declaresKeys := as.Field(own.id) != nil && (own.key == "" || as.Field(own.key) != nil)
	if len(as.Names()) == 0 || as == own.record && declaresKeys {
		return r.fields
	}
	fields := maps.Clone(r.fields)
	maps.DeleteFunc(fields, func(name string, _ any) bool {
		return as.Field(name) == nil && (own.record.Field(name) != nil || name == own.key)
	})
	if inner := as.Field("attributes"); inner != nil && own.record.Field("attributes") == nil {
		attributes := maps.Clone(r.fields)
		maps.DeleteFunc(attributes, func(name string, _ any) bool { return inner.Field(name) == nil })
		fields["attributes"] = attributes
	}
	if keys := c.idKeysIn(as); keys != nil && r.id != "" && (len(keys) > 1 || fields[keys[0]] == nil) {
		setAt(fields, keys, r.fields[own.id])
	}
	return fields
}
