package engine

import (
	"net/http"

	"example.com/baton/harness/internal/run/intercept"
	"example.com/baton/harness/internal/run/lane"
	"example.com/baton/internal/secrets"
	"example.com/baton/openapi"
)

// findHosts returns the host names at which the suite's mocks answer.
func findHosts(s *Suite) (*intercept.Hosts, error) {
	descriptions := map[string]*openapi.Description{}
	for name, api := range s.APIs {
		descriptions[name] = api.Description()
	}
	return intercept.New(s.Project, descriptions, s.gateway.IsModelHost)
}

// openHosts has the slot's proxy answer for the APIs' own hosts, with the slot's own mocks.
func openHosts(s *Suite, slot *lane.Slot) error {
	if slot.Running || s.hosts.IsEmpty() {
		return nil
	}
	mocks := map[string]http.Handler{}
	for name, spec := range s.Project.APIs {
		mocks[name] = slot.Endpoint(spec.URLEnv)
	}
	e := slot.Endpoint(gatewayEndpoint)
	e.Divert(s.hosts.Proxy(mocks, e.CountConnection))
	if s.options.Funcs[slot.Agent.Name] == nil { // A Go function's client needs no certificate.
		slot.FinalEnv = s.hosts.TrustEnv
	}
	return nil
}

// isPlaceholderAtOwnHost reports whether an agent has sent, to an API's own host, what it was given in place of a
// secret. Such an agent sends the variable that it always has, and knows nothing of Baton's token.
func isPlaceholderAtOwnHost(r *http.Request, credential string) bool {
	return intercept.Intercepted(r) && secrets.HasPlaceholder(credential)
}
