package event

import "example.com/baton/internal/value"

// Finding is one broken rule. Its position is the line of the contract or scenario that it breaks.
type Finding struct {
	Rule    string `json:"rule"`
	Agent   string `json:"agent,omitzero"` // who is to blame
	Value   string `json:"value,omitzero"` // the id or other value at fault
	Message string `json:"message"`
	value.Pos
	Events []int              `json:"events,omitempty"` // the evidence, as indexes into the case's events
	Wanted string             `json:"wanted,omitzero"`  // what would have passed
	Diff   []value.Difference `json:"diff,omitempty"`
	Waived string             `json:"waived,omitzero"` // a waiver's reason; such a finding fails nothing
}

// Removal tells what a case took out of the handoff.
type Removal struct {
	Path   string   `json:"path"`   // as the contract spells it
	Values []string `json:"values"` // what stood there
	From   []string `json:"from"`   // every place that held a copy
}

// Source traces an id that an agent used to where it came from.
type Source struct {
	ID     string `json:"id"`
	Used   int    `json:"used"`            // the event that first used it
	From   int    `json:"from"`            // the event that first showed it, or -1
	Origin string `json:"origin,omitzero"` // when From is -1: "knows", "description", "minted", or empty if invented
}
