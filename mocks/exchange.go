package mocks

import (
	"fmt"
	"net/http"
	"slices"

	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// exchange is one call on its way through a mock, whether it came by HTTP, by MCP or from Apply.
type exchange struct {
	*plan // nil when no operation fits
	m     *Mock
	agent string
	call  *Call
	size  int    // of the request, in bytes
	host  string // where the caller reached the mock, for links to further pages

	media  string      // of the response; empty when it has no body
	header http.Header // further headers of the response
	stub   *armedStub

	parent   *record // the innermost record that the path passes through, if the mock holds it
	parentID string
	named    []*record // the records that the request refers to
}

func (m *Mock) newExchange(p *plan, agent string) *exchange {
	x := &exchange{plan: p, m: m, agent: agent, call: &Call{API: m.api.config.Name}}
	if p != nil {
		x.call.Op, x.call.Method, x.call.Write = p.name, p.op.Method, p.write
		if p.store.holdsRecords() {
			x.call.Collection = p.store.path
		}
	}
	return x
}

// settle answers a call that has not been refused yet, and records it, all in one turn of the lock.
func (x *exchange) settle() {
	x.m.mu.Lock()
	defer x.m.mu.Unlock()
	if x.call.Fault == "" {
		x.stub = x.m.matchStub(x)
		if x.stub == nil || x.stub.passesOn() {
			x.performOnce()
		}
		if x.stub != nil {
			x.stub.answer(x)
		}
	}
	if x.call.Created == "" && x.plan != nil && x.kind == creates {
		x.call.Created = x.chosenID()
	}
	x.m.record(x)
}

// perform does what the operation means. The mock must be locked.
func (x *exchange) perform() {
	if !x.enterOwners() || x.write && !x.checkReferences() {
		return
	}
	switch x.kind {
	case lists:
		x.list()
	case finds:
		x.findOne()
	case gets:
		if r := x.addressed(); r != nil {
			x.answer(r)
		}
	case creates:
		x.create()
	case updates:
		x.update()
	case sets:
		x.set()
	case deletes:
		x.remove()
	case acts:
		x.act()
	}
	x.call.Effect = x.write && x.call.Fault == ""
}

// enterOwners checks each record that the path passes through, and that it lies under the one before.
func (x *exchange) enterOwners() bool {
	for _, o := range x.owners {
		id, t := value.Text(x.call.Path[o.param]), x.m.table(o.at.home())
		r := t.find(id, x.under(o.at))
		if known := x.m.seed.scopes[o.at]; r == nil && (id == "" || !o.at.scope() || !known[id] && len(known)+t.size() > 0) {
			x.refuseUnknown(o.at, o.param, id)
			return false
		}
		if x.parent, x.parentID = r, id; r != nil {
			x.parentID = r.id
		}
	}
	return true
}

// under returns a test for whether a record of c belongs to the current parent; nil if all do.
func (x *exchange) under(c *collection) func(*record) bool {
	if c.parent == nil || x.parentID == "" {
		return nil
	}
	l, scope := c.link(), c.parent.scope()
	var children []string // The parent may hold the link instead.
	if x.parent != nil && l.to != c.home() {
		for _, name := range []string{c.word, c.noun + "_id", c.noun + "_ids", c.noun + "Id", c.noun + "Ids"} {
			children = append(children, idsIn(x.parent.fields[name])...)
		}
	}
	parentID := x.parentID
	return func(r *record) bool {
		ids := l.ids(r)
		return slices.Contains(ids, parentID) || ids == nil && scope || slices.Contains(children, r.id)
	}
}

func (x *exchange) pathID() string { return value.Text(x.call.Path[x.idParam]) }

// addressed returns the record that the path names, or refuses the call.
func (x *exchange) addressed() *record {
	r := x.m.table(x.store).find(x.pathID(), x.under(x.at))
	if r == nil {
		x.refuseUnknown(x.at, x.idParam, x.pathID())
	}
	return r
}

func (x *exchange) refuseUnknown(c *collection, field, id string) {
	problem := fmt.Sprintf("No record in %s has the id %s. Check %s.", c.path, value.Short(id), field)
	x.refuse(http.StatusNotFound, trace.NotFound, field, problem)
}

// answer succeeds with records of the plan's collection.
func (x *exchange) answer(records ...*record) {
	store := x.store
	if x.replyOwner && x.parent != nil {
		store, records = x.at.parent.home(), []*record{x.parent}
	}
	shown := make([]any, len(records))
	for i, r := range records {
		if x.write {
			shown[i] = x.m.seed.render(store, r, x.reply.shape)
		} else {
			shown[i] = x.m.seed.show(store, r, x.reply.shape)
		}
	}
	x.succeed(shown, nil)
}

// succeed puts finished records into their envelope. If decorate is given, it adds to the envelope first.
func (x *exchange) succeed(shown []any, decorate func(envelope map[string]any)) {
	x.call.Status, x.media = x.success.status, x.success.media
	switch {
	case x.media == "":
		return
	case len(x.reply.keys) == 0:
		x.call.Response = shown[0]
		return
	}
	filler := x.m.seed.filler(x.name)
	body := wrap(filler, x.success.shape, x.reply.keys, shown)
	if envelope, ok := body.(map[string]any); ok {
		x.reportSuccess(envelope)
		if decorate != nil {
			decorate(envelope)
		}
	}
	x.call.Response, _ = filler.Fit(x.success.shape, "", body)
}

// reportSuccess sets the fields by which an envelope says that all went well. Filler would say false.
func (x *exchange) reportSuccess(envelope map[string]any) {
	for name, v := range x.succeeded {
		if _, set := envelope[name]; !set {
			envelope[name] = v
		}
	}
}

func (x *exchange) setHeader(name, text string) {
	if x.header == nil {
		x.header = http.Header{}
	}
	x.header.Set(name, text)
}
