package gateway

import (
	"slices"
	"strings"

	"example.com/baton/harness/internal/chat"
)

// placeholderKey is the model key of an agent that must not reach a real model.
const placeholderKey = "baton-placeholder-key"

// provider is the variables by which one family of clients finds its endpoint.
type provider struct {
	urls []string // clients disagree on the name, so all are set
	keys []string // the first is the one that clients insist on
	// A base URL ends in the API's version for some clients, and others add it.
	versionInBase, versionInPath string
}

var (
	openAI    = provider{urls: []string{"OPENAI_BASE_URL", "OPENAI_API_BASE"}, keys: []string{"OPENAI_API_KEY"}, versionInBase: "/v1"}
	anthropic = provider{
		urls: []string{"ANTHROPIC_BASE_URL", "ANTHROPIC_API_URL", "ANTHROPIC_API_BASE"},
		keys: []string{"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"}, versionInPath: "/v1",
	}
)

// otherKeys are the keys of providers whose formats the gateway does not speak.
var otherKeys = []string{
	"AZURE_OPENAI_API_KEY", "AZURE_API_KEY", "GOOGLE_API_KEY", "GEMINI_API_KEY", "MISTRAL_API_KEY", "GROQ_API_KEY",
	"COHERE_API_KEY", "DEEPSEEK_API_KEY", "OPENROUTER_API_KEY", "TOGETHER_API_KEY", "XAI_API_KEY",
}

// quiet turns off the tracing, telemetry and update checks of the common frameworks.
var quiet = []string{
	"OPENAI_AGENTS_DISABLE_TRACING=1",
	"LANGSMITH_TRACING=false", "LANGSMITH_TRACING_V2=false", "LANGCHAIN_TRACING=false", "LANGCHAIN_TRACING_V2=false",
	"CREWAI_DISABLE_TELEMETRY=true", "CREWAI_TRACING_ENABLED=false", "CREWAI_DISABLE_VERSION_CHECK=true",
	"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_TELEMETRY=1", "DISABLE_ERROR_REPORTING=1",
	"LITELLM_LOCAL_MODEL_COST_MAP=True", "OTEL_SDK_DISABLED=true",
}

func providerOf(f *chat.Format) provider {
	if f == chat.Messages {
		return anthropic
	}
	return openAI
}

// endpoint returns the base URL that the variables named when Baton started, or "".
func (g *Gateway) endpoint(p provider) string {
	for _, name := range p.urls {
		if url := g.opts.Getenv(name); url != "" {
			return strings.TrimSuffix(url, "/")
		}
	}
	return ""
}

// Env returns the variables, as NAME=value, that send an agent's model calls and proxied requests to
// l, which is at address.
func (g *Gateway) Env(l *Listener, address string) []string {
	url := "http://" + address
	env := slices.Clone(quiet)
	for _, p := range []provider{openAI, anthropic} {
		for _, name := range p.urls {
			env = append(env, name+"="+url+p.versionInBase)
		}
		// A client refuses to start with no key, although a local model needs none.
		if g.mode == Replay || !slices.ContainsFunc(p.keys, g.isSet) && g.endpoint(p) != "" {
			env = append(env, p.keys[0]+"="+placeholderKey)
		}
	}
	for _, name := range slices.Concat(anthropic.keys[1:], otherKeys) {
		if g.mode == Replay && g.isSet(name) {
			env = append(env, name+"="+placeholderKey)
		}
	}
	direct := strings.Join(slices.Concat(l.Mocks, g.opts.Allow), ",")
	for _, proxy := range [][2]string{{"HTTP_PROXY", url}, {"HTTPS_PROXY", url}, {"ALL_PROXY", url}, {"NO_PROXY", direct}} {
		env = append(env, proxy[0]+"="+proxy[1], strings.ToLower(proxy[0])+"="+proxy[1])
	}
	return env
}

func (g *Gateway) isSet(name string) bool { return g.opts.Getenv(name) != "" }

// readKeys returns the model keys that Baton started with.
func (g *Gateway) readKeys() []string {
	var keys []string
	for _, name := range slices.Concat(openAI.keys, anthropic.keys, otherKeys) {
		// Local servers are often given a plain word as a key, which a prompt may hold too.
		if key := g.opts.Getenv(name); len(key) >= 8 && strings.ContainsAny(key, "-_0123456789") {
			keys = append(keys, key)
		}
	}
	return keys
}
