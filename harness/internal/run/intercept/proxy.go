package intercept

import (
	"context"
	"net/http"
	"slices"
	"strings"
)

// A Proxy takes one agent's requests for the APIs' hosts to that agent's own mocks.
type Proxy struct {
	hosts       *Hosts
	mocks       map[string]http.Handler // by API name
	countTunnel func(change int64)
	// open ends when end is called, and each tunnel with it.
	open context.Context
	end  context.CancelFunc
}

// Proxy returns the proxy for an agent whose mocks are given by API name. countTunnel is told +1 before a connection
// is taken over from its server, and -1 when it has ended, so that a case can wait for the last call in it.
func (h *Hosts) Proxy(mocks map[string]http.Handler, countTunnel func(change int64)) *Proxy {
	open, end := context.WithCancel(context.Background())
	return &Proxy{hosts: h, mocks: mocks, countTunnel: countTunnel, open: open, end: end}
}

// Serves reports whether a request is addressed to one of the hosts, on any port.
func (p *Proxy) Serves(r *http.Request) bool { return p.hosts.apis[withoutPort(r.URL.Host)] != nil }

// ServeHTTP answers a request for which [Proxy.Serves] holds. For a CONNECT, it returns once the tunnel is set up.
func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	host := withoutPort(r.URL.Host)
	toMock := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		marked := r.WithContext(context.WithValue(r.Context(), interceptedKey{}, true))
		p.mocks[p.hosts.apiFor(host, r)].ServeHTTP(w, marked)
	})
	if r.Method != http.MethodConnect {
		toMock(w, r)
		return
	}
	ca, err := p.hosts.authority()
	if err == nil {
		err = p.openTunnel(w, ca.server, toMock)
	}
	if err != nil {
		http.Error(w, "baton: "+err.Error(), http.StatusBadGateway)
	}
}

// Close ends the tunnels that are still open.
func (p *Proxy) Close() { p.end() }

type interceptedKey struct{}

// Intercepted reports whether a request has reached a mock under its API's own host name.
func Intercepted(r *http.Request) bool { return r.Context().Value(interceptedKey{}) != nil }

// apiFor returns the name of the API that a request is meant for, of those that share a host. It is the one that
// describes the operation, or else the one that comes closest, which will refuse the call.
func (h *Hosts) apiFor(host string, r *http.Request) string {
	apis := h.apis[host]
	if len(apis) == 1 {
		return apis[0].name
	}
	const hasOperation, hasPath = 1 << 30, 1 << 20
	closeness := func(a api) int {
		score := 0
		if strings.HasPrefix(r.URL.Path, a.description.BasePath) {
			score = len(a.description.BasePath)
		}
		switch match := a.description.Route(r.Method, r.URL.EscapedPath()); {
		case match.Operation != nil:
			// As within one description, a literal segment wins over a parameter.
			return score + hasOperation - len(match.Params)*hasPath
		case match.Allow != nil:
			return score + hasPath
		}
		return score
	}
	return slices.MaxFunc(apis, func(x, y api) int { return closeness(x) - closeness(y) }).name
}
