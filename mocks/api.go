package mocks

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"example.com/baton/harness/source"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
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
	Pos        source.Pos        // where it was written, for error messages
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
	contents    contents
	collections *collections
	referenceOf func(field string) reference
	plans       map[*openapi.Operation]func() *plan
	tools       func() []tool
	scopes      func() []string // all OAuth scopes of the description
	warnings    warnings

	declaredReferences map[string]*collection // by the configuration, for each field
}

// maxRemembered bounds what an API remembers of each kind of answer. No description comes near it.
const maxRemembered = 100_000

// Load reads the description in the file spec. A mistake in it, or in cfg, is a [*source.Error].
func Load(spec string, cfg Config) (*API, error) {
	description, err := openapi.Load(spec)
	if err != nil {
		return nil, err
	}
	return FromDescription(description, cfg)
}

// FromDescription is [Load] for a description that is already read, such as an embedded one.
func FromDescription(description *openapi.Description, cfg Config) (*API, error) {
	a := &API{config: cfg, description: description, plans: map[*openapi.Operation]func() *plan{}}
	a.collections = newCollections(a)
	a.declaredReferences = map[string]*collection{}
	a.referenceOf = naming.Remembered(maxRemembered, func(field string) reference { return inferReference(a, field) })
	a.scopes = sync.OnceValue(description.Scopes)
	a.tools = sync.OnceValue(func() []tool { return toolsOf(a) })
	for _, op := range description.Operations() {
		a.plans[op] = sync.OnceValue(func() *plan { return newPlan(a, op, false) })
	}
	if err := applyHints(a); err != nil {
		return nil, err
	}
	return a, nil
}

// Description returns the description that a is made from.
func (a *API) Description() *openapi.Description { return a.description }

// Warnings returns a sentence for each flaw of the description that has come to light, for each filter
// that was sent to any of its mocks and could not be applied, and for a caller that was offered too many tools.
func (a *API) Warnings() []string {
	return slices.Concat(a.description.Warnings(), a.warnings.sorted())
}

// Collections returns the sorted paths under which records can be seeded.
func (a *API) Collections() []string {
	var paths []string
	for _, c := range a.collections.byKey {
		if c.holdsRecords() {
			paths = append(paths, c.path)
		}
	}
	slices.Sort(paths)
	return paths
}

// IDField returns the field that holds the ids of a collection's records, or "" if they have none.
func (a *API) IDField(collection string) string {
	if c, _ := a.collections.at(collection); c != nil {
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
	last := lastStep(op.Path)
	if op.Method != http.MethodPost || last.params != nil {
		return false
	}
	c, success := a.collections.byKey[last.key], a.contents.success(op)
	// Some frameworks answer every POST with 201, so it shows a creation only where no list comes with it.
	creates := success.status == http.StatusCreated && !slotFinder{c.home()}.list(success.shape).found
	if !naming.IsReadingStep(last.word) || naming.NamesWrite(op.ID) || creates && !naming.IsRead(op.ID) {
		return false
	}
	if strings.EqualFold(last.word, "search") {
		return true
	}
	// Under a collection, the verb reads that collection. Elsewhere a bare /query may run any statement, and
	// /lookup-tables may be a collection of its own.
	return !c.isPlural() && (c.isSearch() || len(naming.Words(last.word)) > 1)
}

// operation finds an operation by its id, with or without the API's name.
func (a *API) operation(id string) *openapi.Operation {
	if bare, ok := strings.CutPrefix(id, a.qualified("")); ok && a.description.Operation(bare) != nil {
		id = bare
	}
	return a.description.Operation(id)
}

// qualified puts the API's name in front of an operation's id.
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

// isID reports whether a field holds ids, by its name or by the configuration.
func (a *API) isID(field string) bool {
	return naming.IsIDField(field) || slices.Contains(a.config.IDs, field)
}

// maxWarnings bounds the warnings of one API, since a caller can provoke any number.
const maxWarnings = 100

// warnings is a set of sentences that is safe for concurrent use.
type warnings struct {
	mu    sync.Mutex
	texts []string
}

func (w *warnings) add(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.texts) < maxWarnings && !slices.Contains(w.texts, text) {
		w.texts = append(w.texts, text)
	}
}

func (w *warnings) sorted() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Sorted(slices.Values(w.texts))
}
