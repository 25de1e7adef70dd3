package mocks

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"example.com/baton/openapi"
)

// Caller is who stands behind a handler. Calls are attributed by the handler, never by a header.
type Caller struct {
	Agent string
	// Token is the credential that the caller must send, in the way that the description names.
	// If it is empty, any credential of that kind will do.
	Token string
	// AlsoAccepts, if set, says whether another credential will do for this request.
	AlsoAccepts func(r *http.Request, credential string) bool
	// Scopes are OAuth scopes of the description, and operations as "api.operationId". Nil allows all.
	Scopes []string
	// Identify is for a program that holds several agents. If set, it gives the Agent and the Scopes
	// of each call, once that is decoded.
	Identify func(*Call) (agent string, scopes []string)
}

// An access lists the ways to be let in to an operation. Any one is enough, and with none the operation is public.
type access []requirement

// A requirement is credentials that must be sent together, and the OAuth scopes that they must have.
type requirement struct {
	credentials []credential
	scopes      []string
}

// A credential is where a security scheme puts its secret.
type credential struct {
	in, name string
	scheme   string // of an Authorization header, such as "Bearer"; empty for an API key
}

var bearer = credential{"header", "Authorization", "Bearer"}

func accessOf(description *openapi.Description, op *openapi.Operation) (ways access) {
	for _, described := range *op.Spec().Security {
		var way requirement
		for _, name := range slices.Sorted(maps.Keys(described)) {
			way.scopes = append(way.scopes, described[name]...)
			switch s := description.Security[name]; {
			case s == nil || s.Type == "mutualTLS":
				// A mock has no way to ask for this.
			case s.Type == "apiKey":
				way.credentials = append(way.credentials, credential{in: s.In, name: s.Name})
			case s.Type == "http" && !strings.EqualFold(s.Scheme, "bearer"):
				way.credentials = append(way.credentials, credential{"header", "Authorization", s.Scheme})
			default:
				way.credentials = append(way.credentials, bearer)
			}
		}
		ways = append(ways, way)
	}
	return ways
}

// text returns what r holds in the credential's place.
func (c credential) text(r *http.Request) string {
	switch c.in {
	case "query":
		return r.URL.Query().Get(c.name)
	case "cookie":
		if cookie, err := r.Cookie(c.name); err == nil {
			return cookie.Value
		}
		return ""
	}
	return r.Header.Get(c.name)
}

// check reports whether r holds a credential of this kind, and whether the caller may use it.
func (c credential) check(r *http.Request, caller *Caller) (present, right bool) {
	isRight := func(secret string) bool {
		return secret == caller.Token || caller.AlsoAccepts != nil && caller.AlsoAccepts(r, secret)
	}
	text := c.text(r)
	scheme, rest, _ := strings.Cut(text, " ")
	if c.scheme == "" {
		// An API key may follow a word of the vendor's choice, as in "Token abc" or "Token token=abc".
		return text != "", isRight(text) || isRight(strings.TrimPrefix(rest, "token="))
	}
	if !strings.EqualFold(scheme, c.scheme) {
		return false, false
	}
	if user, password, ok := r.BasicAuth(); ok && (isRight(user) || isRight(password)) {
		return true, true
	}
	rest = strings.TrimSpace(rest)
	return rest != "", isRight(rest)
}

func (c credential) String() string {
	if c.scheme != "" {
		return fmt.Sprintf("the header \"Authorization: %s ...\"", c.scheme)
	}
	return fmt.Sprintf("the %s parameter %q", c.in, c.name)
}

// isMet reports whether r holds every credential. An agent has one token, so one of them must be that. The
// others, such as an application's id, may be anything.
func (way requirement) isMet(r *http.Request, caller *Caller) bool {
	anyRight := caller.Token == "" || len(way.credentials) == 0
	for _, c := range way.credentials {
		present, right := c.check(r, caller)
		if !present {
			return false
		}
		anyRight = anyRight || right
	}
	return anyRight
}

func (ways access) isMet(r *http.Request, caller *Caller) bool {
	return len(ways) == 0 || slices.ContainsFunc(ways, func(way requirement) bool { return way.isMet(r, caller) })
}

// InScope reports whether a caller with these scopes may call an operation of the API. Nil scopes allow all.
func (a *API) InScope(operationID string, scopes []string) bool {
	op := a.description.Operation(operationID)
	return op != nil && inScope(a, op, scopes)
}

// inScope reports whether scopes name the operation, or hold all the OAuth scopes of one of its requirements.
// An operation that asks for no OAuth scope is open to whoever holds any of this API's. Nil scopes allow all.
func inScope(a *API, op *openapi.Operation, scopes []string) bool {
	held := func(scope string) bool { return slices.Contains(scopes, scope) }
	lacking := func(scope string) bool { return !held(scope) }
	if scopes == nil || held(a.qualified(op.ID)) {
		return true
	}
	asksForScopes := false
	for _, way := range accessOf(a.description, op) {
		if len(way.scopes) == 0 {
			continue
		}
		if !slices.ContainsFunc(way.scopes, lacking) {
			return true
		}
		asksForScopes = true
	}
	return !asksForScopes && slices.ContainsFunc(a.scopes(), held)
}
