package gateway

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"example.com/baton/harness/internal/observe/chat"
)

// IsModelHost reports whether a lower-case host name is a provider's, or that of an endpoint which the user has named.
func (g *Gateway) IsModelHost(host string) bool {
	matchesHost := func(pattern string) bool {
		matches, _ := path.Match(pattern, host) // The patterns are well formed.
		return matches
	}
	namesHost := func(variable string) bool {
		endpoint, err := url.Parse(g.opts.Getenv(variable))
		return err == nil && strings.EqualFold(endpoint.Hostname(), host)
	}
	return slices.ContainsFunc(chat.Providers, func(p *chat.Provider) bool {
		return slices.ContainsFunc(p.Hosts, matchesHost) || slices.ContainsFunc(p.Endpoints, namesHost)
	})
}
