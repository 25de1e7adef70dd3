package mocks

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/h2non/gock"

	"example.com/baton/internal/value"
)

// Stub stands in front of one operation, and answers or disturbs the calls that it matches. It sees only
// calls that are authorised and valid. Of several that match, the first that is not used up fires.
type Stub struct {
	Pos value.Pos `yaml:"-"`

	Op     string         `yaml:"op,required" doc:"The operation, as api.operationId."`
	Params map[string]any `yaml:"params" doc:"Path, query or header parameters that a call must have."`
	Body   any            `yaml:"body" doc:"A subset of the body that a call must have."`
	Agent  string         `yaml:"agent" doc:"The agent whose calls it matches. Default: any."`
	Times  int            `yaml:"times" doc:"How many calls it matches. Default: all."`

	Status     int               `yaml:"status" doc:"The status to answer with."`
	Headers    map[string]string `yaml:"headers" doc:"Headers to add to the response."`
	Response   any               `yaml:"response" doc:"The body to answer with. Default: one that fits the description."`
	RetryAfter int               `yaml:"retry_after" doc:"Seconds for a Retry-After header. The status defaults to 429."`
	Delay      time.Duration     `yaml:"delay" doc:"How long the response is held back."`
	Drop       bool              `yaml:"drop" doc:"Close the connection; the call has no effect."`
	Lose       bool              `yaml:"lose" doc:"Let the call take effect, then close the connection, or answer with the status."`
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
		return s.Pos.Errorf("%s takes no body", s.Op).WithFix("body matches the request; write response for the answer")
	case s.Status != 0 && (s.Status < 200 || s.Status > 599):
		return s.Pos.Errorf("the status %d is not from 200 to 599", s.Status)
	case s.Drop && (s.Lose || s.answers()):
		return s.Pos.Errorf("a dropped call has no effect and no response").WithFix("keep only one of drop, lose and status")
	case !s.answers() && !s.Drop && !s.Lose && s.Delay == 0 && s.Headers == nil:
		return s.Pos.Errorf("the stub for %s does nothing", s.Op).WithFix("add status, response, retry_after, delay, drop or lose")
	}
	return nil
}

func (s Stub) answers() bool { return s.Status != 0 || s.Response != nil || s.RetryAfter != 0 }

// passesOn reports whether the stateful mock gets the call as well.
func (s Stub) passesOn() bool { return s.Lose || !s.Drop && !s.answers() }

func (s Stub) hangsUp() bool { return s.Drop || s.Lose && !s.answers() }

// armedStub is a stub in one mock. gock counts its uses and times its delay. It is given a matcher of
// its own and is never registered, because gock's registry and its built-in matchers are process-wide
// and match by unanchored patterns.
type armedStub struct {
	Stub
	gock  *gock.Mocker
	fired bool
}

type exchangeKey struct{}

// AddStubs puts stubs behind those that m already has. If any is wrong, none is added.
func (m *Mock) AddStubs(stubs ...Stub) error {
	var armed []*armedStub
	for _, s := range stubs {
		a, err := m.api.arm(s)
		if err != nil {
			return err
		}
		armed = append(armed, a)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.stubs = append(m.stubs, armed...)
	return nil
}

func (a *API) arm(s Stub) (*armedStub, error) {
	params, paramsErr := value.From(s.Params)
	body, bodyErr := value.From(s.Body)
	response, responseErr := value.From(s.Response)
	if err := errors.Join(s.Check(a), paramsErr, bodyErr, responseErr); err != nil {
		return nil, err
	}
	s.Params, _ = params.(map[string]any)
	s.Body, s.Response = body, response
	op := a.operation(s.Op)
	mocker := gock.NewMock(gock.NewRequest().Times(cmp.Or(s.Times, math.MaxInt)), gock.NewResponse().Delay(s.Delay))
	mocker.SetMatcher(gock.NewEmptyMatcher())
	mocker.AddMatcher(func(r *http.Request, _ *gock.Request) (bool, error) {
		x := r.Context().Value(exchangeKey{}).(*exchange)
		return x.op == op && s.matches(x), nil
	})
	return &armedStub{Stub: s, gock: mocker}, nil
}

func (s Stub) matches(x *exchange) bool {
	for name, want := range s.Params {
		same := func(params map[string]any) bool {
			got, ok := params[name]
			return ok && (value.Subset(want, got) || value.Text(want) == value.Text(got))
		}
		if !same(x.call.Path) && !same(x.call.Query) && !same(x.call.Header) {
			return false
		}
	}
	return (s.Agent == "" || s.Agent == x.agent) && (s.Body == nil || value.Subset(s.Body, x.call.Body))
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

func (m *Mock) matchStub(x *exchange) *armedStub {
	if len(m.stubs) == 0 {
		return nil
	}
	r := new(http.Request).WithContext(context.WithValue(context.Background(), exchangeKey{}, x))
	for _, s := range m.stubs {
		if hit, _ := s.gock.Match(r); hit {
			s.fired = true
			return s
		}
	}
	return nil
}

// answer puts the stub's response in place of the mock's. The journal holds what the agent will see.
func (s *armedStub) answer(x *exchange) {
	call := x.call
	if s.hangsUp() {
		call.Stubbed, call.Status, call.Response = true, 0, nil
		return
	}
	if s.answers() {
		call.Stubbed, x.header = true, nil
		s.respond(x)
	}
	for name, text := range s.Headers {
		x.setHeader(name, text)
	}
}

func (s *armedStub) respond(x *exchange) {
	status := cmp.Or(s.Status, x.success.status)
	if s.RetryAfter != 0 {
		status = cmp.Or(s.Status, http.StatusTooManyRequests)
		x.setHeader("Retry-After", strconv.Itoa(s.RetryAfter))
	}
	declared := x.api.responseOf(x.op, status)
	switch {
	case s.Response != nil:
		x.call.Status, x.media, x.call.Response = status, cmp.Or(declared.media, jsonType), s.Response
	case status >= http.StatusBadRequest:
		x.fail(refusal{status: status, message: http.StatusText(status) + ".", words: codeWords(status)})
	default:
		if x.call.Status, x.media, x.call.Response = status, declared.media, nil; x.media != "" {
			x.call.Response = x.m.seed.filler(x.name).Make(declared.shape, "")
		}
	}
	if !s.Lose {
		// To the agent, and so to the rules, a write that was answered with success took effect.
		x.call.Effect = x.write && status < http.StatusMultipleChoices
		if !x.write && status < http.StatusMultipleChoices && x.kind == lists {
			x.call.Listed = new(len(x.reply.unwrap(x.call.Response)))
		}
	}
}

// deliver waits out the delay, and reports whether a response is to be sent. The mock is not locked.
func (s *armedStub) deliver(r *http.Request) bool {
	response, err := gock.Responder(r, s.gock.Response(), nil)
	if err != nil {
		return false
	}
	return response.Body.Close() == nil && !s.hangsUp()
}
