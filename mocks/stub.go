package mocks

import (
	"maps"
	"slices"
	"time"

	"example.com/baton/harness/source"
	"example.com/baton/internal/value"
)

// Stub stands in front of one operation, and answers or disturbs the calls that it matches. It sees only
// calls that are authorised and valid. Of several that match, the first that is not used up fires.
type Stub struct {
	Pos source.Pos `yaml:"-"` // where it was written, for error messages

	Op     string         `yaml:"op,required" doc:"The operation, as api.operationId."`
	Params map[string]any `yaml:"params" doc:"Path, query or header parameters that a call must have."`
	Body   any            `yaml:"body" doc:"A subset of the body that a call must have."`
	Agent  string         `yaml:"agent" doc:"The agent whose calls it matches. Default: any."`
	Times  int            `yaml:"times" doc:"How many calls it matches. Default: all."`

	Status  int               `yaml:"status" doc:"The status to answer with."`
	Headers map[string]string `yaml:"headers" doc:"Headers to add to the response."`

	Response   any `yaml:"response" doc:"The body to answer with. Default: one that fits the description."`
	RetryAfter int `yaml:"retry_after" doc:"Seconds for a Retry-After header. The status defaults to 429."`

	Delay time.Duration `yaml:"delay" doc:"How long the response is held back."`

	Drop bool `yaml:"drop" doc:"Close the connection; the call has no effect."`
	Lose bool `yaml:"lose" doc:"Let the call take effect, then close the connection, or answer with the status."`
}

// Check reports a stub that could never match a call to a, or that would do nothing.
func (s Stub) Check(a *API) error {
	op := a.operation(s.Op)
	if op == nil {
		return a.unknownOperation(value.Name{Text: s.Op, Pos: s.Pos})
	}
	var params []string
	for _, p := range op.Spec().Parameters {
		params = append(params, p.Value.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Params)) {
		if !slices.Contains(params, name) {
			return value.Name{Text: name, Pos: s.Pos}.Unknown("parameter", params)
		}
	}
	switch {
	case s.Body != nil && op.Spec().RequestBody == nil:
		return s.Pos.Errorf("%s takes no body", s.Op).
			WithFix("body matches the request; write response for the answer")
	case s.Status != 0 && (s.Status < 200 || s.Status > 599):
		return s.Pos.Errorf("the status %d is not from 200 to 599", s.Status)
	case s.Drop && (s.Lose || s.answers()):
		return s.Pos.Errorf("a dropped call has no effect and no response").
			WithFix("keep only one of drop, lose and status")
	case !s.answers() && !s.Drop && !s.Lose && s.Delay == 0 && s.Headers == nil:
		return s.Pos.Errorf("the stub for %s does nothing", s.Op).
			WithFix("add status, response, retry_after, delay, drop or lose")
	}
	return nil
}

// answers reports whether the stub has a response of its own.
func (s Stub) answers() bool { return s.Status != 0 || s.Response != nil || s.RetryAfter != 0 }

// passesOn reports whether the stateful mock gets the call as well.
func (s Stub) passesOn() bool { return s.Lose || !s.Drop && !s.answers() }

// hangsUp reports whether the connection closes with no response.
func (s Stub) hangsUp() bool { return s.Drop || s.Lose && !s.answers() }

// matches reports whether a call to the stub's operation has the agent, the parameters and the body that it asks for.
func (s Stub) matches(x *exchange) bool {
	for name, want := range s.Params {
		isIn := func(params map[string]any) bool {
			got, ok := params[name]
			return ok && (value.Subset(want, got) || value.Text(want) == value.Text(got))
		}
		if !isIn(x.call.Path) && !isIn(x.call.Query) && !isIn(x.call.Header) {
			return false
		}
	}
	return (s.Agent == "" || s.Agent == x.agent) && (s.Body == nil || value.Subset(s.Body, x.call.Body))
}

// AddStubs puts stubs behind those that m already has. If any is wrong, none is added.
func (m *Mock) AddStubs(stubs ...Stub) error {
	var added []*activeStub
	for _, s := range stubs {
		active, err := activate(s, m.api)
		if err != nil {
			return err
		}
		added = append(added, active)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.stubs = append(m.stubs, added...)
	return nil
}

// Unfired returns the stubs that no call has matched.
func (m *Mock) Unfired() (stubs []Stub) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, s := range m.stubs {
		if !s.fired {
			stubs = append(stubs, s.Stub)
		}
	}
	return stubs
}
