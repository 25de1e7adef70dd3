package mocks

import (
	"slices"
	"strings"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
	"example.com/baton/mocks/internal/shape"
)

// reference is what the name of a request's field says about its value.
type reference struct {
	targets []*collection // it names a record of one of these
	sure    bool          // the field is named like an id; else it is a bare noun, as "customer" is
}

// roles may stand before a noun without changing what it names. Other words may not: an
// external_customer_id is some other system's.
const roles = "parent child source destination target from to original new old default primary related linked billing shipping assigned owner"

// referenceOf returns what a declared field refers to.
func (a *API) referenceOf(field string) reference {
	if ref, ok := a.references.Load(field); ok {
		return ref.(reference)
	}
	words := naming.Words(field)
	ref := reference{sure: a.isID(field)}
	if ref.sure && len(words) > 1 {
		words = words[:len(words)-1]
	}
	for len(words) > 1 && a.byNoun[strings.Join(words, "")] == nil && among(words[0], roles) {
		words = words[1:]
	}
	for _, c := range a.byNoun[strings.Join(words, "")] {
		if home := c.home(); (c.many() || c.ops["GET"] == nil) && home.schema().id != "" && !slices.Contains(ref.targets, home) {
			ref.targets = append(ref.targets, home)
		}
	}
	if c := a.hintedRefs[field]; c != nil {
		ref = reference{targets: []*collection{c.home()}, sure: true}
	}
	a.references.Store(field, ref)
	return ref
}

// foreign returns the targets unless own is among them. An id field that names another collection's
// record is a reference even where it is also the key, and so is never minted.
func (ref reference) foreign(own *collection) []*collection {
	if !ref.sure || slices.Contains(ref.targets, own) {
		return nil
	}
	return ref.targets
}

// checkReferences refuses a write if an id in its query or body names no record.
func (x *exchange) checkReferences() bool {
	if len(x.call.Query) > 0 {
		for _, p := range x.op.Spec().Parameters {
			if v, ok := x.call.Query[p.Value.Name]; ok && p.Value.In == "query" {
				x.checkField(x.api.shapes.Of(p.Value.Schema), "", p.Value.Name, v, -1)
			}
		}
	}
	x.checkField(x.body, "", "", x.call.Body, 0)
	return x.call.Fault == ""
}

// checkField walks the declared fields of v. Free-form maps, such as metadata, are the caller's own.
func (x *exchange) checkField(s *shape.Shape, outer, name string, v any, depth int) {
	switch v := v.(type) {
	case nil, bool:
	case []any:
		for _, item := range v {
			x.checkField(s.Items(), outer, name, item, depth+1)
		}
	case map[string]any:
		if len(v) > 1 {
			outer = "" // More than an id describes a record, and may be meant to create it.
		} else {
			outer = name
		}
		for _, field := range s.Names() {
			if item, ok := v[field]; ok {
				x.checkField(s.Field(field), outer, field, item, depth+1)
			}
		}
	default:
		own := name == x.store.schema().id && depth == len(x.input.keys)+1
		if id := value.Text(v); x.call.Fault == "" && id != "" && len(s.Options()) == 0 {
			x.checkID(x.targets(outer, name, id, own), name, id)
		}
	}
}

// targets returns the collections in which id must name a record; none if it need not be an id at all.
func (x *exchange) targets(outer, name, id string, own bool) []*collection {
	if name == "id" && outer != "" && !own {
		name = outer
	}
	ref := x.api.referenceOf(name)
	if own {
		return ref.foreign(x.store)
	}
	if ref.sure && ref.targets != nil {
		return ref.targets
	}
	prefix := naming.Prefix(id)
	token := prefix != "" && !strings.ContainsAny(id, " @/.")
	if like := x.m.seed.prefixes[prefix]; token && like != nil && strings.ContainsAny(id, "0123456789") && !x.ownKey(name) {
		return like
	}
	// A bare noun may be prose, as "note" is. It is an id where the paths use it as one too.
	for _, c := range ref.targets {
		if (squash(c.param) == c.noun || name == outer) && (token || x.m.seed.tables[c] != nil) {
			return ref.targets
		}
	}
	return nil
}

// ownKey reports whether a field holds a key that the caller makes up, which may look like any id.
func (x *exchange) ownKey(name string) bool {
	return name == x.store.schema().key || among(firstWord(name), "idempotency external client request")
}

func (x *exchange) checkID(targets []*collection, field, id string) {
	for _, c := range targets {
		t := x.m.table(c)
		if r := t.find(id, nil); r != nil {
			x.named = append(x.named, r)
			return
		}
		if known := x.m.seed.scopes[c]; c.scope() && (known[id] || len(known)+t.size() == 0) {
			return
		}
	}
	if len(targets) > 0 {
		x.refuseUnknown(targets[0], field, id)
	}
}
