package author

import (
	"errors"
	"path"

	"example.com/baton/harness/internal/engine"
	"example.com/baton/harness/internal/golden"
	"example.com/baton/harness/internal/project"
)

// Check reads every file of a project, and starts no agent.
func Check(config string) (notes Notes, err error) {
	suite, err := engine.Load(engine.Options{Config: config, PlanOnly: true})
	if err != nil {
		return nil, err
	}
	defer suite.Close()
	names, unlisted := suite.Goldens.Names()
	orphans, unowned := suite.Orphans()
	errs, recorded := []error{unlisted, unowned}, map[string]bool{}
	for _, name := range names {
		if owners := golden.Owners(name); owners != nil {
			errs = append(errs, checkGolden(suite.Goldens, name))
			for _, id := range owners {
				recorded[id] = recorded[id] || path.Base(name) == "handoff"
			}
		}
	}
	for _, warning := range suite.Warnings() {
		notes.add("warning", "%s", warning)
	}
	for _, c := range suite.Cases {
		if c.Records && !recorded[c.Scenario.ID] {
			notes.add("warning", "%s has no golden; record it with `baton test --update`", c.Scenario.Pos.File)
		}
	}
	for _, name := range orphans {
		notes.add("orphan", "%s has no scenario; `baton prune` removes it", golden.File(name))
	}
	if err := errors.Join(errs...); err != nil {
		return notes, err
	}
	p := suite.Project
	notes.add("ok", "%s, %s, %s, %s, %s", count(len(p.APIs), "API"), count(len(p.Agents), "agent"),
		count(len(p.Contracts), "contract"), count(len(suite.Scenarios), "scenario"), count(len(suite.Cases), "case"))
	return notes, nil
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
	suite, err := open(engine.Options{Config: config})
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
		notes.add("removed", "%s", golden.File(name))
	}
	if len(orphans) == 0 {
		notes.add("ok", "every golden has its scenario")
	}
	return notes, nil
}

// open loads a project without its scenarios.
func open(options engine.Options) (*engine.Suite, error) {
	p, err := project.Load(options.Config)
	if err != nil {
		return nil, err
	}
	return engine.Open(p, options)
}
