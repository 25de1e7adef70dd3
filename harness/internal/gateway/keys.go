package gateway

import (
	"net/http"
	"slices"
	"strings"

	"example.com/baton/harness/internal/redact"
)

// placeholderKey is the model key that agents get. Recordings hold it in place of any real one.
var placeholderKey = redact.Placeholder("key")

// key is a variable that holds a provider's key, and the header in which the provider expects it.
type key struct{ variable, header, prefix string }

// otherKeys are the keys of other providers. An agent may send one of them in a format that the gateway speaks.
var otherKeys = []string{
	"AZURE_OPENAI_API_KEY", "AZURE_API_KEY", "GOOGLE_API_KEY", "GEMINI_API_KEY", "MISTRAL_API_KEY", "GROQ_API_KEY",
	"COHERE_API_KEY", "DEEPSEEK_API_KEY", "OPENROUTER_API_KEY", "TOGETHER_API_KEY", "XAI_API_KEY",
	"CLAUDE_CODE_OAUTH_TOKEN",
}

// keyHeaders are the headers in which clients send a model key.
var keyHeaders = []string{"Authorization", "X-Api-Key", "Api-Key", "X-Goog-Api-Key"}

// authorize puts the real model key into the headers of a live request. The first of these applies:
//
//   - The agent sent a real credential that its env names, which isGiven reports. It stays.
//   - The agent sent the placeholder of another provider's key. That key takes its place.
//   - Baton has the provider's own key. It replaces whatever the agent sent.
//
// The placeholder of a credential that is no model key is never exchanged.
func (g *Gateway) authorize(header http.Header, p provider, isGiven func(credential string) bool) {
	for _, name := range keyHeaders {
		sent := strings.TrimPrefix(header.Get(name), "Bearer ")
		if isGiven(sent) {
			return
		}
		i := slices.IndexFunc(otherKeys, func(variable string) bool { return sent == redact.Placeholder(variable) })
		if i >= 0 {
			header.Set(name, strings.Replace(header.Get(name), sent, g.realKey(otherKeys[i]), 1))
			return
		}
	}
	if !slices.ContainsFunc(p.keys, func(k key) bool { return g.realKey(k.variable) != "" }) {
		return // A local model needs none.
	}
	for _, name := range keyHeaders {
		header.Del(name)
	}
	for _, k := range p.keys {
		if secret := g.realKey(k.variable); secret != "" {
			header.Set(k.header, k.prefix+secret)
		}
	}
}

func (g *Gateway) realKey(variable string) string { return strings.TrimSpace(g.opts.Getenv(variable)) }

// hideKeys puts [placeholderKey] in the place of each real model key, and of each model key's own placeholder.
func (g *Gateway) hideKeys(text string) string {
	for _, secret := range g.modelKeys() {
		text = strings.ReplaceAll(text, secret, placeholderKey)
	}
	return text
}

func (g *Gateway) readModelKeys() (secrets []string) {
	variables := slices.Clone(otherKeys)
	for _, p := range providers {
		for _, k := range p.keys {
			variables = append(variables, k.variable)
		}
	}
	for _, variable := range variables {
		secret := g.realKey(variable)
		if secret != "" {
			secrets = append(secrets, redact.Placeholder(variable))
		}
		if !redact.IsPlain(secret) { // Local servers are often given a plain word, which a prompt may hold too.
			secrets = append(secrets, secret)
		}
	}
	return secrets
}
