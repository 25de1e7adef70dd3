package gateway

import (
	"path"
	"slices"
	"strings"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/internal/secrets"
)

// Env returns the changes to an agent's environment that send its model calls and proxied requests to l, which is at
// address. NAME=value sets a variable, and a bare NAME removes it. The model keys are placeholders, in every mode.
func (g *Gateway) Env(l *Listener, address string) []string {
	recorded, isLive := g.recordedProviders(), g.mode != Replay
	setup := chat.Setup{
		URL:         "http://" + address,
		Getenv:      g.opts.Getenv,
		Placeholder: secrets.Placeholder,
		Mentions:    g.mentions,
		Recorded:    func(provider string) bool { return recorded[provider] },
		Live:        isLive,
		Open:        !isLive && len(recorded) == 0,
		Answers:     isLive || len(recorded) > 0 || g.opts.HasScripts != nil && g.opts.HasScripts(),
	}
	var env []string
	for _, p := range chat.Providers {
		env = append(env, p.Variables(setup)...)
	}
	// An agent that loads .env would find the real credential there, if its placeholder were removed.
	env = slices.DeleteFunc(env, func(change string) bool {
		return g.opts.InDotenv != nil && slices.Contains(keyVariables(), change) && g.opts.InDotenv(change)
	})
	return append(env, g.guardEnv(l, address)...)
}

// mentions reports whether the user has set a variable, or an agent's env sets it or refers to it.
func (g *Gateway) mentions(variable string) bool {
	if g.opts.Getenv(variable) != "" {
		return true
	}
	for _, agent := range g.opts.Agents {
		for name, template := range agent.Program().Env {
			if name == variable || strings.Contains(template, "env."+variable) {
				return true
			}
		}
	}
	return false
}

// readRecordedProviders returns the providers that the project's recordings name. A replay in CI has no variables
// that would show them.
func (g *Gateway) readRecordedProviders() map[string]bool {
	providers := map[string]bool{}
	names, _ := g.opts.Store.Names() // The case that needs a file reports what is wrong with it.
	for _, name := range names {
		// The removals in the folders below, and the repeats, are runs of the same agents.
		if path.Base(path.Dir(name)) != "models" || strings.Contains(path.Base(name), "@") {
			continue
		}
		data, _ := g.opts.Store.ReadBytes(name)
		for _, provider := range providersIn(data) {
			providers[provider] = true
		}
	}
	return providers
}
