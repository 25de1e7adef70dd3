package gateway

import (
	"cmp"
	"io"
	"net"
	"net/http"
	"net/http/httputil"
	"slices"
	"strings"

	"example.com/baton/harness/trace"
)

// tokenizerHosts are asked for a tokenizer by frameworks that carry on without one, and have no switch for it.
var tokenizerHosts = []string{"tiktoken.pages.dev", "openaipublic.blob.core.windows.net"}

// quiet turns off the tracing, telemetry, downloads and update checks of common frameworks and tools. Each of those
// would be an outside call that is no fault of the agent's.
var quiet = []string{
	"OPENAI_AGENTS_DISABLE_TRACING=1",
	"LANGSMITH_TRACING=false", "LANGSMITH_TRACING_V2=false", "LANGCHAIN_TRACING=false", "LANGCHAIN_TRACING_V2=false",
	"CREWAI_DISABLE_TELEMETRY=true", "CREWAI_TRACING_ENABLED=false", "CREWAI_DISABLE_VERSION_CHECK=true",
	"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_TELEMETRY=1", "DISABLE_ERROR_REPORTING=1",
	"LITELLM_LOCAL_MODEL_COST_MAP=True", "LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS=True",
	"OTEL_SDK_DISABLED=true", "DO_NOT_TRACK=1", "HF_HUB_DISABLE_TELEMETRY=1", "AWS_EC2_METADATA_DISABLED=true",
	"npm_config_update_notifier=false", "npm_config_audit=false", "NO_UPDATE_NOTIFIER=1", "DENO_NO_UPDATE_CHECK=1",
	"PIP_DISABLE_PIP_VERSION_CHECK=1", "DOTNET_CLI_TELEMETRY_OPTOUT=1",
}

// guardEnv returns the variables that make clients use the proxy at address, and keep frameworks quiet.
func (g *Gateway) guardEnv(l *Listener, address string) []string {
	env := slices.Clone(quiet)
	for _, name := range []string{"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "http_proxy", "https_proxy", "all_proxy"} {
		env = append(env, name+"=http://"+address)
	}
	direct := strings.Join(slices.Concat(l.Mocks, g.opts.Allow), ",")
	return append(env,
		"NO_PROXY="+direct,
		"no_proxy="+direct,
		"NODE_USE_ENV_PROXY=1", // Node's fetch ignores the proxy variables without it.
		"JAVA_TOOL_OPTIONS="+g.javaOptions(address),
	)
}

// javaOptions adds the proxy to the user's options for the JVM, which reads no proxy variable. The JVM goes past
// the proxy for loopback, and the proxy itself lets the allowed hosts through.
func (g *Gateway) javaOptions(address string) string {
	host, port, _ := net.SplitHostPort(address)
	options := []string{g.opts.Getenv("JAVA_TOOL_OPTIONS")}
	for _, scheme := range []string{"http", "https"} {
		options = append(options, "-D"+scheme+".proxyHost="+host, "-D"+scheme+".proxyPort="+port)
	}
	return strings.TrimSpace(strings.Join(options, " "))
}

// proxy answers a request that came by way of the proxy variables. It lets through only those for
// the case's own listeners, which some clients send here whatever NO_PROXY says.
func (s *Session) proxy(l *Listener, w http.ResponseWriter, r *http.Request) {
	host := strings.ToLower(r.URL.Hostname())
	target := net.JoinHostPort(host, cmp.Or(r.URL.Port(), map[string]string{"http": "80"}[r.URL.Scheme], "443"))
	allow := s.gateway.opts.Allow
	switch {
	case !slices.Contains(l.Mocks, target) && !slices.Contains(allow, target) && !slices.Contains(allow, host):
		s.refuseOutside(l.Agent, host, target)
		http.Error(w, "baton: refused, because "+target+" is not one of the mocks", http.StatusForbidden)
	case r.Method == http.MethodConnect:
		tunnel(w, r, target)
	default:
		direct := &http.Transport{DisableKeepAlives: true}
		(&httputil.ReverseProxy{Rewrite: func(*httputil.ProxyRequest) {}, Transport: direct, ErrorHandler: badGateway}).ServeHTTP(w, r)
	}
}

// refuseOutside names the host alone, since a path or a query may hold a secret.
func (s *Session) refuseOutside(agent, host, target string) {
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
func tunnel(w http.ResponseWriter, r *http.Request, target string) {
	far, err := new(net.Dialer).DialContext(r.Context(), "tcp", target)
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
