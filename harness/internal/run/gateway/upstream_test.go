package gateway_test

import (
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/run/gateway"
	"example.com/baton/internal/secrets"
)

// hostsCalled makes a live call through a proxy that refuses it, and returns the hosts that the proxy was asked for.
func (f *fixture) hostsCalled(call [2]string, key string) (hosts []string, _ error) {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, in *http.Request) {
		hosts = append(hosts, in.Host)
		w.WriteHeader(http.StatusForbidden)
	}))
	f.env["HTTPS_PROXY"] = proxy.URL
	in := httptest.NewRequest(http.MethodPost, call[0], strings.NewReader(call[1]))
	in.Header.Set("Authorization", "Bearer "+secrets.Placeholder(key))
	s := f.open(gateway.Live)
	s.Serve(f.listener, httptest.NewRecorder(), in)
	proxy.Close()
	return hosts, s.Close(nil, true).Err
}

// `make test-frameworks` runs this in a network namespace, so that no mistake can reach a provider.
func TestAKeyAloneNamesItsProvidersHost(t *testing.T) {
	interfaces, err := net.Interfaces()
	leadsOut := func(i net.Interface) bool { return i.Flags&(net.FlagUp|net.FlagLoopback) == net.FlagUp }
	if err != nil || slices.ContainsFunc(interfaces, leadsOut) {
		t.Skip("this machine has a network beyond loopback")
	}
	recordedAt := func(names string) func(*fixture) {
		return func(f *fixture) { f.setRecording(`{"version": 2, "providers": [` + names + `], "calls": []}`) }
	}
	for _, row := range []struct {
		why, route, key string
		setUp           func(*fixture)
		host, refusal   string
	}{
		{"OpenAI", "chat", "key", func(*fixture) {}, "api.openai.com", ""},
		{"Anthropic", "messages", "key", func(*fixture) {}, "api.anthropic.com", ""},
		{"it was recorded there", "chat", "key", recordedAt(`"api.openai.com", "openai"`), "api.openai.com", ""},
		{"it was recorded elsewhere", "chat", "key", recordedAt(`"openai"`), "", "recordings do not name"},
		{"there is no key", "chat", "key", func(f *fixture) { clear(f.env) }, "", "set OPENAI_API_KEY, or"},
		{"the key is another's", "chat", "GROQ_API_KEY", func(*fixture) {}, "", "sends another key"},
		{"an agent has another server", "chat", "key", func(f *fixture) {
			f.opts.Agents = map[string]*project.Agent{"a": {Env: map[string]string{"OPENAI_BASE_URL": "http://a.test"}}}
		}, "", "an endpoint of its own"},
	} {
		t.Run(row.why, func(t *testing.T) {
			g, f := NewWithT(t), newFixture(t)
			var notices strings.Builder
			f.opts.Notices = &notices
			f.env = map[string]string{"OPENAI_API_KEY": realKey, "ANTHROPIC_API_KEY": "a-01", "GROQ_API_KEY": "g-01"}
			row.setUp(f)

			hosts, err := f.hostsCalled(greeting(false)[row.route], row.key)

			if row.host == "" {
				g.Expect(hosts).To(BeEmpty())
				g.Expect(err).To(MatchError(ContainSubstring(row.refusal)))
				return
			}
			g.Expect(hosts).To(Equal([]string{row.host + ":443"}))
			g.Expect(notices.String()).To(HavePrefix("Live model calls go to " + row.host))
		})
	}
}
