package agent

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/internal/secrets"
)

// environment is the variables that one agent gets.
type environment struct {
	// changes are applied to the inherited variables in order. NAME=value sets one, and a bare NAME removes it.
	changes     []string
	credentials *secrets.Environment
}

// newEnvironment returns the inherited variables with placeholders for the credentials, then Baton's variables, and
// then the agent's own. A later one wins.
func newEnvironment(spec *project.Agent, s Setup) environment {
	env := environment{changes: slices.Concat(s.Credentials.Placeholders(), s.Env), credentials: s.Credentials}
	fill := filler{env: env}
	for _, name := range slices.Sorted(maps.Keys(spec.Env)) {
		env = env.with(name, fill.text(spec.Env[name], nil))
	}
	env.changes = slices.Concat(env.changes, s.FinalEnv)
	return env
}

// Getenv returns what reads the variables that an agent would get, or would find in the project's .env files.
func Getenv(spec *project.Agent, s Setup) func(name string) string {
	return newEnvironment(spec, s).named
}

func (e environment) with(name, text string) environment {
	e.changes = append(slices.Clip(e.changes), name+"="+text)
	return e
}

// withNodeCache has Node keep the code that it compiles, for its next start. That would blur a measure of coverage.
func (e environment) withNodeCache() environment {
	caches, err := os.UserCacheDir()
	if err != nil || e.get("NODE_COMPILE_CACHE") != "" || e.get("NODE_V8_COVERAGE") != "" {
		return e
	}
	return e.with("NODE_COMPILE_CACHE", filepath.Join(caches, "baton", "node"))
}

// change returns the last change to a variable. A removed variable is empty.
func (e environment) change(name string) (text string, changed bool) {
	for _, change := range slices.Backward(e.changes) {
		if variable, text, _ := strings.Cut(change, "="); variable == name {
			return text, true
		}
	}
	return "", false
}

// get returns what the agent finds in a variable.
func (e environment) get(name string) string {
	if text, changed := e.change(name); changed {
		return text
	}
	return os.Getenv(name)
}

// named returns what {{env.NAME}} stands for. The user has named the variable, so a credential is not withheld.
func (e environment) named(name string) string {
	text, changed := e.change(name)
	if original := e.credentials.Get(name); original != "" && (!changed || secrets.HasPlaceholder(text)) {
		return original
	}
	return text
}

// applyTo returns the inherited variables with the changes made. Of two entries for a name, package exec uses the last.
func (e environment) applyTo(inherited []string) []string {
	for _, change := range e.changes {
		if strings.Contains(change, "=") {
			inherited = append(inherited, change)
			continue
		}
		isRemoved := func(entry string) bool { return strings.HasPrefix(entry, change+"=") }
		inherited = slices.DeleteFunc(inherited, isRemoved)
	}
	return inherited
}

// Withheld lists the credentials that the agent gets only as placeholders. It leaves out those that the agent's env
// sets, and those that Baton sets itself, such as an API's token or a model's key.
func Withheld(spec *project.Agent, s Setup) []string {
	if s.Func == nil && spec.Running() {
		return nil
	}
	env := newEnvironment(spec, s)
	var names []string
	for _, placeholder := range s.Credentials.Placeholders() {
		name, text, _ := strings.Cut(placeholder, "=")
		if env.get(name) == text {
			names = append(names, name)
		}
	}
	return names
}
