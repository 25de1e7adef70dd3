// Package scenario loads and checks a project's scenarios, and plans their cases.
//
// It starts nothing. A [Case] is plain data that says which agents run and what is done to the handoff,
// and package engine runs it. Start at [Loader]. Each probe has a file named probe_NAME.go.
package scenario

import (
	"slices"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/internal/value"
	"example.com/baton/mocks"
)

// Scenario is one file under scenarios/.
type Scenario struct {
	ID  string    `yaml:"-"` // its path below scenarios/, without the ending
	Pos value.Pos `yaml:"-"`

	Description  string           `yaml:"description" doc:"What happens, in a sentence."`
	Contract     value.Name       `yaml:"contract" doc:"The contract to test."`
	Labels       []value.Name     `yaml:"labels" doc:"Labels for --label-filter. A case also has its kind and its contract as labels."`
	Data         Data             `yaml:"data" doc:"Records by API and collection: inline, a file, or a list of both."`
	Stubs        []mocks.Stub     `yaml:"stubs" doc:"Fixed answers and faults in front of the mocks. Each must fire."`
	Input        *Given           `yaml:"input" doc:"What the sender is given: JSON or text."`
	Conversation []*Given         `yaml:"conversation" doc:"In place of input: what the user says, turn by turn."`
	Handoff      *Given           `yaml:"handoff" doc:"What the receiver is given, to test it alone."`
	Model        []project.Script `yaml:"model" doc:"What each agent's model says, in place of a recording."`
	Expect       project.Expect   `yaml:"expect" doc:"What must hold, given the whole handoff."`

	Staging `yaml:",inline"`

	Stale *Stale           `yaml:"stale" doc:"For the stale probe: what changes between the hops, and what must hold then."`
	Waive []project.Waiver `yaml:"waive" doc:"Rules that are excused in this scenario."`

	// The rest is filled in by [Loader.Plan].

	// Under is the contract that Contract names. It is nil for a workflow.
	Under *project.Contract `yaml:"-"`
	Seed  *Seed             `yaml:"-"`
	Cases []*Case           `yaml:"-"`
	// Digest sums up the file's content and its goldens. Only a sharded run sets it.
	Digest uint32 `yaml:"-"`
}

// Decode reads the content of one of [Files]. The scenario has yet to be planned.
func Decode(file string, content *value.Node) (*Scenario, error) {
	sc := &Scenario{ID: IDOf(file), Pos: content.Pos}
	return sc, value.Decode(content, sc)
}

// Given is a value for an agent.
type Given struct {
	Pos   value.Pos
	Value any
}

// DecodeNode keeps any value as it is.
func (g *Given) DecodeNode(n *value.Node) error {
	g.Pos, g.Value = n.Pos, n.Value
	return nil
}

// Text returns the scenario's own data as one text: its records, and what its agents are given.
func (sc *Scenario) Text() string {
	data := []any{sc.Seed.records}
	for _, given := range append([]*Given{sc.Input, sc.Handoff}, sc.Conversation...) {
		if given != nil {
			data = append(data, given.Value)
		}
	}
	return string(value.JSON(data))
}

// Waivers returns the waivers that hold in all of the scenario's cases.
func (sc *Scenario) Waivers() []project.Waiver {
	if sc.Under == nil {
		return sc.Waive
	}
	return append(slices.Clip(sc.Under.Waive), sc.Waive...)
}
