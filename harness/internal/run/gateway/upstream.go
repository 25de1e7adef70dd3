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
	switch recorded := s.gateway.recordedProviders(); {
	case slices.ContainsFunc(p.Endpoints, s.gateway.mentions):
		return nil, fmt.Errorf("%w, since an agent's env has an endpoint of its own", noEndpoint)
	case recorded[p.Name] && !recorded[p.Hosts[0]]:
		return nil, fmt.Errorf("%w, since the recordings do not name %s as their server", noEndpoint, p.Hosts[0])
	case s.carriesOwnKey(c):
		return p.UpstreamAt(p.Home, c.in, getenv)
	case s.gateway.realKey(p.Keys[0].Variable) == "":
		return nil, fmt.Errorf("set %s, or %s for another server than %s",
			p.Keys[0].Variable, p.Endpoints[0], p.Hosts[0])
	}
	return nil, fmt.Errorf("%w, since the agent sends another key than %s", noEndpoint, p.Keys[0].Variable)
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
