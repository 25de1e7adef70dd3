package rules

import (
	"path"
	"strings"

	"example.com/baton/harness/internal/project"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// Records is what the rules need to know of a scenario's data. Its cases share one.
type Records struct {
	shapes map[string]shape // of the ids, by prefix
	nouns  map[string]bool  // the kinds of id, by the name of a field or a collection
	keys   map[string]bool  // the fields that identify a collection's records
	ids    map[string]bool
	stamps map[string]bool // UUIDs, timestamps and dates, which no agent minted
}

// NewRecords studies records, given by API and collection. idField names a collection's key.
func NewRecords(p *project.Project, seeds map[string]map[string][]any, idField func(api, collection string) string) *Records {
	r := &Records{shapes: map[string]shape{}, nouns: map[string]bool{}, keys: map[string]bool{}, ids: map[string]bool{}, stamps: map[string]bool{}}
	fields := map[string]bool{}
	for api, collections := range seeds {
		for collection, records := range collections {
			key := idField(api, collection)
			r.nouns[noun(path.Base(collection))], r.keys[key] = len(records) > 0 || r.nouns[noun(path.Base(collection))], true
			scalars(records, func(at value.Loc, text string, _ bool) {
				if field := at.Field(); field == key && len(at) == 2 || isIDField(p, field) {
					r.ids[text], fields[field] = true, true
					learnShape(r.shapes, text)
				}
				for _, stamp := range stampsAndDays(at.Field(), text) {
					r.stamps[stamp] = true
				}
			})
		}
	}
	for field := range fields {
		r.nouns[noun(field)] = true
	}
	delete(r.nouns, "")
	return r
}

// noun returns the kind that a field or a collection is named for: customerIDs and customers have the same.
func noun(name string) string { return strings.Join(stems(bare(naming.Words(name))), " ") }

// bare returns words without a closing "id".
func bare(words []string) []string {
	if n := len(words); n > 0 && stem(words[n-1]) == "id" {
		return words[:n-1]
	}
	return words
}

// HasID reports whether a record has this id.
func (r *Records) HasID(id string) bool { return r.ids[id] }
