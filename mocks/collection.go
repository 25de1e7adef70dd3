package mocks

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"sync"

	"example.com/baton/internal/naming"
	"example.com/baton/mocks/internal/shape"
	"example.com/baton/openapi"
)

// A collection is one step of the description's paths. Most hold records. The rest are actions, as in
// /invoices/{id}/void, searches, or mere prefixes. Its plain fields are known from the paths alone.
type collection struct {
	api   *API
	path  string
	word  string // the step itself, such as credit-notes
	noun  string // its squashed singular, such as creditnote
	depth int    // how many steps lead to it
	param string // the parameter that names one record, if any path has one

	parent      *collection // the nearest earlier step that has an id: /customers, for /customers/{id}/notes
	parentParam string      // the parameter that holds that id
	above       *collection // the step just before, if that has no id: /invoices, for /invoices/search
	below       []*collection

	ops     map[string]*openapi.Operation // on the path itself, by method
	itemOps map[string]*openapi.Operation // on one record, by method

	hint   Collection
	sameAs *collection

	// These need the description's schemas, and so are inferred on first use.
	schema func() *recordSchema
	link   func() link        // from its records to their parent
	home   func() *collection // where its records are kept: itself, or the collection that it is a view of
	// idKeysIn returns the keys under which an object of some shape shows the id of a record, or nil.
	idKeysIn func(*shape.Shape) []string
}

func newCollection(a *API, s step, depth int) *collection {
	c := &collection{
		api: a, path: s.path, word: s.word, noun: naming.SquashSingular(s.word), depth: depth,
		ops: map[string]*openapi.Operation{}, itemOps: map[string]*openapi.Operation{},
	}
	c.schema = sync.OnceValue(func() *recordSchema { return inferRecordSchema(c) })
	c.home = sync.OnceValue(func() *collection { return inferHome(c) })
	c.link = sync.OnceValue(func() link { return inferLink(c, c.home()) })
	c.idKeysIn = naming.Remembered(maxRemembered, func(s *shape.Shape) []string { return findIDKeys(c, s) })
	return c
}

// placeUnder makes c follow the collection of the step before it.
func (c *collection) placeUnder(previous *collection, previousStep step) {
	previous.below = append(previous.below, c)
	if previousStep.params != nil {
		c.parent, c.parentParam = previous, previousStep.idParam()
		return
	}
	c.above = previous
	c.parent, c.parentParam = previous.parent, previous.parentParam
}

// isPlural reports whether the path stands for several records.
func (c *collection) isPlural() bool {
	if c.param != "" {
		return true
	}
	return c.noun != naming.Squash(c.word) && (!naming.IsCommand(c.word) || c.ops[http.MethodGet] != nil)
}

// isSearch reports whether the path is another way to find the records of the step above.
func (c *collection) isSearch() bool {
	above := c.above
	if above == nil || !above.holdsRecords() {
		return false
	}
	return (above.isPlural() || above.ops[http.MethodPost] != nil) && naming.IsSearchStep(c.word)
}

func (c *collection) holdsRecords() bool {
	switch {
	case c.isSearch():
		return false
	case c.param != "", c.ops[http.MethodGet] != nil:
		return true
	case c.isPlural():
		isAction := func(below *collection) bool { return len(below.ops) > 0 && !below.isPlural() }
		return len(c.ops) > 0 || slices.ContainsFunc(c.below, isAction)
	}
	return c.ops[http.MethodPost] != nil && c.parent == nil && (c.above == nil || !c.above.isPlural())
}

// isStatusOfParent reports whether the path reads how a job is getting on, as /jobs/{id}/status does.
func (c *collection) isStatusOfParent() bool {
	isBelowJob := c.above == nil && c.parent != nil && naming.IsJob(c.parent.word)
	return isBelowJob && c.param == "" && c.ops[http.MethodGet] != nil && naming.IsStatusField(c.word)
}

// isPrefixOnly reports whether the path only leads to other collections, as /tenants/{id} often does.
// The description gives no way to read or make such a record.
func (c *collection) isPrefixOnly() bool {
	hasOperations := len(c.ops)+len(c.itemOps) > 0 || pollOperation(c) != nil
	return !hasOperations && slices.ContainsFunc(c.below, (*collection).holdsRecords)
}

// collections indexes the collections of one API.
type collections struct {
	byKey  map[string]*collection   // by path, with the parameters' names left out
	byNoun map[string][]*collection // those that hold records, shallowest first
	jobs   []*collection            // those whose names say that they may hold jobs, deepest first
}

func newCollections(a *API) *collections {
	all := &collections{byKey: map[string]*collection{}, byNoun: map[string][]*collection{}}
	for _, op := range a.description.Operations() {
		all.addOperation(a, op)
	}
	for _, c := range all.byKey {
		if c.holdsRecords() {
			all.byNoun[c.noun] = append(all.byNoun[c.noun], c)
		}
		if c.param != "" && naming.IsJob(c.word) {
			all.jobs = append(all.jobs, c)
		}
	}
	for _, same := range all.byNoun {
		slices.SortFunc(same, func(x, y *collection) int {
			return cmp.Or(x.depth-y.depth, cmp.Compare(x.path, y.path))
		})
	}
	slices.SortFunc(all.jobs, func(x, y *collection) int {
		return cmp.Or(y.depth-x.depth, cmp.Compare(x.path, y.path))
	})
	return all
}

// addOperation adds a collection for each new step of the operation's path, and files op under the last.
func (all *collections) addOperation(a *API, op *openapi.Operation) {
	var previous, c *collection
	steps := stepsOf(op.Path)
	for i, s := range steps {
		c = all.byKey[s.key]
		if c == nil {
			c = newCollection(a, s, i)
			if i > 0 {
				c.placeUnder(previous, steps[i-1])
			}
			all.byKey[s.key] = c
		}
		// Paths may disagree on the parameter's name. The one that reads a record knows best.
		readsRecord := i == len(steps)-1 && op.Method == http.MethodGet && c.itemOps[http.MethodGet] == nil
		if s.params != nil && (c.param == "" || readsRecord) {
			c.param = s.idParam()
		}
		previous = c
	}
	ops := c.ops
	if steps[len(steps)-1].params != nil {
		ops = c.itemOps
	}
	ops[op.Method] = cmp.Or(ops[op.Method], op)
}

// at finds a collection that holds records by its path, or returns nil. An id may stand in place of a parameter,
// as in /customers/cus_1/notes, and parentID is the last such id.
func (all *collections) at(path string) (c *collection, parentID string) {
	key := ""
	for _, s := range stepsOf(path) {
		switch next := all.byKey[key+"/"+s.word]; {
		case next != nil:
			c = next
			key += "/" + s.word
		case c != nil && c.param != "":
			parentID = s.word
			key += "/{}"
		default:
			return nil, ""
		}
		if s.params != nil {
			parentID = ""
			key = strings.TrimSuffix(key, "/") + strings.Repeat("/{}", len(s.params))
		}
	}
	if c == nil || all.byKey[key] != c || !c.holdsRecords() {
		return nil, ""
	}
	return c, parentID
}
