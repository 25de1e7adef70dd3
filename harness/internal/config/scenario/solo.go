package scenario

import "example.com/baton/harness/internal/config/project"

// PlanSolo plans a scenario that has no contract. Its one case runs a program on the scenario's input or
// conversation, and expects no handoff. That is how `baton learn` first looks at an app.
func (l *Loader) PlanSolo(sc *Scenario, program *project.Agent) (err error) {
	sc.Seed, err = l.seeds.of(sc)
	sc.Cases = []*Case{sc.newCase(Chain, "", RunsSolo, program)}
	return err
}
