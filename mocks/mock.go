package mocks

import (
	"errors"
	"fmt"
	"maps"
	"sync"

	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// Options are the settings of one [Mock].
type Options struct {
	Stubs []Stub
	// Record is given each call, in the order of their effects and before the response is sent.
	// It runs under the mock's lock, so it must not call the mock.
	Record func(trace.Event)
	// Journal is how many of the latest calls [Mock.Journal] keeps. With 0 it keeps none.
	// Older calls also go once the requests and pages that are kept pass 64 MiB.
	Journal int
}

// Call is one request and its response, as a journal holds it.
type Call = trace.Call

// Mock is an API with state of its own. It is safe for concurrent use; calls take effect one at a time.
type Mock struct {
	api     *API
	seed    *Seed
	options Options

	mu      sync.Mutex
	tables  map[*collection]*table
	keys    map[string]firstUse // by idempotency key
	stubs   []*armedStub
	journal journal
}

// New returns a mock that starts from s. Its changes are its own, and s is not copied.
func (s *Seed) New(options Options) (*Mock, error) {
	m := &Mock{api: s.api, seed: s, options: options}
	if err := m.AddStubs(options.Stubs...); err != nil {
		return nil, err
	}
	return m, nil
}

func (m *Mock) table(c *collection) *table {
	t := m.tables[c]
	if t == nil {
		if t = (&table{base: m.seed.tables[c]}); t.base != nil {
			t.minter = t.base.minter
		}
		if m.tables == nil {
			m.tables = map[*collection]*table{}
		}
		m.tables[c] = t
	}
	return t
}

// Apply performs a call that was made earlier, with no HTTP, credential, validation or stub, and does
// not record it. Calls applied in their first order mint the same ids. If the mock refuses the call,
// the error says why, and the call is returned as well.
func (m *Mock) Apply(agent, operationID string, path, query, header map[string]any, body any) (*Call, error) {
	op := m.api.operation(operationID)
	if op == nil {
		return nil, m.api.unknownOperation(value.Name{Text: operationID})
	}
	x := m.newExchange(m.api.plans[op](), agent)
	x.call.Path, x.call.Query, x.call.Header, x.call.Body = path, query, header, body
	x.call.URL = urlOf(op, path, query)
	m.mu.Lock()
	defer m.mu.Unlock()
	if x.perform(); x.call.Fault != "" {
		return x.call, fmt.Errorf("%s's call to %s was refused: %s", agent, x.call.Op, x.call.Problem)
	}
	return x.call, nil
}

// Patch merges fields into the record of a collection that has the same id, as if someone else had
// changed it. A null removes a field.
func (m *Mock) Patch(collection string, fields map[string]any) error {
	c, parentID := m.api.collectionAt(collection)
	if c == nil {
		return value.Name{Text: collection}.Unknown("collection", m.api.Collections())
	}
	c = c.home()
	if problem := c.misfit(fields, nil); problem != "" {
		return errors.New(problem)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	id, t := c.schema().id, m.table(c)
	for r := range t.all() {
		if (id == "" || r.id == value.Text(fields[id])) && (parentID == "" || r.ownerID == parentID) {
			t.put(r.row, r.with(merged(r.fields, fields)))
			return nil
		}
	}
	return fmt.Errorf("no record of %s has the %s %s", collection, id, value.Short(fields[id]))
}

// merged applies a JSON merge patch (RFC 7396) to a copy of fields.
func merged(fields, patch map[string]any) map[string]any {
	out := make(map[string]any, len(fields)+len(patch))
	maps.Copy(out, fields)
	for name, v := range patch {
		switch v := v.(type) {
		case nil:
			delete(out, name)
		case map[string]any:
			old, _ := out[name].(map[string]any)
			out[name] = merged(old, v)
		default:
			out[name] = v
		}
	}
	return out
}
