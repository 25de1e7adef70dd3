package mocks

import (
	"maps"

	"example.com/baton/internal/naming"
	"example.com/baton/mocks/internal/shape"
)

// A view is a record as one response shape shows it. A record keeps a short chain of them.
type view struct {
	shape *shape.Shape
	value any
	next  *view
}

// filler returns what completes values. The ids that it makes up depend on salt, and are none of the seed's.
func (s *Seed) filler(salt string) shape.Filler {
	return shape.Filler{Salt: salt, IsID: s.api.isID, Taken: s.holdsID}
}

func (s *Seed) holdsID(id string) bool { return s.ids[id] }

// view is [Seed.render] with a cache, for the records that are read again and again.
func (s *Seed) view(c *collection, r *record, as *shape.Shape) any {
	first := r.views.Load()
	for v := first; v != nil; v = v.next {
		if v.shape == as {
			return v.value
		}
	}
	shown := s.render(c, r, as)
	r.views.Store(&view{as, shown, first})
	return shown
}

// render returns a record of c as a response of the given shape holds it. A shape that declares less than the whole
// record gets only its part.
func (s *Seed) render(c *collection, r *record, as *shape.Shape) any {
	own, fields := c.schema(), r.fields
	if as != own.record && len(as.Names()) > 0 {
		fields = maps.Clone(fields)
		maps.DeleteFunc(fields, func(name string, _ any) bool {
			return as.Field(name) == nil && own.record.Field(name) != nil
		})
		if name := naming.Pick(as.Names(), own.id, "id", c.noun+"id"); name != "" && r.id != "" && fields[name] == nil {
			fields[name] = r.fields[own.id]
		}
	}
	filler := s.filler(r.id)
	filler.Trust = r.seeded
	if shown, ok := filler.Fit(as, "", fields); ok {
		return shown
	}
	if id, ok := filler.Fit(as, "", r.fields[own.id]); ok && id != nil {
		return id // The response is the bare id.
	}
	return filler.Make(as, "")
}
