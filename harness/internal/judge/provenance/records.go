package provenance

import (
	"path"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// Records is what has been learnt from the data that a scenario starts with. Its cases share one, and
// only read it.
type Records struct {
	shapes    map[string]shape // of the ids, by prefix
	forms     formSet          // of the ids that have no prefix
	kinds     map[string]bool  // of the ids, by the names of their fields and collections
	keyFields map[string]bool  // the fields that identify a collection's records
	ids       map[string]bool
	ofKind    map[kindAndID]bool
	stamps    map[string]bool // the UUIDs and timestamps, none of which an agent minted
}

type kindAndID struct{ kind, id string }

// NewRecords studies records that are given by API and collection. keyOf names a collection's id field.
func NewRecords(
	p *project.Project, data map[string]map[string][]any, keyOf func(api, collection string) string,
) *Records {
	r := &Records{
		shapes: map[string]shape{}, kinds: map[string]bool{}, keyFields: map[string]bool{},
		ids: map[string]bool{}, stamps: map[string]bool{}, forms: formSet{}, ofKind: map[kindAndID]bool{},
	}
	for api, collections := range data {
		for collection, records := range collections {
			r.add(p, collection, keyOf(api, collection), records)
		}
	}
	delete(r.kinds, "")
	return r
}

func (r *Records) add(p *project.Project, collection, key string, records []any) {
	r.keyFields[key] = true
	ownKind := naming.Kind(path.Base(collection))
	if len(records) > 0 {
		r.kinds[ownKind] = true
	}
	value.Scalars(records, func(at value.Loc, text string) {
		field := at.Field()
		if isOwnKey := field == key && len(at) == 2; isOwnKey || p.IsIDField(field) {
			r.ids[text] = true
			learnShape(r.shapes, text)
			kind := naming.Kind(field)
			r.kinds[kind] = true
			if isOwnKey {
				kind = ownKind
			}
			r.forms.learn(kind, text)
			r.ofKind[kindAndID{kind, text}] = true
		}
		for _, stamp := range StampsIn(field, text) {
			r.stamps[stamp] = true
		}
	})
}

// HasID reports whether a record has this id, or refers to it. Nil records have none.
func (r *Records) HasID(id string) bool { return r != nil && r.ids[id] }
