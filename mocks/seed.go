package mocks

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// Data is the starting records, by collection path. A record is a JSON object, and needs only the
// fields that matter. Under a nested path it names its parent in a field, or the path holds the id.
type Data = map[string][]any

// Seed is checked and indexed starting data. It never changes, and any number of mocks may share it.
type Seed struct {
	api      *API
	tables   map[*collection]*table
	ids      map[string]bool          // every id that the data holds, as a record's own or as a reference
	prefixes map[string][]*collection // the collections whose ids start with, say, "cus_"
	scopes   map[*collection]map[string]bool
}

// Seed checks data against the description, and reports the first mistake of each collection. The
// records are kept, not copied, and must hold what encoding/json gives with UseNumber; [Start] takes
// any Go value.
func (a *API) Seed(data Data) (*Seed, error) {
	return a.SeedAt(data, func(string, int) value.Pos { return value.Pos{} })
}

// SeedAt is [API.Seed] for data from files. For a mistake, place is asked where a record stands, or
// with the index -1, where the collection's path does.
func (a *API) SeedAt(data Data, place func(collection string, index int) value.Pos) (*Seed, error) {
	s := &Seed{
		api: a, tables: map[*collection]*table{}, ids: map[string]bool{},
		prefixes: map[string][]*collection{}, scopes: map[*collection]map[string]bool{},
	}
	for _, records := range data {
		value.Walk(records, func(at value.Loc, v any) bool {
			if kind := value.TypeOf(v); (kind == "string" || kind == "number") && a.isID(at.Field()) {
				s.ids[value.Text(v)] = true
			}
			return true
		})
	}
	var errs []error
	seen := map[identity]bool{}
	for _, path := range slices.Sorted(maps.Keys(data)) {
		if index, err := s.addAll(path, data[path], seen); err != nil {
			err.Pos = place(path, index)
			errs = append(errs, err)
		}
	}
	if errs != nil {
		return nil, errors.Join(errs...)
	}
	for c, t := range s.tables {
		t.minter = newMinter(c, t)
	}
	return s, nil
}

// identity is what no two records may share.
type identity struct {
	home        *collection
	ownerID, id string
}

// addAll returns the first mistake, with the index of its record.
func (s *Seed) addAll(path string, records []any, seen map[identity]bool) (int, *value.Error) {
	c, parentID := s.api.collectionAt(path)
	if c == nil {
		return -1, value.Name{Text: path}.Unknown("collection", s.api.Collections())
	}
	home := c.home()
	if s.tables[home] == nil {
		s.tables[home] = &table{}
	}
	in := seeding{Seed: s, at: c, home: home, parentID: parentID, seen: seen}
	if c.parent != nil {
		in.link = c.link()
	}
	for i, item := range records {
		if err := in.add(item); err != nil {
			err.Cause = fmt.Sprintf("record %d of %s: %s", i+1, path, err.Cause)
			return i, err
		}
	}
	return 0, nil
}

// seeding adds the records that are listed under one path.
type seeding struct {
	*Seed
	at, home *collection
	link     link
	parentID string
	seen     map[identity]bool
}

func (s seeding) add(item any) *value.Error {
	fields, ok := item.(map[string]any)
	if !ok {
		return &value.Error{Cause: value.Short(item) + " is not a mapping", Fix: "write each record as {field: value}"}
	}
	own, t := s.home.schema(), s.tables[s.home]
	if problem := s.home.misfit(fields, s.link.fields); problem != "" {
		return &value.Error{Cause: problem}
	}
	r := &record{fields: fields, seeded: true}
	if own.id != "" && fields[own.id] == nil {
		filler := s.filler(s.home.path + strconv.Itoa(t.size()))
		r.fields = maps.Clone(fields)
		r.fields[own.id] = filler.Make(own.record.Field(own.id), "id")
		if own.record.Field(own.id) == nil {
			r.fields[own.id] = value.Text(r.fields[own.id]) + strconv.Itoa(t.size())
		}
	}
	if own.id != "" {
		r.id = value.Text(r.fields[own.id])
	}
	if err := s.adopt(r); err != nil {
		return err
	}
	who := identity{home: s.home, id: r.id}
	if s.home.parent != nil {
		who.ownerID = r.ownerID
	}
	if r.id != "" && s.seen[who] {
		return &value.Error{Cause: fmt.Sprintf("an earlier record has the %s %s", own.id, r.id), Fix: "give each record its own"}
	}
	s.seen[who], s.ids[r.id] = true, true
	if prefix := naming.Prefix(r.id); prefix != "" && !slices.Contains(s.prefixes[prefix], s.home) {
		s.prefixes[prefix] = append(s.prefixes[prefix], s.home)
	}
	t.add(r, own.key)
	return nil
}

// adopt ties a nested record to its parent.
func (s seeding) adopt(r *record) *value.Error {
	parent := s.at.parent
	if parent == nil {
		return nil
	}
	ids := s.link.ids(r)
	switch {
	case ids == nil && s.parentID != "":
		ids, r.fields = []string{s.parentID}, maps.Clone(r.fields)
		s.link.set(r.fields, s.home.schema().record, s.parentID)
	case ids == nil && parent.scope():
		return nil
	case ids == nil:
		return &value.Error{
			Cause: "it does not say which record of " + parent.path + " it belongs to",
			Fix:   fmt.Sprintf("add the field %s, or write the id in place of {%s}", s.link.fields[0], s.at.parentParam),
		}
	}
	r.owner, r.ownerID = s.link.to, ids[0]
	if s.scopes[parent] == nil {
		s.scopes[parent] = map[string]bool{}
	}
	s.scopes[parent][r.ownerID] = true
	return nil
}

// misfit says what is wrong with fields that a person wrote. Links to a parent need not be declared.
func (c *collection) misfit(fields map[string]any, links []string) string {
	own := c.schema()
	if own.record.Closed() {
		fields = maps.Clone(fields)
		maps.DeleteFunc(fields, func(name string, _ any) bool {
			return own.record.Field(name) == nil && (name == own.id || slices.Contains(links, name))
		})
	}
	if !own.record.Is("object") {
		return ""
	}
	return own.record.Misfit(nil, fields)
}
