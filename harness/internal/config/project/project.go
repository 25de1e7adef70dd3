// Package project reads baton.yaml: the APIs, agents and contracts of one project.
//
// Start at [Load]. A field's yaml tag is its key, and its doc tag is the text that editors and the
// reference show. Loading is strict, and reports every mistake of the file at once.
package project

import (
	"example.com/baton/internal/value"
)

// Project is a loaded baton.yaml.
type Project struct {
	Dir string    `yaml:"-"` // the absolute folder of the file; every path is relative to it
	Pos value.Pos `yaml:"-"`
	// Other is set only under `baton verify`. The contracts, scenarios and goldens are then that project's.
	Other *Other `yaml:"-"`

	Version   int                  `yaml:"version,required" doc:"The version of this format: 1."`
	APIs      map[string]*API      `yaml:"apis" doc:"The APIs to mock, by name."`
	Agents    map[string]*Agent    `yaml:"agents" doc:"The agents, by name."`
	Apps      map[string]*App      `yaml:"apps" doc:"Programs that hold several agents, by name. Baton runs each whole and watches its model calls."`
	Gateway   Gateway              `yaml:"gateway" doc:"Settings of the model gateway."`
	Contracts map[string]*Contract `yaml:"contracts" doc:"The handoffs to test, by name."`
	Workflows map[string]*Workflow `yaml:"workflows" doc:"Sets of roles that pass one durable task along, by name."`

	schemas map[string]func(any) []string // compiled, by reference
}
