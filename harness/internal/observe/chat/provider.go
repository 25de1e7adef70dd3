package chat

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"example.com/baton/internal/value"
)

// Providers lists the providers. A request belongs to the first that claims it.
var Providers = []*Provider{
	azure,
	bedrock,
	gemini,
	anthropic,
	openAI,
}

// Provider is a family of model services that clients find and call in the same way.
type Provider struct {
	// Name is how recordings spell the provider.
	Name    string
	Formats []*Format
	// Hosts are patterns for the hosts at which it serves its models.
	Hosts []string
	// Home, if set, is the endpoint that its SDKs use when none is named. Its host is the first of Hosts.
	Home string
	// Endpoints are the variables that name its endpoint. If a user has set several, the first wins.
	Endpoints []string
	// Keys are the variables that hold its credentials.
	Keys []Key
	// KeyParameter is the query parameter, if any, in which a client may send the first key.
	KeyParameter string
	// Variables returns the changes to an agent's environment that lead its clients to the gateway. NAME=value sets a
	// variable, and a bare NAME removes it.
	Variables func(s Setup) []string
	// Sign replaces the credentials of out, which passes on the agent's request in. Nothing may change out afterwards.
	// It is nil where a key in a header is enough.
	Sign func(out, in *http.Request, body []byte, getenv Getenv) error

	// route reports whether a request is meant for this provider, and what it is.
	route func(r *http.Request) (Route, bool)
	// upstream returns the base URL of a live request and the escaped path below it. It gets the endpoint that the
	// user named, which may be empty. The path must start with a slash, or an agent could change the host with it.
	upstream func(endpoint string, r *http.Request, getenv Getenv) (base, path string)
	// needs names what to set if upstream gives no base URL, where that is not just the endpoint.
	needs string
	// errorBody returns an error as the provider's clients expect it. It is nil for OpenAI's and Anthropic's shape.
	errorBody func(header http.Header, status int, message string) object
}

// Key is a variable that holds a credential, and the way in which its provider expects it.
type Key struct {
	Variable string
	// Header is empty for a credential that only signs requests.
	Header string
	// Prefix stands before the credential in the header, as "Bearer " does.
	Prefix string
}

// Getenv returns the value that the user gave a variable, or "".
type Getenv func(name string) string

// first returns the value of the first variable that is set.
func (getenv Getenv) first(names ...string) string {
	for _, name := range names {
		if found := strings.TrimSpace(getenv(name)); found != "" {
			return found
		}
	}
	return ""
}

// Setup is what a provider needs to know to choose an agent's variables.
type Setup struct {
	// URL is the gateway's, with no path.
	URL    string
	Getenv Getenv
	// Placeholder returns what an agent gets in place of the credential in a variable.
	Placeholder func(variable string) string
	// Mentions reports whether the user's environment or the project's settings have a variable.
	Mentions func(variable string) bool
	// Recorded reports whether the project's recordings hold a call to the named provider.
	Recorded func(provider string) bool
	// Live says that calls are passed on to the providers.
	Live bool
	// Open says that nothing shows which providers the agents use, as in a project whose models are all scripted.
	Open bool
	// Answers says that a model call can be answered at all: live, from a script or from a recording.
	Answers bool
}

// mayUse reports whether an agent may want the named provider, which has these variables. Only then does it get
// placeholders that its user has not set, because some apps choose their provider by the variables that they find.
func (s Setup) mayUse(provider string, variables ...string) bool {
	return s.Open || s.Recorded(provider) || slices.ContainsFunc(variables, s.Mentions)
}

// placeholders returns NAME=placeholder for each variable.
func (s Setup) placeholders(variables ...string) (env []string) {
	for _, name := range variables {
		env = append(env, name+"="+s.Placeholder(name))
	}
	return env
}

// assign returns NAME=text for each name.
func assign(text string, names ...string) (env []string) {
	for _, name := range names {
		env = append(env, name+"="+text)
	}
	return env
}

// Upstream returns the URL, without a query, to which a request is passed on in a live run.
func (p *Provider) Upstream(r *http.Request, getenv Getenv) (*url.URL, error) {
	return p.UpstreamAt(getenv.first(p.Endpoints...), r, getenv)
}

// UpstreamAt is [Provider.Upstream] with another endpoint than the one that the user has named.
func (p *Provider) UpstreamAt(endpoint string, r *http.Request, getenv Getenv) (*url.URL, error) {
	base, path := p.upstream(strings.TrimRight(endpoint, "/"), r, getenv)
	if base == "" {
		return nil, errors.New("set " + cmp.Or(p.needs, p.Endpoints[0]+" to the server's URL"))
	}
	target, err := url.Parse(base + path)
	if err != nil || target.Host == "" {
		named := cmp.Or(p.EndpointVariable(getenv), p.Endpoints[0])
		return nil, fmt.Errorf("%s is not a URL such as http://127.0.0.1:8080", named)
	}
	return target, nil
}

// EndpointVariable returns the variable by which the user has named an endpoint, or "".
func (p *Provider) EndpointVariable(getenv Getenv) string {
	for _, name := range p.Endpoints {
		if getenv.first(name) != "" {
			return name
		}
	}
	return ""
}

// WriteError answers with an error that the provider's clients can read. The provider may be nil.
func (p *Provider) WriteError(w http.ResponseWriter, status int, message string) {
	body := object{"type": "error", "error": object{"type": "invalid_request_error", "message": message}}
	if p != nil && p.errorBody != nil {
		body = p.errorBody(w.Header(), status, message)
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(value.JSON(body)) // An agent that hung up needs no answer.
}
