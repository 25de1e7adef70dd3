package mocks

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"sync"

	"example.com/baton/internal/naming"
	"example.com/baton/openapi"
)

// step is a literal segment of a path, with the parameters that follow it.
type step struct {
	word   string
	params []string
	path   string // up to and including word
	key    string // path without its parameters' names, so that {id} and {customer_id} agree
}

// idParam is the parameter that names a record. Any before it, as in /repos/{owner}/{repo}, qualify it.
func (s step) idParam() string { return s.params[len(s.params)-1] }

// stepsOf splits a path into at least one step. A custom method, as in {id}:void, is a step of its
// own, and an ending such as .json is dropped.
func stepsOf(path string) []step {
	var steps []step
	var shown, key string
	for segment := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '/' || r == ':' }) {
		_, rest, isParam := strings.Cut(segment, "{")
		if !isParam {
			segment = strings.TrimSuffix(segment, ".json")
			shown, key = shown+"/"+segment, key+"/"+segment
			steps = append(steps, step{word: segment, path: shown, key: key})
			continue
		}
		if steps == nil {
			steps = []step{{path: "/", key: "/"}}
		}
		name, _, _ := strings.Cut(rest, "}")
		last := &steps[len(steps)-1]
		last.params = append(last.params, name)
		shown, key = shown+"/{"+name+"}", key+"/{}"
	}
	if steps == nil {
		return []step{{path: "/", key: "/"}}
	}
	return steps
}

// collection is one step of the description's paths. Most hold records; the rest are actions, as in
// /invoices/{id}/void, searches, or mere prefixes. All that is here is known from the paths alone.
type collection struct {
	api         *API
	path, word  string
	depth       int         // how many steps lead to it
	parent      *collection // the nearest earlier step that has an id: /customers, for /customers/{id}/notes
	parentParam string
	above       *collection // the step just before, if that has no id: /invoices, for /invoices/search
	below       []*collection
	param       string                        // the parameter that names one record, if any path has one
	ops, items  map[string]*openapi.Operation // by method: on the path itself, and on one record
	hint        Collection
	sameAs      *collection

	noun   string
	schema func() *schema     // what its own operations say about a record
	link   func() link        // to its parent
	home   func() *collection // where its records are kept: itself, or the collection that it is a view of
}

func (a *API) addPath(op *openapi.Operation) {
	var previous, c *collection
	steps := stepsOf(op.Path)
	for i, s := range steps {
		if c = a.byKey[s.key]; c == nil {
			c = &collection{
				api: a, path: s.path, word: s.word, noun: nounOf(s.word), depth: i,
				ops: map[string]*openapi.Operation{}, items: map[string]*openapi.Operation{},
			}
			c.schema, c.home = sync.OnceValue(c.inferSchema), sync.OnceValue(c.inferHome)
			c.link = sync.OnceValue(func() link { return c.linkFrom(c.home()) })
			if i > 0 {
				c.follow(previous, steps[i-1])
			}
			a.byKey[s.key] = c
		}
		if s.params != nil && (c.param == "" || i == len(steps)-1 && op.Method == http.MethodGet && c.items["GET"] == nil) {
			c.param = s.idParam()
		}
		previous = c
	}
	ops := c.ops
	if steps[len(steps)-1].params != nil {
		ops = c.items
	}
	ops[op.Method] = cmp.Or(ops[op.Method], op)
}

func (c *collection) follow(previous *collection, s step) {
	previous.below = append(previous.below, c)
	if s.params == nil {
		c.above, c.parent, c.parentParam = previous, previous.parent, previous.parentParam
	} else {
		c.parent, c.parentParam = previous, s.idParam()
	}
}

func (a *API) indexNouns() {
	for _, c := range a.byKey {
		if c.holdsRecords() {
			a.byNoun[c.noun] = append(a.byNoun[c.noun], c)
		}
	}
	for _, same := range a.byNoun {
		slices.SortFunc(same, func(x, y *collection) int { return cmp.Or(x.depth-y.depth, cmp.Compare(x.path, y.path)) })
	}
}

// many reports whether the path stands for several records.
func (c *collection) many() bool {
	return c.param != "" || c.noun != squash(c.word) && (!naming.IsCommand(c.word) || c.ops["GET"] != nil)
}

// searches reports whether the path is another way to find the records of the step above.
func (c *collection) searches() bool {
	return c.above != nil && c.above.holdsRecords() && (c.above.many() || c.above.ops["POST"] != nil) &&
		naming.IsSearchStep(c.word)
}

func (c *collection) holdsRecords() bool {
	switch {
	case c.searches():
		return false
	case c.param != "", c.ops["GET"] != nil:
		return true
	case c.many():
		return len(c.ops) > 0 || slices.ContainsFunc(c.below, func(b *collection) bool { return len(b.ops) > 0 && !b.many() })
	}
	return c.ops["POST"] != nil && c.parent == nil && (c.above == nil || !c.above.many())
}

// scope reports whether the path is only a prefix of other collections, as /tenants/{id} often is.
// The description gives no way to read or make such a record.
func (c *collection) scope() bool {
	return len(c.ops)+len(c.items) == 0 && slices.ContainsFunc(c.below, (*collection).holdsRecords)
}

// collectionAt finds a collection by its path. An id may stand in place of a parameter, as in
// /customers/cus_1/notes; parentID is the last such one.
func (a *API) collectionAt(path string) (c *collection, parentID string) {
	key := ""
	for _, s := range stepsOf(path) {
		if next := a.byKey[key+"/"+s.word]; next != nil {
			c, key = next, key+"/"+s.word
		} else if c != nil && c.param != "" {
			key, parentID = key+"/{}", s.word
		} else {
			return nil, ""
		}
		if s.params != nil {
			key, parentID = strings.TrimSuffix(key, "/")+strings.Repeat("/{}", len(s.params)), ""
		}
	}
	if c == nil || a.byKey[key] != c || !c.holdsRecords() {
		return nil, ""
	}
	return c, parentID
}
