package gateway_test

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/internal/run/gateway"
)

// get makes a request by way of a proxy, and ignores how it ends.
func get(client *http.Client, proxy *httptest.Server, target string) {
	address, _ := url.Parse(proxy.URL)
	client.Transport.(*http.Transport).Proxy = http.ProxyURL(address)
	if answer, err := client.Get(target); err == nil {
		answer.Body.Close()
	}
}

func TestTheProxyReachesTheMocksAlone(t *testing.T) {
	for name, start := range map[string]func(http.Handler) *httptest.Server{
		"plain": httptest.NewServer, "tunnelled": httptest.NewTLSServer,
	} {
		t.Run(name, func(t *testing.T) {
			g, f := NewWithT(t), newFixture(t)
			var reached atomic.Int32
			count := http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Add(1) })
			mock, other := start(count), start(count)
			t.Cleanup(mock.Close)
			t.Cleanup(other.Close)
			f.listener.Mocks = []string{mock.Listener.Addr().String()}
			s, proxy := f.listen(gateway.Replay)
			for _, target := range []*httptest.Server{mock, other, other} {
				get(mock.Client(), proxy, target.URL+"/?key=secret")
			}
			g.Expect(reached.Load()).To(BeEquivalentTo(1))
			g.Expect(s.Close(nil, true).Outside).To(ConsistOf(HaveField("Target", other.Listener.Addr().String())))
		})
	}
}

func TestAnAllowedHostIsReachedThroughTheCompanysProxy(t *testing.T) {
	g, f := NewWithT(t), newFixture(t)
	arrived := make(chan string, 4)
	company := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, in *http.Request) {
		arrived <- in.Method + " " + in.RequestURI + " " + in.Header.Get("Proxy-Authorization")
		w.WriteHeader(http.StatusTeapot)
	}))
	t.Cleanup(company.Close)
	f.env["http_proxy"] = company.URL
	f.env["HTTPS_PROXY"] = "http://a:b@" + company.Listener.Addr().String()
	f.env["NO_PROXY"] = "inside.test"
	f.opts.Allow = []string{"Search.test", "inside.test:8080", "[::1]:9"}
	g.Expect(gateway.New(f.opts).Env(f.listener, "127.0.0.1:1")).To(ContainElement("NO_PROXY=inside.test:8080"))

	s, proxy := f.listen(gateway.Replay)
	for _, target := range []string{"http://search.test/a", "https://search.test/a", "http://other.test/a"} {
		get(&http.Client{Transport: new(http.Transport)}, proxy, target)
	}
	g.Expect(arrived).To(Receive(Equal("GET http://search.test/a ")))
	g.Expect(arrived).To(Receive(Equal("CONNECT search.test:443 Basic YTpi")))
	g.Expect(arrived).NotTo(Receive())
	g.Expect(s.Close(nil, true).Outside).To(ConsistOf(HaveField("Target", "other.test:80")))
}
