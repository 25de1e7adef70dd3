package mocks

import (
	"net/http"
	"slices"
	"strconv"
	"strings"

	"example.com/baton/mocks/internal/shape"
	"example.com/baton/openapi"
)

// kind is what an operation does to its collection.
type kind string

const (
	lists   kind = "list"   // the records that match the filters
	finds   kind = "find"   // the first of them, where the response is one record
	gets    kind = "get"    // the record that the path names
	creates kind = "create" // one record, or one for each item of a list
	updates kind = "update" // the record that the path or the body names
	sets    kind = "set"    // the only record of its path, as in PUT /customers/{id}/address
	deletes kind = "delete"
	acts    kind = "action" // anything else, as in POST /invoices/{id}/void
)

// plan is how the mock answers one operation.
type plan struct {
	api    *API
	op     *openapi.Operation
	name   string // with the API's
	kind   kind
	write  bool
	owners []owner     // the records that the path names, outermost first, less the one that idParam names
	at     *collection // the path's last step
	store  *collection // whose records it reads or changes
	// idParam is the path parameter that names a record of store, if there is one.
	idParam string

	success    response
	reply      slot
	replyOwner bool // the response is the last owner, as when adding a tag answers with the ticket
	body       *shape.Shape
	input      slot
	initial    map[string]any // what a new record starts with
	succeeded  map[string]any // the fields by which a response says that all went well
	link       link           // from a new record to the last owner
	query      queryPlan
	access     access
	keyHeader  string
}

// owner is a record that a path passes through.
type owner struct {
	at    *collection
	param string
}

func (a *API) newPlan(op *openapi.Operation) *plan {
	p := &plan{api: a, op: op, name: a.qualified(op.ID), write: a.writes(op), success: a.successOf(op), body: a.bodyOf(op)}
	steps := stepsOf(op.Path)
	for i, s := range steps {
		p.at = a.byKey[s.key]
		switch {
		case s.params == nil || p.at.searches():
		case i == len(steps)-1:
			p.idParam = s.idParam()
		default:
			p.owners = append(p.owners, owner{p.at, s.idParam()})
		}
	}
	p.store = p.at.home()
	p.kind = p.classify()
	if p.kind == acts {
		p.aimAction()
	}
	p.placeRecords()
	if p.kind == creates || p.kind == updates || p.kind == sets {
		p.initial = p.initialFields()
	}
	if p.write && p.at.parent != nil {
		p.link = p.at.linkFrom(p.store)
	}
	p.succeeded = p.successFields()
	p.query, p.access, p.keyHeader = p.planQuery(), p.planAccess(), keyHeaderOf(op)
	return p
}

func (p *plan) classify() kind {
	c, method := p.at, p.op.Method
	switch {
	case p.idParam != "" && !p.write:
		return gets
	case p.idParam != "" && method == http.MethodDelete:
		return deletes
	case p.idParam != "":
		return updates
	case !p.write && p.listSlot().found:
		return lists
	case !p.write:
		return finds
	case !c.holdsRecords():
		return acts
	case c.many() || c.ops["GET"] == nil || c.listSlot(p.api.replyOf(c.ops["GET"])).found:
		if method == http.MethodPost {
			return creates
		}
		return acts
	case method == http.MethodDelete:
		return deletes
	}
	return sets
}

func (p *plan) listSlot() slot {
	if list := p.at.listSlot(p.success.shape); list.found && !p.at.searches() {
		return list
	}
	return p.store.listSlot(p.success.shape)
}

// aimAction finds the collection that an action works on. One that answers with a record of another
// collection, as POST /charges/{id}/refund may, creates that record.
func (p *plan) aimAction() {
	c := p.at
	switch {
	case c.holdsRecords():
		return
	case c.above != nil && c.above.holdsRecords():
		p.store = c.above.home()
		return
	case c.parent == nil:
		return
	}
	p.store = c.parent.home()
	if p.op.Method != http.MethodPost || p.answersWith(p.store) {
		return
	}
	for _, other := range p.api.byNoun[c.noun] {
		if p.answersWith(other.home()) {
			p.kind, p.store = creates, other.home()
			return
		}
	}
	if p.success.status == http.StatusCreated && c.schema().id != "" {
		p.kind, p.store = creates, c
	}
}

// answersWith reports whether the response holds a record of c.
func (p *plan) answersWith(c *collection) bool {
	reply, record := c.recordSlot(p.success.shape).shape, c.schema().record
	if len(reply.Names()) == 0 || len(record.Names()) == 0 {
		return false
	}
	return named(record, reply.Name) && reply.Name != "" || c.hasID(reply) && alike(reply, record) && len(reply.Names()) > 2
}

func (p *plan) placeRecords() {
	p.input = p.store.bodySlot(p.body, p.store.schema().record)
	p.reply = p.store.recordSlot(p.success.shape)
	if p.kind == lists {
		p.reply = p.listSlot()
	}
	if p.write && p.kind != acts && len(p.owners) > 0 && p.store != p.at.parent.home() {
		parent := p.at.parent.home().recordSlot(p.success.shape)
		if own := p.reply.shape; p.at.isParent(parent.shape) && (own == parent.shape || !p.reply.found) {
			p.reply, p.replyOwner = parent, true
		}
	}
}

// initialFields gives a new record the optional fields that a real server would set: a status, the
// time of its creation, and the request's defaults.
func (p *plan) initialFields() map[string]any {
	record, initial := p.store.schema().record, map[string]any{}
	for _, name := range record.Names() {
		field, sent := record.Field(name), p.input.shape.Field(name)
		stamp := among(squash(name), "created createdat createdon createddate createdtime createtime")
		if sent != nil && sent.Default != nil && field.Accepts(sent.Default) {
			initial[name] = sent.Default
		} else if stamp || name == statusField(record) {
			initial[name] = shape.Filler{}.Make(field, name)
		}
	}
	return initial
}

func (p *plan) successFields() map[string]any {
	fields, s := map[string]any{}, p.success.shape
	for _, name := range s.Names() {
		field := s.Field(name)
		switch word := squash(name); {
		case among(word, "success succeeded ok") && field.Is("boolean"):
			fields[name] = true
		case among(word, "status statuscode") && field.Is("integer"):
			fields[name] = number(p.success.status)
		case word == "status" && field.Is("string"):
			fields[name] = bestOption(field, "success ok", "ok")
		}
	}
	return fields
}

// statusField returns the field that enumerates a record's states, if it has one.
func statusField(record *shape.Shape) string {
	if name := spelt(record.Names(), "status", "state"); len(record.Field(name).Options()) > 0 {
		return name
	}
	return ""
}

// declares returns the first of statuses that the operation declares by number, else the first.
func (p *plan) declares(statuses ...int) int {
	i := slices.IndexFunc(statuses, p.hasStatus)
	return statuses[max(i, 0)]
}

func (p *plan) hasStatus(status int) bool {
	return p.op.Spec().Responses.Value(strconv.Itoa(status)) != nil
}

func (r response) isJSON() bool { return strings.Contains(r.media, "json") }
