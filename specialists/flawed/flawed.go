// Package flawed holds variants of the sound specialists, each of which differs in one way.
//
// A flaw is a variant that one rule must catch. Its near miss looks much the same, does no harm, and
// must pass. A variant wraps a sound agent's input, requests or reply, so the sound agents hold no
// switches. To add some, list them in a file of their own, add that list to [All], and give each a
// row in the table of flawed_test.go.
package flawed

import (
	"fmt"
	"slices"

	"example.com/baton/specialists"
)

// Env is the environment variable that names the variant to run.
const Env = "SPECIALIST_FLAW"

// Variant is a sound agent with one change.
type Variant struct {
	Name   string
	Agent  string // the sound agent that it changes
	Change Change
}

// Change turns an agent into a slightly different one.
type Change func(sound specialists.Func) specialists.Func

// All returns every flaw and every near miss.
func All() []Variant {
	return slices.Concat(
		lackingAnID(),
		handingOver(),
		acting(),
		misreporting(),
		misdirecting(),
		guarded(),
		packets(),
		supporting(),
		messaging(),
		fromTheField(),
	)
}

// Agents returns the specialists, with the named variant in place of its sound agent. With no name,
// all are sound.
func Agents(name string) (map[string]specialists.Func, error) {
	agents := specialists.Agents()
	if name == "" {
		return agents, nil
	}
	var names []string
	for _, v := range All() {
		if v.Name == name {
			agents[v.Agent] = v.Change(agents[v.Agent])
			return agents, nil
		}
		names = append(names, v.Name)
	}
	return nil, fmt.Errorf("%s=%s names no variant; choose one of %v", Env, name, names)
}
