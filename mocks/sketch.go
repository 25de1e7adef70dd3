package mocks

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
	"example.com/baton/mocks/internal/shape"
)

const (
	sketchDepth = 2  // how far references and nested objects are followed
	wideRecord  = 25 // past this many fields, a record gets only its required ones and its references
)

// Sketch makes up starting records for someone who has none yet, from the calls that found nothing.
// Its records agree across its APIs: every customer_id names the same customer.
type Sketch struct {
	Data map[string]Data // by API name

	apis  []*API
	ids   map[string]any // by noun
	given map[string]any // the scalars that the agents were given, by field
	made  map[recordKey]bool
}

// NewSketch starts an empty sketch. Records take their fields from given where the names agree.
func NewSketch(apis []*API, given any) *Sketch {
	s := &Sketch{
		Data: map[string]Data{}, apis: apis,
		ids: map[string]any{}, given: map[string]any{}, made: map[recordKey]bool{},
	}
	value.Scalars(given, func(at value.Loc, _ string) {
		field, v := at.Field(), at.In(given)
		s.given[naming.Squash(field)] = cmp.Or(s.given[naming.Squash(field)], v)
		if noun := referent(field); naming.IsIDField(field) && noun != "" {
			s.ids[noun] = cmp.Or(s.ids[noun], v)
		}
	})
	return s
}

// referent returns the "customer" of customer_id.
func referent(field string) string {
	words := naming.Words(field)
	return strings.Join(words[:max(len(words)-1, 0)], "")
}

// Supply adds the records that a call missed, or one that fits a search which found nothing. It
// reports whether the data grew.
func (s *Sketch) Supply(call *Call) bool {
	i := slices.IndexFunc(s.apis, func(a *API) bool { return a.config.Name == call.API })
	searched := call.Listed != nil && *call.Listed == 0
	missed := call.Fault == trace.NotFound || call.Fault == trace.Unserved
	if i < 0 || !missed && !searched || s.apis[i].operation(call.Op) == nil {
		return false
	}
	a, before := s.apis[i], len(s.made)
	p := a.plans[a.operation(call.Op)]()
	for _, ancestor := range p.ancestors {
		if id := call.Path[ancestor.param]; !value.Blank(id) {
			s.ids[ancestor.collection.noun] = id
			s.add(ancestor.collection, id, nil, 0)
		}
	}
	filters, arguments := map[string]any{}, []any{call.Query, call.Body}
	value.Scalars(arguments, func(at value.Loc, _ string) {
		field, v := at.Field(), at.In(arguments)
		filters[naming.Squash(field)] = v
		if ref := a.referenceOf(field); ref.namedAsID && ref.targets != nil && field != p.target.schema().id {
			s.add(ref.targets[0], v, nil, 0)
		}
	})
	if id := call.Path[p.idParam]; !value.Blank(id) {
		s.add(p.target, id, nil, 0)
	} else if searched {
		s.add(p.target, s.idOf(p.target.home()), filters, 0)
	}
	return len(s.made) > before
}

// idOf returns the one id that the sketch uses for the records of c.
func (s *Sketch) idOf(c *collection) any {
	if s.ids[c.noun] == nil {
		s.ids[c.noun] = newMinter(c, nil).nth(1)
	}
	return s.ids[c.noun]
}

// add makes a record, unless it exists. fixed holds values for its fields, by their squashed names.
func (s *Sketch) add(c *collection, id any, fixed map[string]any, depth int) {
	c = c.home()
	key, own := recordKey{home: c, id: value.Text(id)}, c.schema()
	if s.made[key] || !c.holdsRecords() || c.isPrefixOnly() {
		return
	}
	s.made[key] = true
	s.ids[c.noun] = cmp.Or(s.ids[c.noun], id)
	bare := map[string]any{}
	if field := cmp.Or(own.key, own.id); field != "" {
		bare[field] = id
		if fitted, ok := (shape.Filler{Trust: true}).Fit(own.record.Field(field), "", id); ok {
			bare[field] = fitted
		}
	}
	if c.parent != nil {
		parentID := s.idOf(c.parent.home())
		s.add(c.parent, parentID, nil, depth)
		c.link().set(bare, own.record, value.Text(parentID))
	}
	full := s.object(c, own.record, fixed, depth, 0)
	maps.Copy(full, bare)
	// If the description refuses the full record, the bare one is kept instead.
	name := c.api.config.Name
	for _, record := range []any{full, bare} {
		data := Data{}
		maps.Copy(data, s.Data[name])
		data[c.path] = append(slices.Clip(data[c.path]), record)
		if _, err := c.api.Seed(data); err == nil {
			s.Data[name] = data
			return
		}
	}
}

// object makes up the fields of a record of c, or of an object that lies nesting levels down in one.
func (s *Sketch) object(c *collection, of *shape.Shape, fixed map[string]any, depth, nesting int) map[string]any {
	fields := map[string]any{}
	if !of.Is("object") {
		return fields
	}
	wide := len(of.Names()) > wideRecord
	for _, name := range of.Names() {
		field := of.Field(name)
		if field == nil || field.WriteOnly {
			continue
		}
		one, repeated := field, field.Type == "array"
		if repeated {
			one = field.Items()
		}
		var v any
		switch target := s.target(c, name, one); {
		case fixed[naming.Squash(name)] != nil:
			v = fixed[naming.Squash(name)]
		case target == c:
			continue
		case target != nil:
			v = s.idOf(target)
			if depth < sketchDepth && !wide {
				s.add(target, v, nil, depth+1)
			}
		case (wide || field.Nullable) && !slices.Contains(of.Required, name), one == nil:
			continue
		case one.Type == "object" && nesting < sketchDepth:
			v = s.object(c, one, nil, depth, nesting+1)
		case one.Type != "object" && one.Type != "array" && one.Type != "":
			v = s.scalar(c, name, one)
		}
		if repeated {
			v = []any{v}
		}
		if v, ok := (shape.Filler{IsID: c.api.isID}).Fit(field, name, v); ok && !value.Blank(v) {
			fields[name] = v
		}
	}
	return fields
}

// target returns the collection, in any API, whose record a field names.
func (s *Sketch) target(c *collection, name string, field *shape.Shape) *collection {
	if field != nil && (len(field.Options()) > 0 || !field.Is("string") && !field.Is("integer")) {
		return nil
	}
	for _, a := range slices.Concat([]*API{c.api}, s.apis) {
		ref := a.referenceOf(name)
		if ref.targets == nil {
			continue
		}
		// A bare noun is a reference only in its own API, and only if the paths use it as one.
		target := ref.targets[0]
		if ref.namedAsID || a == c.api && naming.Squash(target.param) == target.noun {
			return target
		}
	}
	return nil
}

// scalar prefers values on which an agent will act: an amount of 0 often means that there is nothing to do.
// An id is never the description's example, which a careless agent might copy.
func (s *Sketch) scalar(c *collection, name string, field *shape.Shape) any {
	plain := shape.Filler{Salt: c.path, IsID: c.api.isID}.Make(field, name)
	choices := []any{s.given[naming.Squash(name)], field.Example, field.Default}
	switch noun := cmp.Or(referent(name), c.noun+"item"); {
	case c.api.isID(name):
		choices = []any{s.ids[noun], noun + "_1001", json.Number("1001")}
	case plain == json.Number("0"), plain == json.Number("1"):
		choices = append(choices, json.Number("100"), json.Number("1"))
	case plain == "filler":
		choices = append(choices, "Sample "+strings.Join(naming.Words(name), " "))
	}
	for _, choice := range choices {
		if v, ok := (shape.Filler{}).Fit(field, name, choice); ok && v != nil {
			return v
		}
	}
	return plain
}
