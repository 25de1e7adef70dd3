package mocks

import (
	"net/http"
	"slices"
	"strconv"
	"sync"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
	"example.com/baton/mocks/internal/shape"
	"example.com/baton/openapi"
)

// A kind is what an operation does to its collection.
type kind string

const (
	kindList   kind = "list"   // returns the records that match the filters
	kindFind   kind = "find"   // returns the first of them, where the response is one record
	kindGet    kind = "get"    // returns the record that the path names
	kindCreate kind = "create" // adds one record, or one for each item of a list
	kindUpdate kind = "update" // changes the record that the path names
	kindSet    kind = "set"    // changes the only record of its path, as in PUT /customers/{id}/address
	kindDelete kind = "delete" // removes the record that the path names
	kindAction kind = "action" // does anything else, as in POST /invoices/{id}/void
)

// A plan is how the mock answers one operation. It never changes once it is made.
type plan struct {
	api   *API
	op    *openapi.Operation
	name  string // the operation's id, after the API's name
	kind  kind
	write bool
	plain bool // as in [Options]

	endpoint     *collection // the path's last step
	target       *collection // the collection whose records it reads or changes
	ancestors    []ancestor  // the records that the path passes through, outermost first
	idParam      string      // the path parameter that names a record of target, if there is one
	link         link        // from a new record to the last ancestor
	actsOnParent bool        // an action is about the last ancestor, and not about a record that its body names

	body      *shape.Shape
	input     slot           // where the request holds records
	chosenKey []string       // where a record in it holds its id or key, if not under the record's own name for that
	initial   map[string]any // the fields that a new record starts with
	query     queryPlan
	access    access
	keyHeader string // the header that carries an idempotency key

	success       response
	output        slot                // where the response holds records
	receipts      map[string][]string // where it holds a new record's id or key, if not in that record
	outputsParent bool                // the response is the last ancestor, as when adding a tag answers with the ticket
	outputsRecord bool                // the response holds a record of target
	successFields map[string]any      // the fields by which a response says that all went well
	outputsFile   bool                // the response is a document, such as a PDF, for which filler stands in
	setsLocation  bool                // a create gives the new record's path in a Location header
	job           *jobPlan            // nil unless the write can be polled

	// variants gives the plans for the response's other media types. It is nil if there are none.
	variants func() []variant
	// asPlain gives the plan of a plain mock.
	asPlain func() *plan
}

// An ancestor is a record that a path passes through.
type ancestor struct {
	collection *collection
	param      string
}

func newPlan(a *API, op *openapi.Operation, plain bool) *plan {
	p := &plan{
		api: a, op: op, name: a.qualified(op.ID), write: a.writes(op), plain: plain,
		body: a.contents.request(op), success: a.contents.success(op),
		access: accessOf(a.description, op), keyHeader: keyHeaderOf(op),
	}
	planner{p}.infer()
	p.asPlain = sync.OnceValue(func() *plan { return newPlan(a, op, true) })
	if len(p.success.content) > 1 {
		p.variants = sync.OnceValue(func() []variant { return planVariants(p) })
	}
	return p
}

// declares reports whether the operation declares a status by its number.
func (p *plan) declares(status int) bool {
	return p.op.Spec().Responses.Value(strconv.Itoa(status)) != nil
}

// firstDeclared returns the first of statuses that the operation declares, or else the first of all.
func (p *plan) firstDeclared(statuses ...int) int {
	return statuses[max(slices.IndexFunc(statuses, p.declares), 0)]
}

// invalidStatus returns the status with which the operation refuses an invalid request.
func (p *plan) invalidStatus() int {
	return p.firstDeclared(http.StatusBadRequest, http.StatusUnprocessableEntity)
}

// inputs returns the records that a request's body holds. With none, it returns one that is nil.
func (p *plan) inputs(body any) []map[string]any {
	if objects := objectsAt(body, p.input.keys...); objects != nil {
		return objects
	}
	return []map[string]any{nil}
}

// isStored reports whether a field of the request becomes a field of the record. One that only the
// request declares, such as a password or an option, does not.
func (p *plan) isStored(name string) bool {
	sent, own := p.input.shape.Field(name), p.target.schema()
	switch {
	case sent == nil:
		return true
	case sent.ReadOnly:
		return false
	}
	isShown := own.record.Field(name) != nil || p.output.shape.Field(name) != nil
	return isShown || name == own.id || name == own.key || len(own.record.Names()) == 0
}

// chosenID returns the id that the client gives a new record, or nil.
func (p *plan) chosenID(sent map[string]any) any {
	name := p.target.schema().id
	if id := p.chosenKeyValue(sent); id != nil && p.target.schema().key == "" {
		return id
	}
	if id := sent[name]; p.input.shape.Field(name) != nil && p.isStored(name) && !value.Blank(id) {
		return id
	}
	return nil
}

// chosenKeyValue returns what a request's record holds under chosenKey, or nil.
func (p *plan) chosenKeyValue(sent map[string]any) any {
	if v := fieldAt(sent, p.chosenKey); p.chosenKey != nil && !value.Blank(v) {
		return v
	}
	return nil
}

// attaches reports whether a create under a parent may name a record that exists already, to put it there as well.
// POST /groups/{id}/roles does that with a role_id.
func (p *plan) attaches() bool {
	return p.link.to != nil && p.target.schema().key == "" && len(p.chosenKey) == 1 && p.api.isID(p.chosenKey[0])
}

// hasOwnIDs reports whether the target's ids are its own. They are not where its id field names a record of
// another collection, as the customer_id of a customer's settings does, or where the request attaches a record.
func (p *plan) hasOwnIDs() bool {
	attachesByID := p.kind == kindCreate && p.attaches()
	return !attachesByID && p.api.referenceOf(p.target.schema().id).foreign(p.target) == nil
}

// replaces reports whether the request is the whole record. A PUT whose fields are all optional is not.
func (p *plan) replaces() bool {
	s := p.input.shape
	if p.op.Method != http.MethodPut || p.kind == kindAction || s == nil {
		return false
	}
	return len(s.Required) > 0 || s == p.target.schema().record
}

// upserts reports whether an update of an unknown id creates the record.
func (p *plan) upserts() bool {
	if p.target.hint.Upsert {
		return true
	}
	isOnlyWayToCreate := p.op.Method != http.MethodPatch && p.endpoint.ops[http.MethodPost] == nil
	saysCreate := p.declares(http.StatusCreated) || naming.NamesCreate(p.op.ID, p.op.Spec().Summary)
	return saysCreate && (p.op.Method == http.MethodPut || isOnlyWayToCreate)
}
