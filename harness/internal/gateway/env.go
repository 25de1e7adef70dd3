package gateway

import (
	"strings"

	"example.com/baton/harness/internal/chat"
)

// provider is the variables by which one family of clients finds its endpoint.
type provider struct {
	urls []string // clients disagree on the name, so all are set
	keys []key    // the first is the one that clients insist on
	// A base URL ends in the API's version for some clients, and others add it.
	versionInBase, versionInPath string
}

var (
	openAI = provider{
		urls:          []string{"OPENAI_BASE_URL", "OPENAI_API_BASE"},
		keys:          []key{{"OPENAI_API_KEY", "Authorization", "Bearer "}},
		versionInBase: "/v1",
	}
	anthropic = provider{
		urls:          []string{"ANTHROPIC_BASE_URL", "ANTHROPIC_API_URL", "ANTHROPIC_API_BASE"},
		keys:          []key{{"ANTHROPIC_API_KEY", "X-Api-Key", ""}, {"ANTHROPIC_AUTH_TOKEN", "Authorization", "Bearer "}},
		versionInPath: "/v1",
	}
	providers = []provider{openAI, anthropic}
)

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
// l, which is at address. The model keys among them are placeholders, in every mode.
func (g *Gateway) Env(l *Listener, address string) []string {
	var env []string
	for _, p := range providers {
		for _, name := range p.urls {
			env = append(env, name+"=http://"+address+p.versionInBase)
		}
		// A client refuses to start with no key, although a replay and a local model need none.
		env = append(env, p.keys[0].variable+"="+placeholderKey)
	}
	return append(env, g.guardEnv(l, address)...)
}
