package mocks

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/openapi"
)

// admit copies a decoded request into the call. It refuses a caller that is not authenticated, an operation outside
// the caller's scopes and an invalid request, in that order.
func (h *handler) admit(x *exchange, request openapi.Request, key string, authenticated bool) *refusal {
	call, p := x.call, x.plan
	call.Path, call.Query, call.Header, call.Body = request.Path, request.Query, request.Header, request.Body
	delete(call.Header, p.keyHeader)
	if p.write {
		call.Key = cmp.Or(key, keyInBody(call.Body))
	}
	h.hideCredentials(call)
	scopes := h.identify(x)
	switch {
	case !authenticated:
		return unauthorized(x)
	case !inScope(h.mock.api, p.op, scopes):
		return forbidden(p)
	case len(request.Problems) > 0:
		return invalid(p, request)
	}
	return nil
}

// withIDHeaders adds to the declared headers of a request those that are named like an id, as X-Customer-Id is, so
// that the ids in them are traced too. One that only names the request, as X-Request-Id does, is left out.
func withIDHeaders(declared map[string]any, sent http.Header) map[string]any {
	for name, lines := range sent {
		if !naming.IsIDField(name) || naming.IsRequestKey(name) {
			continue
		}
		if naming.Pick(slices.Collect(maps.Keys(declared)), name) == "" {
			declared = mergePatch(declared, map[string]any{name: strings.Join(lines, ",")})
		}
	}
	return declared
}

// identify attributes a decoded call to its agent, and returns that agent's scopes.
func (h *handler) identify(x *exchange) (scopes []string) {
	if h.caller.Identify == nil {
		return h.caller.Scopes
	}
	x.agent, scopes = h.caller.Identify(x.call)
	return scopes
}

// hideCredentials keeps secrets out of the journal.
func (h *handler) hideCredentials(call *Call) {
	for _, s := range h.mock.api.description.Security {
		if s.Type == "apiKey" && s.In == "query" {
			delete(call.Query, s.Name)
			call.URL = withoutParam(call.URL, s.Name)
		}
		for name := range call.Header {
			if strings.EqualFold(name, s.Name) || strings.EqualFold(name, "Authorization") {
				delete(call.Header, name)
			}
		}
	}
}

func withoutParam(address, name string) string {
	path, query, _ := strings.Cut(address, "?")
	pairs := slices.DeleteFunc(strings.Split(query, "&"), func(pair string) bool {
		key, _, _ := strings.Cut(pair, "=")
		key, _ = url.QueryUnescape(key)
		return key == name
	})
	return strings.TrimSuffix(path+"?"+strings.Join(pairs, "&"), "?")
}

func unauthorized(x *exchange) *refusal {
	var wanted []string
	for _, c := range x.plan.access[0].credentials {
		wanted = append(wanted, c.String())
		if c.scheme != "" {
			x.setHeader("WWW-Authenticate", c.scheme)
		}
	}
	problem := "The credential is missing or wrong. Send it as " + strings.Join(wanted, " and ") + "."
	return &refusal{status: http.StatusUnauthorized, fault: trace.Unauthorized, message: problem}
}

func forbidden(p *plan) *refusal {
	problem := p.name + " is outside this token's scopes."
	if len(p.access) > 0 && len(p.access[0].scopes) > 0 {
		problem += " It needs " + strings.Join(p.access[0].scopes, " and ") + "."
	}
	return &refusal{status: http.StatusForbidden, fault: trace.Forbidden, message: problem}
}

func invalid(p *plan, request openapi.Request) *refusal {
	status := p.invalidStatus()
	if request.Unsupported {
		status = http.StatusUnsupportedMediaType
	}
	problem := "The request is invalid: " + strings.Join(request.Problems, "; ") + "."
	return &refusal{status: status, fault: trace.Invalid, message: problem}
}
