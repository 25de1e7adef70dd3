// Package intercept serves the mocks under their APIs' own host names, for agents whose base URL is fixed in their
// code.
//
// Such an agent's requests reach Baton through the proxy variables. A [Proxy] takes those for the hosts of a [Hosts],
// and ends their TLS with a certificate from an authority that exists only for the run. Nothing is added to any
// system store: the variables of [Hosts.TrustEnv] are all that makes a client accept it.
package intercept

import (
	"errors"
	"maps"
	"net"
	"net/netip"
	"slices"
	"strings"
	"sync"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/internal/value"
	"example.com/baton/openapi"
)

// Hosts is the host names that one run's mocks answer for. It is safe for concurrent use.
type Hosts struct {
	apis      map[string][]api // by host name
	authority func() (*authority, error)
	bundles   bundles
}

// An api is one of the APIs that a host serves.
type api struct {
	name        string
	description *openapi.Description
}

// New finds the hosts of a project's APIs, whose descriptions are given by name. A host that must not be intercepted
// is an error if the project lists it, and is left out if only a description does. New opens no file and makes no key.
func New(p *project.Project, descriptions map[string]*openapi.Description, isModel func(string) bool) (*Hosts, error) {
	h := &Hosts{apis: map[string][]api{}}
	h.bundles.dir, h.bundles.needsRoots = p.Dir, len(p.Gateway.Allow) > 0
	h.authority = sync.OnceValues(func() (*authority, error) {
		return newAuthority(slices.Sorted(maps.Keys(h.apis)))
	})
	var errs []error
	for _, name := range project.Names(p.APIs) {
		listed := p.APIs[name].Hosts
		candidates := listed
		if listed == nil {
			for _, host := range p.APIs[name].DefaultHosts(descriptions[name]) {
				candidates = append(candidates, value.Name{Text: host})
			}
		}
		for _, candidate := range candidates {
			host := normalize(candidate.Text)
			switch err := checkHost(host, candidate.Pos, p.Gateway.Allow, isModel); {
			case err == nil:
				h.apis[host] = append(h.apis[host], api{name, descriptions[name]})
			case listed != nil:
				errs = append(errs, err)
			}
		}
	}
	return h, errors.Join(errs...)
}

// IsEmpty reports whether there is no host to answer for.
func (h *Hosts) IsEmpty() bool { return len(h.apis) == 0 }

// Close removes the files that [Hosts.TrustEnv] has written.
func (h *Hosts) Close() { h.bundles.remove() }

// normalize returns a host as DNS compares it: in lower case, and without a final dot.
func normalize(host string) string { return strings.TrimSuffix(strings.ToLower(host), ".") }

// withoutPort returns the normalized host of HOST or HOST:PORT.
func withoutPort(address string) string {
	if host, _, err := net.SplitHostPort(address); err == nil {
		address = host
	}
	return normalize(address)
}

// checkHost says why a mock may not answer for a host, or returns nil.
func checkHost(host string, at value.Pos, allow []string, isModel func(string) bool) error {
	// Clients read an entry of NO_PROXY as the host and all that lie under it.
	isAllowed := func(entry string) bool { return isWithin(host, strings.TrimLeft(withoutPort(entry), "*.")) }
	_, notAnAddress := netip.ParseAddr(host)
	switch {
	case notAnAddress == nil || isWithin(host, "localhost"):
		return at.Errorf("a mock cannot answer for %s, which is an IP address or this machine", value.Short(host)).
			WithFix("give the agent its URL in a variable, and name that under url_env")
	case !isHostName(host):
		return at.Errorf("%s is no host name", value.Short(host)).
			WithFix("write only the name, as in api.example.com, with no scheme, port, path or wildcard")
	case isModel(host):
		return at.Errorf("%s is a model's host, which no mock may answer for", host).
			WithFix("remove it; Baton's gateway answers the calls to models")
	case slices.ContainsFunc(allow, isAllowed):
		return at.Errorf("%s is under gateway.allow, so agents reach the real one", host).
			WithFix("remove it from one of the two")
	}
	return nil
}

// isWithin reports whether host is domain, or lies under it.
func isWithin(host, domain string) bool { return host == domain || strings.HasSuffix(host, "."+domain) }

// isHostName reports whether a certificate can hold a lower-case name (RFC 1123).
func isHostName(host string) bool {
	const maxName, maxLabel = 253, 63
	for label := range strings.SplitSeq(host, ".") {
		onlyLegal := strings.Trim(label, "abcdefghijklmnopqrstuvwxyz0123456789-") == ""
		if label == "" || len(label) > maxLabel || !onlyLegal || strings.Trim(label, "-") != label {
			return false
		}
	}
	return len(host) <= maxName
}
