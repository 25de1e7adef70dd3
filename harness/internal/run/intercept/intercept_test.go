package intercept_test

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/run/intercept"
	"example.com/baton/internal/value"
	"example.com/baton/openapi"
)

// An api has one server and one operation. Unless hosts is nil, the project lists those for it.
type api struct {
	server, path string
	hosts        []string
}

func newHosts(t *testing.T, apis map[string]api) (*intercept.Hosts, error) {
	p := &project.Project{Dir: t.TempDir(), APIs: map[string]*project.API{}}
	p.Gateway.Allow = []string{"real.test:443"}
	descriptions := map[string]*openapi.Description{}
	for name, a := range apis {
		text := fmt.Sprintf("{openapi: 3.0.3, servers: [{url: %q}], paths: {%q: {get: {}}}}", a.server, a.path)
		description, err := openapi.LoadFS(fstest.MapFS{"api.yaml": {Data: []byte(text)}}, "api.yaml")
		NewWithT(t).Expect(err).NotTo(HaveOccurred())
		descriptions[name], p.APIs[name] = description, &project.API{}
		if a.hosts != nil {
			p.APIs[name].Hosts = []value.Name{}
		}
		for _, host := range a.hosts {
			at := value.Pos{File: "baton.yaml", Line: 7}
			p.APIs[name].Hosts = append(p.APIs[name].Hosts, value.Name{Text: host, Pos: at})
		}
	}
	hosts, err := intercept.New(p, descriptions, func(host string) bool { return host == "model.test" })
	t.Cleanup(hosts.Close)
	return hosts, err
}

func trustEnv(t *testing.T, hosts *intercept.Hosts, inherited map[string]string) map[string]string {
	lines, err := hosts.TrustEnv(func(name string) string { return inherited[name] })
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	env := map[string]string{}
	for _, line := range lines {
		name, file, _ := strings.Cut(line, "=")
		env[name] = file
	}
	return env
}

func read(t *testing.T, file string) []byte {
	data, err := os.ReadFile(file)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return data
}

func TestWhichHostsAreServed(t *testing.T) {
	for _, row := range []struct{ host, refusal string }{
		{"Shop.test", ""},
		{"localhost", "this machine"},
		{"shop.localhost", "this machine"},
		{"127.0.0.1", "IP address"},
		{"model.test", "a model's host"},
		{"real.test", "gateway.allow"},
		{"eu.real.test", "gateway.allow"},
		{"{tenant}.shop.test", "no host name"},
		{"*.shop.test", "no host name"},
	} {
		t.Run(row.host, func(t *testing.T) {
			g := NewWithT(t)
			byDefault, err := newHosts(t, map[string]api{"shop": {server: "https://" + row.host}})
			g.Expect(err).NotTo(HaveOccurred())
			request := &http.Request{URL: &url.URL{Host: row.host + ":443"}}
			g.Expect(byDefault.Proxy(nil, nil).Serves(request)).To(Equal(row.refusal == ""))

			_, err = newHosts(t, map[string]api{"shop": {hosts: []string{row.host}}})
			if row.refusal == "" {
				g.Expect(err).NotTo(HaveOccurred())
			} else {
				g.Expect(err).To(MatchError(And(HavePrefix("baton.yaml:7: "), ContainSubstring(row.refusal))))
			}
		})
	}
}

func TestAnEmptyListTurnsItOff(t *testing.T) {
	hosts, _ := newHosts(t, map[string]api{"shop": {server: "https://shop.test", hosts: []string{}}})
	NewWithT(t).Expect(trustEnv(t, hosts, nil)).To(BeEmpty())
}

func TestRequestsReachTheAPIThatDescribesThem(t *testing.T) {
	g := NewWithT(t)
	hosts, _ := newHosts(t, map[string]api{
		"any":    {server: "https://shop.test/v1", path: "/{name}"},
		"orders": {server: "https://shop.test/v1", path: "/orders"},
		"people": {server: "https://shop.test/people/v2", path: "/users"},
	})
	mocks := map[string]http.Handler{}
	for _, name := range []string{"any", "orders", "people"} {
		mocks[name] = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprint(w, name, " ", intercept.Intercepted(r))
		})
	}
	var open atomic.Int64
	proxy := hosts.Proxy(mocks, func(change int64) { open.Add(change) })
	server := httptest.NewServer(proxy)
	defer server.Close()
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(read(t, trustEnv(t, hosts, nil)["NODE_EXTRA_CA_CERTS"]))
	client := http.Client{Transport: &http.Transport{
		Proxy:           func(*http.Request) (*url.URL, error) { return url.Parse(server.URL) },
		TLSClientConfig: &tls.Config{RootCAs: roots},
	}}

	for address, want := range map[string]string{
		"http://shop.test/v1/orders":          "orders",
		"https://shop.test/v1/orders":         "orders",
		"https://SHOP.test:8443/v1/other":     "any",
		"https://shop.test/people/v2/users":   "people",
		"https://shop.test/people/v2/unknown": "people",
	} {
		response, err := client.Get(address)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(io.ReadAll(response.Body)).To(BeEquivalentTo(want+" true"), address)
		g.Expect(response.Body.Close()).To(Succeed())
	}
	g.Expect(open.Load()).To(BeNumerically(">", 0), "the client keeps its tunnels")
	proxy.Close()
	g.Eventually(open.Load, "1m").Should(BeZero())
}

func TestTheBundlesAddAConstrainedAuthorityToTheAgentsRoots(t *testing.T) {
	g := NewWithT(t)
	hosts, _ := newHosts(t, map[string]api{"shop": {server: "https://shop.test"}})
	ownRoot := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: []byte("the company's root")})
	ownKey := pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: []byte("a client's key")})
	own := filepath.Join(t.TempDir(), "own.pem")
	g.Expect(os.WriteFile(own, append(ownKey, ownRoot...), 0o600)).To(Succeed())

	env := trustEnv(t, hosts, map[string]string{"SSL_CERT_FILE": own, "REQUESTS_CA_BUNDLE": filepath.Dir(own)})
	authority := read(t, env["NODE_EXTRA_CA_CERTS"])
	for _, name := range []string{"SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"} {
		g.Expect(string(read(t, env[name]))).To(Equal(string(ownRoot)+string(authority)), name)
	}
	block, _ := pem.Decode(authority)
	g.Expect(x509.ParseCertificate(block.Bytes)).
		To(And(HaveField("PermittedDNSDomains", ConsistOf("shop.test")), HaveField("ExcludedIPRanges", HaveLen(2))))

	hosts.Close()
	g.Expect(filepath.Dir(env["SSL_CERT_FILE"])).NotTo(BeAnExistingFile())
}
