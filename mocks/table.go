package mocks

import (
	"iter"
	"sync/atomic"

	"example.com/baton/internal/value"
	"example.com/baton/mocks/internal/shape"
)

// A record is one version of a stored object. It never changes, so mocks can share it.
type record struct {
	row        int // its place in the table, which an update keeps
	id         string
	fields     map[string]any // only what was seeded or sent; filler is added in each view
	sent       map[string]any // the request that made it, whose other fields can still be filtered by
	parent     *collection    // the collection that it was seeded or made under, if it is nested
	parentID   string
	unlinked   bool        // no field could take parentID, so it holds whatever the fields say
	attachedTo []recordKey // further parents, under which it was put later
	seeded     bool
	views      atomic.Pointer[view] // a cache of how responses have shown it
}

// with returns another version of r, which is not stored.
func (r *record) with(fields map[string]any) *record {
	return &record{
		row: r.row, id: r.id, fields: fields, sent: r.sent, seeded: r.seeded,
		parent: r.parent, parentID: r.parentID, unlinked: r.unlinked, attachedTo: r.attachedTo,
	}
}

// pathName returns what names a record of c in a path: its key if it has one, else its id.
func (r *record) pathName(c *collection) string {
	if key := r.fields[c.schema().key]; key != nil {
		return value.Text(key)
	}
	return r.id
}

// setParent puts a record that is not yet stored, and has the shape s, under a parent.
func (r *record) setParent(l link, s *shape.Shape, parentID string) {
	r.parent, r.parentID = l.to, parentID
	r.unlinked = !l.set(r.fields, s, parentID)
}

// A table holds a collection's records in the order of their making. A mock's table lies over its
// seed's, and holds only the differences.
type table struct {
	base    *table
	key     string           // the field, besides the id, by which records are found
	rows    []*record        // numbered on from those of base
	byID    map[string][]int // the rows for each id or key; records under different parents may share one
	changed map[int]*record  // the latest version of a row, or nil if it is deleted
	minter  *minter
	minted  int
}

// size returns the number of rows, deleted ones included.
func (t *table) size() int {
	if t == nil {
		return 0
	}
	return t.base.size() + len(t.rows)
}

func (t *table) at(row int) *record {
	if r, ok := t.changed[row]; ok {
		return r
	}
	if n := t.base.size(); row >= n {
		return t.rows[row-n]
	}
	return t.base.at(row)
}

func (t *table) all() iter.Seq[*record] {
	return func(yield func(*record) bool) {
		for row := range t.size() {
			if r := t.at(row); r != nil && !yield(r) {
				return
			}
		}
	}
}

// find returns the first record that has id, as its id or its key, and that accept, if given, allows.
func (t *table) find(id string, accept func(*record) bool) *record {
	for layer := t; layer != nil; layer = layer.base {
		for _, row := range layer.byID[id] {
			r := t.at(row)
			// The index still holds a key that the record has since changed.
			isCurrent := r != nil && (r.id == id || value.Text(r.fields[t.key]) == id)
			if isCurrent && (accept == nil || accept(r)) {
				return r
			}
		}
	}
	return nil
}

// rowOf returns the row that an id was given, even if that record is deleted, or -1.
func (t *table) rowOf(id string) int {
	for layer := t; layer != nil; layer = layer.base {
		if rows := layer.byID[id]; rows != nil {
			return rows[0]
		}
	}
	return -1
}

// add appends r, to be found by its id and by its key.
func (t *table) add(r *record) {
	r.row = t.size()
	t.rows = append(t.rows, r)
	t.index(r.id, r.row)
	if v := r.fields[t.key]; v != nil {
		t.index(value.Text(v), r.row)
	}
}

func (t *table) index(id string, row int) {
	if t.byID == nil {
		t.byID = map[string][]int{}
	}
	if id != "" {
		t.byID[id] = append(t.byID[id], row)
	}
}

// update stores and returns a new version of r.
func (t *table) update(r *record, fields map[string]any) *record {
	updated := r.with(fields)
	t.put(r.row, updated)
	if key := fields[t.key]; key != nil && !value.Equal(key, r.fields[t.key]) {
		t.index(value.Text(key), r.row)
	}
	return updated
}

// put replaces a row, or deletes it if r is nil.
func (t *table) put(row int, r *record) {
	if t.changed == nil {
		t.changed = map[int]*record{}
	}
	t.changed[row] = r
}
