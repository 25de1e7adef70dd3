package mocks

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"example.com/baton/harness/source"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
	"example.com/baton/mocks/internal/shape"
)

// Data is the starting records, by collection path. A record is a JSON object, and needs only the
// fields that matter. Under a nested path it names its parent in a field, or the path holds the id.
type Data = map[string][]any

// Seed is checked and indexed starting data. It never changes, and any number of mocks may share it.
type Seed struct {
	api       *API
	tables    map[*collection]*table
	ids       map[string]bool                 // every id that the data holds, as a record's own or as a reference
	prefixes  map[string][]*collection        // the collections whose ids start with, say, "cus_"
	parentIDs map[*collection]map[string]bool // the ids of each collection under which records are nested
	filler    shape.Filler                    // makes up no id that the data holds
}

// Seed checks data against the description, and reports the first mistake of each collection. The
// records are kept, not copied, and must hold what encoding/json gives with UseNumber; [Start] takes
// any Go value.
func (a *API) Seed(data Data) (*Seed, error) {
	return a.SeedAt(data, func(string, int) source.Pos { return source.Pos{} })
}

// SeedAt is [API.Seed] for data from files. Each mistake is a [*source.Error], for which place is asked where a
// record stands, or with the index -1, where the collection's path does.
func (a *API) SeedAt(data Data, place func(collection string, index int) source.Pos) (*Seed, error) {
	s := &Seed{
		api: a, tables: map[*collection]*table{}, ids: map[string]bool{},
		prefixes: map[string][]*collection{}, parentIDs: map[*collection]map[string]bool{},
	}
	texts := sync.OnceValue(func() map[string]bool { return textsIn(data) })
	s.filler = shape.Filler{
		IsID: a.isID, Taken: func(id string) bool { return s.ids[id] },
		IsSeeded: func(text string) bool { return texts()[strings.ToLower(text)] },
	}
	for _, records := range data {
		value.Scalars(records, func(at value.Loc, text string) {
			if a.isID(at.Field()) {
				s.ids[text] = true
			}
		})
	}
	var errs []error
	seen := map[recordKey]bool{}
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

// textsIn returns all the values in data, in lower case.
func textsIn(data Data) map[string]bool {
	texts := map[string]bool{}
	for _, records := range data {
		value.Scalars(records, func(_ value.Loc, text string) { texts[strings.ToLower(text)] = true })
	}
	return texts
}

// A recordKey is what no two records may share.
type recordKey struct {
	home         *collection
	parentID, id string
}

// addAll adds the records that are listed under one path. It returns the first mistake, with its record's index.
func (s *Seed) addAll(path string, records []any, seen map[recordKey]bool) (int, *source.Error) {
	c, parentID := s.api.collections.at(path)
	if c == nil {
		return -1, value.Name{Text: path}.Unknown("collection", s.api.Collections())
	}
	home := c.home()
	if s.tables[home] == nil {
		s.tables[home] = &table{key: home.schema().key}
	}
	adder := seeder{seed: s, listedUnder: c, home: home, parentID: parentID, seen: seen}
	if c.parent != nil {
		adder.link = c.link()
	}
	for i, item := range records {
		if err := adder.add(item); err != nil {
			err.Cause = fmt.Sprintf("record %d of %s: %s", i+1, path, err.Cause)
			return i, err
		}
	}
	return 0, nil
}

// A seeder adds the records that are listed under one path.
type seeder struct {
	seed        *Seed
	listedUnder *collection
	home        *collection
	link        link
	parentID    string // the id that the path holds in place of a parameter, if any
	seen        map[recordKey]bool
}

func (s seeder) add(item any) *source.Error {
	fields, ok := item.(map[string]any)
	if !ok {
		return &source.Error{Cause: value.Short(item) + " is not a mapping", Fix: "write each record as {field: value}"}
	}
	if problem := checkFields(s.home, fields, s.link.fields); problem != "" {
		return &source.Error{Cause: problem}
	}
	own, r := s.home.schema(), s.newRecord(fields)
	if err := s.linkToParent(r); err != nil {
		return err
	}
	key := recordKey{home: s.home, id: r.id}
	if s.home.parent != nil {
		key.parentID = r.parentID
	}
	if r.id != "" && s.seen[key] {
		cause := fmt.Sprintf("an earlier record has the %s %s", own.id, r.id)
		return &source.Error{Cause: cause, Fix: "give each record its own"}
	}
	s.seen[key] = true
	s.seed.ids[r.id] = true
	if prefix := naming.Prefix(r.id); prefix != "" && !slices.Contains(s.seed.prefixes[prefix], s.home) {
		s.seed.prefixes[prefix] = append(s.seed.prefixes[prefix], s.home)
	}
	s.seed.tables[s.home].add(r)
	return nil
}

// newRecord returns a record with these fields, and with a made-up id if they hold none.
func (s seeder) newRecord(fields map[string]any) *record {
	own, r := s.home.schema(), &record{fields: fields, seeded: true}
	if own.id == "" {
		return r
	}
	if fields[own.id] == nil {
		row, field := strconv.Itoa(s.seed.tables[s.home].size()), own.record.Field(own.id)
		id := s.seed.filler.Salted(s.home.path+row).Make(field, "id")
		if field == nil {
			id = value.Text(id) + row
		}
		r.fields = maps.Clone(fields)
		r.fields[own.id] = id
	}
	r.id = value.Text(r.fields[own.id])
	return r
}

// linkToParent ties a nested record to the parent that it names, or that its path does.
func (s seeder) linkToParent(r *record) *source.Error {
	parent := s.listedUnder.parent
	if parent == nil {
		return nil
	}
	switch ids := s.link.parentIDs(r); {
	case ids != nil:
		r.parentID = ids[0]
	case s.parentID != "":
		r.parentID = s.parentID
		r.fields = maps.Clone(r.fields)
		s.link.set(r.fields, s.home.schema().record, s.parentID)
	case parent.isPrefixOnly():
		return nil
	default:
		field, param := s.link.fields[0], s.listedUnder.parentParam
		return &source.Error{
			Cause: "it does not say which record of " + parent.path + " it belongs to",
			Fix:   fmt.Sprintf("add the field %s, or write the id in place of {%s}", field, param),
		}
	}
	r.parent = s.link.to
	if s.seed.parentIDs[parent] == nil {
		s.seed.parentIDs[parent] = map[string]bool{}
	}
	s.seed.parentIDs[parent][r.parentID] = true
	return nil
}

// checkFields says what is wrong with fields that a person wrote for a record of c, or returns "". The id and the
// links to a parent need not be declared.
func checkFields(c *collection, fields map[string]any, links []string) string {
	own := c.schema()
	if !own.record.Is("object") {
		return ""
	}
	if own.record.Closed() {
		fields = maps.Clone(fields)
		maps.DeleteFunc(fields, func(name string, _ any) bool {
			return own.record.Field(name) == nil && (name == own.id || slices.Contains(links, name))
		})
	}
	return own.record.Mismatch(nil, fields)
}
