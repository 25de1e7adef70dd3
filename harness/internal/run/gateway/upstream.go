package gateway

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"example.com/baton/harness/internal/observe/chat"
)

// upstream returns the URL to which a live call is passed on. With no endpoint named, that is the provider's own, as in
// its SDK, unless something shows that the key is another server's. Many servers speak a provider's format.
func (s *Session) upstream(c *call) (*url.URL, error) {
	p, getenv := c.route.Provider, s.gateway.opts.Getenv
	target, noEndpoint := p.Upstream(c.in, getenv)
	if noEndpoint == nil || p.Home == "" || p.EndpointVariable(getenv) != "" {
		return target, noEndpoint
	}
	if doubt := s.doubtAboutHome(c); doubt != "" {
		return nil, fmt.Errorf("%w; it does not choose %s, because %s", noEndpoint, p.Home, doubt)
	}
	return p.UpstreamAt(p.Home, c.in, getenv)
}

// doubtAboutHome says why a call may not be meant for its provider's own host, or returns "".
func (s *Session) doubtAboutHome(c *call) string {
	g, p := s.gateway, c.route.Provider
	recorded := g.recordedProviders()
	switch {
	case !s.carriesOwnKey(c):
		return "the call would not carry the key in " + p.Keys[0].Variable
	case slices.ContainsFunc(p.Endpoints, g.mentions):
		return "an agent's env has an endpoint of its own"
	case recorded[p.Name] && !recorded[p.Hosts[0]]:
		return "the project's recordings do not name that host"
	}
	return ""
}

// carriesOwnKey reports whether a call would be passed on with the key in one of its provider's variables.
func (s *Session) carriesOwnKey(c *call) bool {
	out := c.in.Clone(c.in.Context())
	s.gateway.authorize(out, c.route.Provider, s.c.redactor().Knows)
	return slices.ContainsFunc(c.route.Provider.Keys, func(key chat.Key) bool {
		secret := s.gateway.realKey(key.Variable)
		return secret != "" && strings.TrimPrefix(out.Header.Get(key.Header), key.Prefix) == secret
	})
}

// announce names a host that the user has not named, before the run's first call to it.
func (g *Gateway) announce(p *chat.Provider, out *http.Request) {
	if p.EndpointVariable(g.opts.Getenv) != "" || g.opts.Notices == nil {
		return
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if host := out.URL.Host; !slices.Contains(g.announced, host) {
		g.announced = append(g.announced, host)
		fmt.Fprintf(g.opts.Notices, "Live model calls go to %s, since %s is not set.\n", host, p.Endpoints[0])
	}
}

// providerNames returns what a recording says of who answered a call: the provider, and its own host if the call went
// there. Any other host is left out, since it may be private or differ from run to run.
func (s *Session) providerNames(c *call) []string {
	p := c.route.Provider
	if target, err := s.upstream(c); err == nil && target.Host == p.Hosts[0] {
		return []string{p.Name, target.Host}
	}
	return []string{p.Name}
}
