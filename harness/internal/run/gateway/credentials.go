package gateway

import (
	"net/http"
	"slices"
	"strings"
	"sync"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/internal/secrets"
)

// placeholderKey is what a recording holds in place of any model key, or of any model key's placeholder.
var placeholderKey = secrets.Placeholder("key")

// compatibleKeys are the keys of services that speak the format of one of [chat.Providers].
var compatibleKeys = []string{
	"MISTRAL_API_KEY", "GROQ_API_KEY", "COHERE_API_KEY", "DEEPSEEK_API_KEY", "OPENROUTER_API_KEY", "TOGETHER_API_KEY",
	"XAI_API_KEY", "CLAUDE_CODE_OAUTH_TOKEN",
}

// keyHeaders are the headers in which clients send a model key.
var keyHeaders = sync.OnceValue(func() (headers []string) {
	for _, key := range providerKeys() {
		if key.Header != "" && !slices.Contains(headers, key.Header) {
			headers = append(headers, key.Header)
		}
	}
	return headers
})

// keyVariables lists every variable that holds a credential for a model.
var keyVariables = sync.OnceValue(func() []string {
	variables := slices.Clone(compatibleKeys)
	for _, key := range providerKeys() {
		variables = append(variables, key.Variable)
	}
	return variables
})

func providerKeys() (keys []chat.Key) {
	for _, p := range chat.Providers {
		keys = append(keys, p.Keys...)
	}
	return keys
}

// authorize puts the real model key into a live request. The first of these applies:
//
//   - The agent sent a real credential that its env names, which isGiven reports. It stays.
//   - The agent sent the placeholder of a model key that Baton has. That key takes its place.
//   - Baton has the provider's own key. It replaces whatever the agent sent.
//
// The placeholder of a credential that is no model key is never exchanged, and neither is one that only signs.
func (g *Gateway) authorize(out *http.Request, p *chat.Provider, isGiven func(credential string) bool) {
	if query := out.URL.Query(); p.KeyParameter != "" && query.Has(p.KeyParameter) {
		out.Header.Set(p.Keys[0].Header, query.Get(p.KeyParameter))
		query.Del(p.KeyParameter)
		out.URL.RawQuery = query.Encode()
	}
	for _, name := range keyHeaders() {
		sent := strings.TrimPrefix(out.Header.Get(name), "Bearer ")
		if isGiven(sent) {
			return
		}
		if key := g.keyFor(sent); key != "" {
			out.Header.Set(name, strings.Replace(out.Header.Get(name), sent, key, 1))
			return
		}
	}
	if !slices.ContainsFunc(p.Keys, func(key chat.Key) bool { return g.realKey(key.Variable) != "" }) {
		return // A local model needs none.
	}
	for _, name := range keyHeaders() {
		out.Header.Del(name)
	}
	for _, key := range slices.Backward(p.Keys) { // Of two keys for one header, the first wins.
		if secret := g.realKey(key.Variable); secret != "" {
			out.Header.Set(key.Header, key.Prefix+secret)
		}
	}
}

// keyFor returns the real key that a placeholder stands for, if it is one that may be sent in a header.
func (g *Gateway) keyFor(placeholder string) string {
	for _, variable := range keyVariables() {
		onlySigns := slices.Contains(providerKeys(), chat.Key{Variable: variable})
		if placeholder == secrets.Placeholder(variable) && !onlySigns {
			return g.realKey(variable)
		}
	}
	return ""
}

func (g *Gateway) realKey(variable string) string { return strings.TrimSpace(g.opts.Getenv(variable)) }

// hideKeys puts [placeholderKey] in the place of each real model key, and of each model key's own placeholder.
func (g *Gateway) hideKeys(text string) string {
	for _, secret := range g.modelKeys() {
		text = strings.ReplaceAll(text, secret, placeholderKey)
	}
	if secrets.HasPlaceholder(text) {
		for _, variable := range keyVariables() {
			text = strings.ReplaceAll(text, secrets.Placeholder(variable), placeholderKey)
		}
	}
	return text
}

func (g *Gateway) readModelKeys() (keys []string) {
	for _, variable := range keyVariables() {
		// Local servers are often given a plain word, which a prompt may hold too.
		if secret := g.realKey(variable); !secrets.IsPlain(secret) {
			keys = append(keys, secret)
		}
	}
	return keys
}
