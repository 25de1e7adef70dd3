package gateway

import (
	"net/url"
	"path"
	"slices"
	"strings"
)

// modelHosts are patterns for the hosts at which the providers serve their models.
var modelHosts = []string{
	"api.openai.com", "*.openai.azure.com", "*.services.ai.azure.com", "api.anthropic.com",
	"generativelanguage.googleapis.com", "*aiplatform.googleapis.com", "bedrock-runtime*.amazonaws.com",
}

// IsModelHost reports whether a lower-case host name is a provider's, or that of an endpoint which the user has named.
func (g *Gateway) IsModelHost(host string) bool {
	for _, p := range providers {
		for _, variable := range p.urls {
			endpoint, err := url.Parse(g.opts.Getenv(variable))
			if err == nil && strings.EqualFold(endpoint.Hostname(), host) {
				return true
			}
		}
	}
	return slices.ContainsFunc(modelHosts, func(pattern string) bool {
		matches, _ := path.Match(pattern, host) // The patterns are well formed.
		return matches
	})
}
