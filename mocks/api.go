// Package mocks turns an OpenAPI description into a stateful API.
//
// Nothing is written for any one API. Collections, ids, envelopes, filters and pages are inferred from
// the description, so a record that was created can be read back, and an id that names nothing gets 404.
//
// [Load] reads a description once. [API.Seed] checks the starting records, and [Seed.New] gives a
// [Mock] with state of its own, at no cost in their number. In a plain Go test, [Start] does all three.
package mocks

import (
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
	"example.com/baton/mocks/internal/shape"
	"example.com/baton/openapi"
)

// Config says what a description cannot. The zero value suits most APIs.
type Config struct {
	Name        string                // the "billing" of "billing.createRefund"
	Reads       []string              // operations that change nothing, although they are POSTs
	IDs         []string              // id fields whose names do not look like ids
	Collections map[string]Collection // corrections, by collection path
}

// Collection corrects what is inferred about one collection. An empty field corrects nothing.
type Collection struct {
	Pos        value.Pos
	ID         string            // the field that holds a record's id
	Prefix     string            // what minted ids start with
	Envelope   string            // the dotted place of the records in a list response
	Parent     string            // in a nested collection, the field that holds the parent's id
	SameAs     string            // the collection whose records this path serves
	References []string          // request fields that must name one of its records
	Filters    map[string]string // for a query parameter, a field and perhaps an operator: "total gte"
	Upsert     bool              // a PUT to an unknown id creates the record
}

// API is a description and what is inferred from it. It holds no records, and is safe for
// concurrent use. An operation's schemas are resolved when it, or its collection, is first used.
type API struct {
	config      Config
	description *openapi.Description
	shapes      shape.Set
	byKey       map[string]*collection   // by path, with the parameters' names left out
	byNoun      map[string][]*collection // shallowest first
	plans       map[*openapi.Operation]func() *plan
	hintedRefs  map[string]*collection
	references  sync.Map // by field name
	tools       func() []tool

	warningsMu sync.Mutex
	warnings   []string
}

// Load reads the description in the file spec. Mistakes in it, or in cfg, are of type *value.Error.
func Load(spec string, cfg Config) (*API, error) {
	description, err := openapi.Load(spec)
	if err != nil {
		return nil, err
	}
	return FromDescription(description, cfg)
}

// FromDescription is [Load] for a description that is already read, such as an embedded one.
func FromDescription(description *openapi.Description, cfg Config) (*API, error) {
	a := &API{
		config: cfg, description: description,
		byKey: map[string]*collection{}, byNoun: map[string][]*collection{},
		plans: map[*openapi.Operation]func() *plan{}, hintedRefs: map[string]*collection{},
	}
	a.tools = sync.OnceValue(a.listTools)
	for _, op := range description.Operations() {
		a.addPath(op)
		a.plans[op] = sync.OnceValue(func() *plan { return a.newPlan(op) })
	}
	a.indexNouns()
	var errs []error
	for _, path := range slices.Sorted(maps.Keys(cfg.Collections)) {
		errs = append(errs, a.addHint(path, cfg.Collections[path]))
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	return a, a.checkHints()
}

// Description returns the description that a is made from.
func (a *API) Description() *openapi.Description { return a.description }

// Warnings tells of the description's flaws that have come to light, and of each filter that was sent
// to any of its mocks and could not be applied.
func (a *API) Warnings() []string {
	a.warningsMu.Lock()
	defer a.warningsMu.Unlock()
	return slices.Concat(a.description.Warnings(), slices.Sorted(slices.Values(a.warnings)))
}

func (a *API) warn(text string) {
	a.warningsMu.Lock()
	defer a.warningsMu.Unlock()
	if len(a.warnings) < 100 && !slices.Contains(a.warnings, text) {
		a.warnings = append(a.warnings, text)
	}
}

// Collections returns the sorted paths under which records can be seeded.
func (a *API) Collections() []string {
	var paths []string
	for _, c := range a.byKey {
		if c.holdsRecords() {
			paths = append(paths, c.path)
		}
	}
	slices.Sort(paths)
	return paths
}

// IDField returns the field that holds the ids of a collection's records, or "" if they have none.
func (a *API) IDField(collection string) string {
	if c, _ := a.collectionAt(collection); c != nil {
		return c.home().schema().id
	}
	return ""
}

// IsWrite reports whether an operation changes data. The id may start with the API's name.
func (a *API) IsWrite(operationID string) bool {
	op := a.operation(operationID)
	return op != nil && a.writes(op)
}

func (a *API) writes(op *openapi.Operation) bool {
	switch op.Method {
	case http.MethodGet, http.MethodHead, http.MethodOptions, http.MethodTrace, "QUERY":
		return false
	}
	declaredRead := slices.ContainsFunc(a.config.Reads, func(id string) bool { return a.operation(id) == op })
	return !declaredRead && !a.isReadByPost(op)
}

// isReadByPost reports whether op is a POST whose path promises a read, as /customers/query does. In doubt it is
// a write, because a write that is taken for a read could let a case pass that should fail.
func (a *API) isReadByPost(op *openapi.Operation) bool {
	steps := stepsOf(op.Path)
	last := steps[len(steps)-1]
	if op.Method != http.MethodPost || last.params != nil {
		return false
	}
	if strings.EqualFold(last.word, "search") {
		return true
	}
	c := a.byKey[last.key]
	if !naming.IsReadingStep(last.word) || naming.NamesWrite(op.ID) {
		return false
	}
	// Under a collection, the verb reads that collection. Elsewhere a bare /query may run any statement, and
	// /lookup-tables may be a collection of its own.
	ownRecords := c.param != "" || c.many()
	return !ownRecords && (c.searches() || len(naming.Words(last.word)) > 1)
}

// operation finds an operation by its id, with or without the API's name.
func (a *API) operation(id string) *openapi.Operation {
	if bare, ok := strings.CutPrefix(id, a.qualified("")); ok && a.description.Operation(bare) != nil {
		id = bare
	}
	return a.description.Operation(id)
}

func (a *API) qualified(operationID string) string {
	if a.config.Name == "" {
		return operationID
	}
	return a.config.Name + "." + operationID
}

func (a *API) unknownOperation(id value.Name) error {
	var known []string
	for _, op := range a.description.Operations() {
		known = append(known, a.qualified(op.ID))
	}
	return id.Unknown("operation", known)
}

func (a *API) isID(field string) bool {
	return naming.IsIDField(field) || slices.Contains(a.config.IDs, field)
}
