package author

import (
	"errors"
	"path"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/golden"
	"example.com/baton/harness/internal/run/engine"
	"example.com/baton/internal/naming"
)

// Check reads every file of a project, and starts no agent.
func Check(config string) (notes Notes, err error) {
	suite, err := engine.Load(engine.Options{Config: config, PlanOnly: true})
	if err != nil {
		return nil, err
	}
	defer suite.Close()
	recorded, badGoldens := checkGoldens(suite.Goldens)
	orphans, badOrphans := suite.Orphans()
	for _, warning := range suite.Warnings() {
		notes.Add("warning", "%s", warning)
	}
	for _, c := range suite.Cases {
		if c.Records && !recorded[c.Scenario.ID] {
			notes.Add("warning", "%s has no golden; record it with `baton test --update`", c.Scenario.Pos.File)
		}
	}
	for _, name := range orphans {
		notes.Add("orphan", "%s has no scenario; `baton prune` removes it", golden.File(name))
	}
	if err := errors.Join(badGoldens, badOrphans); err != nil {
		return notes, err
	}
	p := suite.Project
	notes.Add("ok", "%s, %s, %s, %s, %s", naming.Counted(len(p.APIs), "API"), naming.Counted(len(p.Agents), "agent"),
		naming.Counted(len(p.Contracts), "contract"), naming.Counted(len(suite.Scenarios), "scenario"),
		naming.Counted(len(suite.Cases), "case"))
	return notes, nil
}

// checkGoldens reads every golden, and returns the ids of the scenarios that have a recorded handoff.
func checkGoldens(store *golden.Store) (recorded map[string]bool, err error) {
	recorded = map[string]bool{}
	names, err := store.Names()
	errs := []error{err}
	for _, name := range names {
		owners := golden.Owners(name)
		if owners == nil {
			continue
		}
		errs = append(errs, checkGolden(store, name))
		if path.Base(name) == golden.HandoffFile {
			for _, id := range owners {
				recorded[id] = true
			}
		}
	}
	return recorded, errors.Join(errs...)
}

func checkGolden(store *golden.Store, name string) error {
	_, err := store.Read(name)
	if err == nil && path.Base(name) == golden.WritesFile {
		_, err = store.Snapshot(path.Dir(name))
	}
	return err
}

// Prune removes the goldens and recordings that have no scenario.
func Prune(config string) (notes Notes, err error) {
	suite, err := open(config)
	if err != nil {
		return nil, err
	}
	defer suite.Close()
	orphans, err := suite.Orphans()
	if err != nil {
		return nil, err
	}
	for _, name := range orphans {
		if err := suite.Goldens.Remove(name); err != nil {
			return notes, err
		}
		notes.Add("removed", "%s", golden.File(name))
	}
	if len(orphans) == 0 {
		notes.Add("ok", "every golden has its scenario")
	}
	return notes, nil
}

// open returns a project's suite with no scenario read, for a command that must work although one has a mistake.
func open(config string) (*engine.Suite, error) {
	p, err := project.Load(config)
	if err != nil {
		return nil, err
	}
	return engine.Open(p, engine.Options{})
}
