package mocks

import (
	"cmp"
	"context"
	"errors"
	"math"
	"net/http"
	"strconv"

	"github.com/h2non/gock"

	"example.com/baton/internal/value"
)

// An activeStub is a stub in one mock. gock counts its uses and times its delay. It is given a matcher of
// its own and is never registered, because gock's registry and its built-in matchers are process-wide
// and match by unanchored patterns.
type activeStub struct {
	Stub
	gock  *gock.Mocker
	fired bool
}

// exchangeKey is the context key under which gock's matcher gets the exchange.
type exchangeKey struct{}

// activate checks a stub, and turns the Go values in it into JSON values.
func activate(s Stub, a *API) (*activeStub, error) {
	params, paramsErr := value.From(s.Params)
	body, bodyErr := value.From(s.Body)
	response, responseErr := value.From(s.Response)
	if err := errors.Join(s.Check(a), paramsErr, bodyErr, responseErr); err != nil {
		return nil, err
	}
	s.Params, s.Body, s.Response = value.AsObject(params), body, response
	op := a.operation(s.Op)
	mocker := gock.NewMock(gock.NewRequest().Times(cmp.Or(s.Times, math.MaxInt)), gock.NewResponse().Delay(s.Delay))
	mocker.SetMatcher(gock.NewEmptyMatcher())
	mocker.AddMatcher(func(r *http.Request, _ *gock.Request) (bool, error) {
		x := r.Context().Value(exchangeKey{}).(*exchange)
		return x.plan.op == op && s.matches(x), nil
	})
	return &activeStub{Stub: s, gock: mocker}, nil
}

// matchStub returns the first stub that matches a call and is not used up, or nil. The mock must be locked.
func matchStub(stubs []*activeStub, x *exchange) *activeStub {
	if len(stubs) == 0 {
		return nil
	}
	r := new(http.Request).WithContext(context.WithValue(context.Background(), exchangeKey{}, x))
	for _, s := range stubs {
		if hit, _ := s.gock.Match(r); hit {
			s.fired = true
			return s
		}
	}
	return nil
}

// answer puts the stub's response in place of the mock's, so that the journal holds what the agent will see.
func (s *activeStub) answer(present presenter) {
	x := present.x
	if s.hangsUp() {
		x.call.Stubbed = true
		x.call.Status, x.call.Response = 0, nil
		return
	}
	if s.answers() {
		x.call.Stubbed = true
		x.header = nil
		s.respond(present)
	}
	for name, text := range s.Headers {
		x.setHeader(name, text)
	}
}

func (s *activeStub) respond(present presenter) {
	x, p := present.x, present.x.plan
	status := cmp.Or(s.Status, p.success.status)
	if s.RetryAfter != 0 {
		status = cmp.Or(s.Status, http.StatusTooManyRequests)
		x.setHeader("Retry-After", strconv.Itoa(s.RetryAfter))
	}
	declared := p.api.contents.response(p.op, status)
	x.call.Status, x.call.Response, x.media = status, nil, declared.media
	switch {
	case s.Response != nil:
		x.call.Response, x.media = s.Response, cmp.Or(declared.media, jsonType)
	case status >= http.StatusBadRequest:
		present.refusal(&refusal{status: status, message: http.StatusText(status) + "."})
	case declared.media != "":
		x.call.Response = present.store.filler(p.name).Make(declared.shape, "")
	}
	if s.Lose || status >= http.StatusMultipleChoices {
		return
	}
	// To the agent, and so to the rules, a write that was answered with success took effect.
	x.call.Effect = p.write
	if p.kind == kindList {
		x.call.Listed = new(len(objectsAt(x.call.Response, p.output.keys...)))
	}
}

// deliver waits out the delay, and reports whether a response is to be sent. The mock must not be locked.
func (s *activeStub) deliver(r *http.Request) bool {
	response, err := gock.Responder(r, s.gock.Response(), nil)
	if err != nil {
		return false
	}
	return response.Body.Close() == nil && !s.hangsUp()
}
