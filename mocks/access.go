package mocks

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"example.com/baton/harness/trace"
)

// Caller is who stands behind a handler. Calls are attributed by the handler, never by a header.
type Caller struct {
	Agent string
	// Token is the credential that the caller must send, in the way that the description names.
	// If it is empty, any credential of that kind will do.
	Token string
	// Scopes are OAuth scopes of the description, and operations as "api.operationId". Nil allows all.
	Scopes []string
	// Identify is for a program that holds several agents. If set, it gives the Agent and the Scopes
	// of each call, once that is decoded.
	Identify func(*Call) (agent string, scopes []string)
}

// identify returns the caller as it stands for this call.
func (x *exchange) identify(caller Caller) Caller {
	if caller.Identify != nil {
		caller.Agent, caller.Scopes = caller.Identify(x.call)
		x.agent = caller.Agent
	}
	return caller
}

// access lists the ways to be let in to an operation; any one is enough. With none, it is public.
type access []requirement

// requirement is credentials that must be sent together.
type requirement struct {
	credentials []credential
	scopes      []string
}

// credential is where a security scheme puts its secret.
type credential struct {
	in, name string
	scheme   string // of an Authorization header, such as "Bearer"; empty for an API key
}

func (p *plan) planAccess() (ways access) {
	for _, described := range *p.op.Spec().Security {
		var way requirement
		for _, name := range slices.Sorted(maps.Keys(described)) {
			way.scopes = append(way.scopes, described[name]...)
			switch s := p.api.description.Security[name]; {
			case s == nil || s.Type == "mutualTLS":
			case s.Type == "apiKey":
				way.credentials = append(way.credentials, credential{in: s.In, name: s.Name})
			case s.Type == "http" && !strings.EqualFold(s.Scheme, "bearer"):
				way.credentials = append(way.credentials, credential{"header", "Authorization", s.Scheme})
			default:
				way.credentials = append(way.credentials, bearer())
			}
		}
		ways = append(ways, way)
	}
	return ways
}

func bearer() credential { return credential{"header", "Authorization", "Bearer"} }

// sent reports whether r holds a credential of this kind, and whether that is the token.
func (c credential) sent(r *http.Request, token string) (present, right bool) {
	var secret string
	switch c.in {
	case "query":
		secret = r.URL.Query().Get(c.name)
	case "cookie":
		if cookie, err := r.Cookie(c.name); err == nil {
			secret = cookie.Value
		}
	default:
		secret = r.Header.Get(c.name)
	}
	scheme, rest, _ := strings.Cut(secret, " ")
	if c.scheme == "" { // An API key may follow a word of the vendor's choice: "Token abc", "Token token=abc".
		return secret != "", secret == token || strings.TrimPrefix(rest, "token=") == token
	}
	if !strings.EqualFold(scheme, c.scheme) {
		return false, false
	}
	if strings.EqualFold(scheme, "basic") {
		if user, password, ok := r.BasicAuth(); ok && (user == token || password == token) {
			return true, true
		}
	}
	rest = strings.TrimSpace(rest)
	return rest != "", rest == token
}

func (c credential) String() string {
	if c.scheme != "" {
		return fmt.Sprintf("the header \"Authorization: %s ...\"", c.scheme)
	}
	return fmt.Sprintf("the %s parameter %q", c.in, c.name)
}

// met reports whether r holds every credential. An agent has one token, so one must be that; the
// others, such as an application's id, may be anything.
func (way requirement) met(r *http.Request, token string) bool {
	anyRight := token == "" || len(way.credentials) == 0
	for _, c := range way.credentials {
		present, right := c.sent(r, token)
		if !present {
			return false
		}
		anyRight = anyRight || right
	}
	return anyRight
}

func (ways access) met(r *http.Request, token string) bool {
	return len(ways) == 0 || slices.ContainsFunc(ways, func(way requirement) bool { return way.met(r, token) })
}

// admit refuses a caller that is not authenticated, or whose scopes leave the operation out.
func (x *exchange) admit(caller Caller, authenticated bool) {
	switch {
	case !authenticated:
		var wanted []string
		for _, c := range x.access[0].credentials {
			wanted = append(wanted, c.String())
			if c.scheme != "" {
				x.setHeader("WWW-Authenticate", c.scheme)
			}
		}
		problem := "The credential is missing or wrong. Send it as " + strings.Join(wanted, " and ") + "."
		x.refuse(http.StatusUnauthorized, trace.Unauthorized, "", problem)
	case caller.Scopes != nil && !x.allows(caller.Scopes):
		problem := x.name + " is outside this token's scopes."
		if len(x.access) > 0 && len(x.access[0].scopes) > 0 {
			problem += " It needs " + strings.Join(x.access[0].scopes, " and ") + "."
		}
		x.refuse(http.StatusForbidden, trace.Forbidden, "", problem)
	}
}

// allows reports whether scopes name the operation, or hold all the OAuth scopes of one of its
// requirements. An operation that asks for no OAuth scope is open to whoever holds any of this API's.
func (p *plan) allows(scopes []string) bool {
	held := func(scope string) bool { return slices.Contains(scopes, scope) }
	if held(p.name) {
		return true
	}
	scoped := false
	for _, way := range p.access {
		scoped = scoped || len(way.scopes) > 0
		if len(way.scopes) > 0 && !slices.ContainsFunc(way.scopes, func(scope string) bool { return !held(scope) }) {
			return true
		}
	}
	return !scoped && slices.ContainsFunc(p.api.description.Scopes(), held)
}

// hideCredentials keeps secrets out of the journal.
func (x *exchange) hideCredentials() {
	for _, s := range x.m.api.description.Security {
		if s.Type == "apiKey" && s.In == "query" {
			delete(x.call.Query, s.Name)
			x.call.URL = withoutParam(x.call.URL, s.Name)
		}
		for name := range x.call.Header {
			if strings.EqualFold(name, s.Name) || strings.EqualFold(name, "Authorization") {
				delete(x.call.Header, name)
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
