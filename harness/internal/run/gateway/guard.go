package gateway

import (
	"net"
	"net/url"
	"slices"
	"strings"
)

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
	direct := strings.Join(slices.Concat(l.Mocks, g.directHosts()), ",")
	return append(env,
		"NO_PROXY="+direct,
		"no_proxy="+direct,
		"NODE_USE_ENV_PROXY=1", // Node's fetch ignores the proxy variables without it.
		"JAVA_TOOL_OPTIONS="+g.javaOptions(address),
	)
}

// directHosts returns the allowed hosts that a client may reach with no proxy. It reaches the others through the
// gateway: those behind the company's proxy, and IPv6 addresses, on which httpx fails if they stand in NO_PROXY.
func (g *Gateway) directHosts() (direct []string) {
	for _, entry := range g.opts.Allow {
		needsProxy := func(scheme string) bool {
			proxy, _ := g.companyProxy()(&url.URL{Scheme: scheme, Host: entry}) // The gateway reports a bad one.
			return proxy != nil
		}
		isIPv6 := strings.Count(entry, ":") > 1
		if !isIPv6 && !needsProxy("http") && !needsProxy("https") {
			direct = append(direct, entry)
		}
	}
	return direct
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
