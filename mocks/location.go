package mocks

import (
	"slices"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// A location is where in the store a call's path leads: to a collection, and perhaps under a parent record.
type location struct {
	x        *exchange
	plan     *plan
	store    *store
	parent   *record // the innermost record that the path passes through, if the mock holds it
	parentID string
}

// locate follows a call's path. It checks each record that the path passes through, and that it lies under the
// one before.
func locate(x *exchange, s *store) (location, *refusal) {
	at := location{x: x, plan: x.plan, store: s}
	for _, ancestor := range x.plan.ancestors {
		c, id := ancestor.collection, value.Text(x.call.Path[ancestor.param])
		r := s.table(c.home()).find(id, at.belongs(c))
		switch {
		case r != nil:
			at.parent, at.parentID = r, r.id
		case id != "" && s.allowsPrefix(c, id):
			at.parent, at.parentID = nil, id
		default:
			return at, s.unknownID(c, ancestor.param, id)
		}
	}
	return at, nil
}

// table returns all records of the plan's target, under any parent.
func (at location) table() *table { return at.store.table(at.plan.target) }

// belongs returns a test for whether a record of c lies under the parent. It is nil if all records do.
func (at location) belongs(c *collection) func(*record) bool {
	if c.parent == nil || at.parentID == "" {
		return nil
	}
	l, parentID, parentIsPrefix := c.link(), at.parentID, c.parent.isPrefixOnly()
	parentKey := parentID // A child may name its parent by the parent's key.
	if key := l.to.schema().key; at.parent != nil && at.parent.fields[key] != nil {
		parentKey = value.Text(at.parent.fields[key])
	}
	var children []string // The parent may list its children, in place of a link from each of them.
	if at.parent != nil && l.to != c.home() {
		for _, name := range []string{c.word, c.noun + "_id", c.noun + "_ids", c.noun + "Id", c.noun + "Ids"} {
			children = append(children, idsIn(at.parent.fields[name])...)
		}
	}
	return func(r *record) bool {
		ids := l.parentIDs(r)
		namesParent := slices.Contains(ids, parentID) || slices.Contains(ids, parentKey)
		isAttached := slices.Contains(r.attachedTo, recordKey{home: l.to, id: parentID})
		return namesParent || isAttached || ids == nil && parentIsPrefix || slices.Contains(children, r.id)
	}
}

// addressed returns the record that the path names.
func (at location) addressed() (*record, *refusal) {
	id := at.x.pathID()
	if r := at.table().find(id, at.belongs(at.plan.endpoint)); r != nil {
		return r, nil
	}
	return nil, at.store.unknownID(at.plan.endpoint, at.plan.idParam, id)
}

// singleton returns the record of a path that has just one, or nil.
func (at location) singleton() *record {
	belongs := at.belongs(at.plan.endpoint)
	for r := range at.table().all() {
		if belongs == nil || belongs(r) {
			return r
		}
	}
	return nil
}

// placeholder makes up the response of a call that has no record of its own, from what the call knows:
// the fields of its request and of its parent.
func (at location) placeholder(request map[string]any) *record {
	p, fields := at.plan, map[string]any{}
	for _, name := range p.output.shape.Names() {
		if v, ok := request[name]; ok {
			fields[name] = v
		} else if at.parent != nil && at.parent.fields[name] != nil && naming.Squash(name) != "id" {
			fields[name] = at.parent.fields[name]
		} else if v, ok := p.successFields[name]; ok && len(p.output.keys) == 0 {
			fields[name] = v
		}
	}
	if p.endpoint.parent != nil {
		inferLink(p.endpoint, p.endpoint).set(fields, p.output.shape, at.parentID)
	}
	return &record{fields: fields}
}

// answer succeeds with records of the plan's target, or with the parent where the operation answers with that.
func (at location) answer(records ...*record) {
	present := presenter{at.x, at.store}
	if at.plan.outputsParent && at.parent != nil {
		present.records(at.plan.endpoint.parent.home(), at.parent)
		return
	}
	present.records(at.plan.target, records...)
}
