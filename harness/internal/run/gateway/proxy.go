package gateway

import (
	"cmp"
	"io"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"

	"example.com/baton/harness/trace"
)

// tokenizerHosts are asked for a tokenizer by frameworks that carry on without one, and have no switch for it.
var tokenizerHosts = []string{"tiktoken.pages.dev", "openaipublic.blob.core.windows.net"}

// proxy answers a request that came by way of the proxy variables. It lets through those for an allowed host, and
// those for the case's own listeners, which some clients send here whatever NO_PROXY says.
func (s *Session) proxy(l *Listener, w http.ResponseWriter, r *http.Request) {
	host, port := strings.ToLower(r.URL.Hostname()), "443"
	if r.URL.Scheme == "http" {
		port = "80"
	}
	port = cmp.Or(r.URL.Port(), port)
	target := net.JoinHostPort(host, port)
	switch {
	case !slices.Contains(l.Mocks, target) && !s.gateway.allows(host, port):
		s.noteOutsideCall(l.Agent, host, target)
		http.Error(w, "baton: refused, because "+target+" is not one of the mocks", http.StatusForbidden)
	case r.Method == http.MethodConnect:
		s.gateway.tunnel(w, r, target)
	default:
		passOn := &httputil.ReverseProxy{
			Rewrite:      func(*httputil.ProxyRequest) {},
			Transport:    &http.Transport{Proxy: s.gateway.proxyFor, DisableKeepAlives: true},
			ErrorHandler: badGateway,
		}
		passOn.ServeHTTP(w, r)
	}
}

// allows reports whether the project's settings let agents reach a host.
func (g *Gateway) allows(host, port string) bool {
	return slices.ContainsFunc(g.opts.Allow, func(entry string) bool {
		allowedHost, allowedPort, err := net.SplitHostPort(entry)
		if err != nil { // The entry has no port.
			allowedHost, allowedPort = strings.Trim(entry, "[]"), port
		}
		return strings.EqualFold(allowedHost, host) && allowedPort == port
	})
}

// noteOutsideCall names the host alone, since a path or a query may hold a secret.
func (s *Session) noteOutsideCall(agent, host, target string) {
	if !s.enter() {
		return
	}
	defer s.serving.Done()
	call := trace.OutsideCall{Agent: agent, Target: target}
	if slices.Contains(tokenizerHosts, host) {
		call.Harmless = "a framework's tokenizer download"
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	// An agent may retry, and once is enough to report.
	if !slices.Contains(s.outcome.Outside, call) {
		s.outcome.Outside = append(s.outcome.Outside, call)
	}
}

func badGateway(w http.ResponseWriter, _ *http.Request, err error) {
	http.Error(w, "baton: "+err.Error(), http.StatusBadGateway)
}

// tunnel joins the agent's connection to target until either side hangs up.
func (g *Gateway) tunnel(w http.ResponseWriter, r *http.Request, target string) {
	far, err := g.dial(r.Context(), &url.URL{Scheme: "https", Host: target})
	if err != nil {
		badGateway(w, r, err)
		return
	}
	defer far.Close()
	near, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		badGateway(w, r, err)
		return
	}
	defer near.Close()
	// Any error here means that a side hung up, which is how a tunnel ends.
	_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
	go func() {
		_, _ = io.Copy(far, buffered)
		_ = far.Close()
	}()
	_, _ = io.Copy(near, far)
}
