package engine

import (
	"fmt"
	"slices"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/config/scenario"
	"example.com/baton/harness/internal/golden"
	"example.com/baton/harness/internal/judge/snapshot"
)

// loadProject reads the project, and joins it with the other one if there is one to verify.
func loadProject(options Options) (*project.Project, error) {
	p, err := project.Load(options.Config)
	if err != nil || options.Other == nil {
		return p, err
	}
	return p.Verifying(options.Other)
}

// goldenOf returns the golden of a scenario with one handoff.
func goldenOf(s *Suite, sc *scenario.Scenario) (*snapshot.Snapshot, error) {
	if c := s.Project.Contracts[sc.Contract.Text]; s.Project.Other != nil && c != nil {
		return golden.OthersSnapshot(s.Project, sc.ID, c.To.Text)
	}
	return s.Goldens.Snapshot(sc.ID)
}

// recordingOf returns the function that names a case's model recordings in the project's own store.
func recordingOf(s *Suite, c *scenario.Case) func(run int) string {
	if s.Project.Other == nil {
		return c.Recording
	}
	return func(run int) string { return golden.OthersRecordings(s.Project.Other) + c.Recording(run) }
}

// elsewhereNotices says which side of each contract is not tested here, so that nobody takes a pass for more.
func elsewhereNotices(s *Suite) (notices []string) {
	if s.options.PlanOnly {
		return nil
	}
	for _, name := range project.Names(s.Project.Contracts) {
		c := s.Project.Contracts[name]
		hasCases := func(sc *scenario.Scenario) bool { return sc.Under == c && len(sc.Cases) > 0 }
		switch {
		case s.Project.Other != nil && !slices.ContainsFunc(s.Scenarios, hasCases):
			const format = "%s has no scenario with one handoff under its contract %s, so %s was not tested on that"
			notices = append(notices, fmt.Sprintf(format, s.Project.Other.Name, name, c.To))
		case s.ReceiverIsElsewhere(c):
			const format = "%s has no command, so its cases did not run; its own project runs them with `baton verify`"
			notices = append(notices, fmt.Sprintf(format, c.To))
		}
	}
	slices.Sort(notices)
	return slices.Compact(notices)
}
