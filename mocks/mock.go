package mocks

import (
	"errors"
	"fmt"
	"sync"

	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
	"example.com/baton/openapi"
)

// Options are the settings of one [Mock].
type Options struct {
	// Record is given each call, in the order of their effects and before the response is sent.
	// It runs under the mock's lock, so it must not call the mock.
	Record func(trace.Event)
	// Journal is how many of the latest calls [Mock.Journal] keeps. With 0 it keeps none.
	// Older calls also go once the requests and pages that are kept pass 64 MiB.
	Journal int
	// Plain fills in responses as older recordings hold them: with no example, no distinct items in a list, and no new
	// record or id in an unusual envelope.
	Plain bool
}

// Call is one request and its response, as a journal holds it.
type Call = trace.Call

// Mock is an API with state of its own. It is safe for concurrent use; calls take effect one at a time.
type Mock struct {
	api     *API
	options Options

	mu      sync.Mutex // guards all that follows
	store   *store
	keys    usedKeys
	stubs   []*activeStub
	journal journal
}

// New returns a mock that starts from s. Its changes are its own, and s is not copied.
func (s *Seed) New(options Options) *Mock {
	return &Mock{api: s.api, options: options, store: newStore(s, options.Plain), keys: usedKeys{}}
}

// process answers a call and records it, all in one turn of the lock. A call that was refused on its way in
// gets that refusal, and meets no stub.
func (m *Mock) process(x *exchange, refused *refusal) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if refused == nil {
		x.stub = matchStub(m.stubs, x)
		if x.stub == nil || x.stub.passesOn() {
			refused = m.performOnce(x)
		}
	}
	present := presenter{x, m.store}
	if refused != nil {
		present.refusal(refused)
	}
	if x.stub != nil {
		x.stub.answer(present)
	}
	if p := x.plan; x.call.Created == "" && p != nil && p.kind == kindCreate {
		// An id that the client chose is no invention, even if the record was not made.
		if id := p.chosenID(p.inputs(x.call.Body)[0]); id != nil && p.hasOwnIDs() {
			x.call.Created = value.Text(id)
		}
	}
	if limit := m.options.Journal; limit > 0 {
		m.journal.add(entry{x.call, x.size}, limit)
	}
	if m.options.Record != nil {
		m.options.Record(trace.Event{Kind: trace.Called, Agent: x.agent, Call: x.call})
	}
}

// performOnce performs a call, unless its idempotency key was used before.
func (m *Mock) performOnce(x *exchange) *refusal {
	if replayed, refused := m.keys.replay(x); replayed || refused != nil {
		return refused
	}
	if refused := m.perform(x); refused != nil {
		return refused
	}
	m.keys.remember(x)
	return nil
}

// perform does what the operation means. The mock must be locked.
func (m *Mock) perform(x *exchange) *refusal {
	at, refused := locate(x, m.store)
	if refused != nil {
		return refused
	}
	if !x.plan.write {
		return reader{at}.read()
	}
	named, refused := checkReferences(x, m.store)
	if refused != nil {
		return refused
	}
	w := writer{at, named}
	if refused := w.write(); refused != nil {
		return refused
	}
	x.call.Effect, x.call.SetsOnly = true, w.setsOnly()
	if job := x.plan.job; job != nil {
		jobStarter{at, job}.start()
	}
	return nil
}

// Apply performs a call that was made earlier, with no HTTP, credential, validation or stub, and does
// not record it. Calls applied in their first order mint the same ids. If the mock refuses the call,
// the error says why, and the call is returned as well.
func (m *Mock) Apply(agent, operationID string, path, query, header map[string]any, body any) (*Call, error) {
	op := m.api.operation(operationID)
	if op == nil {
		return nil, m.api.unknownOperation(value.Name{Text: operationID})
	}
	x := newExchange(m.api, m.planOf(op), agent)
	x.call.Path, x.call.Query, x.call.Header, x.call.Body = path, query, header, body
	x.call.URL = urlOf(op, path, query)
	m.mu.Lock()
	defer m.mu.Unlock()
	if refused := m.perform(x); refused != nil {
		presenter{x, m.store}.refusal(refused)
		return x.call, fmt.Errorf("%s's call to %s was refused: %s", agent, x.call.Op, x.call.Problem)
	}
	return x.call, nil
}

// Patch merges fields into the record of a collection that has the same id, as if someone else had
// changed it. A null removes a field.
func (m *Mock) Patch(collection string, fields map[string]any) error {
	c, parentID := m.api.collections.at(collection)
	if c == nil {
		return value.Name{Text: collection}.Unknown("collection", m.api.Collections())
	}
	c = c.home()
	if problem := checkFields(c, fields, nil); problem != "" {
		return errors.New(problem)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	idField, t := c.schema().id, m.store.table(c)
	for r := range t.all() {
		sameID := idField == "" || r.id == value.Text(fields[idField])
		if sameID && (parentID == "" || r.parentID == parentID) {
			t.update(r, mergePatch(r.fields, fields))
			return nil
		}
	}
	return fmt.Errorf("no record of %s has the %s %s", collection, idField, value.Short(fields[idField]))
}

func (m *Mock) planOf(op *openapi.Operation) *plan {
	if m.options.Plain {
		return m.api.plans[op]().asPlain()
	}
	return m.api.plans[op]()
}
