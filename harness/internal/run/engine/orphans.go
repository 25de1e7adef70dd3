package engine

import (
	"fmt"

	"example.com/baton/harness/internal/config/scenario"
	"example.com/baton/harness/internal/golden"
)

// Orphans names the goldens and recordings whose scenario's file is gone.
func (s *Suite) Orphans() ([]string, error) {
	ids, err := scenario.IDs(s.Project)
	if err != nil {
		return nil, err
	}
	return s.Goldens.Orphans(ids)
}

// orphanNotice warns of orphans in a run of the whole suite, or in one that writes goldens. Other runs
// are spared the walk through the folders.
func orphanNotice(s *Suite) string {
	o := s.options
	isPartial := len(o.Paths) > 0 || o.Focus+o.LabelFilter+o.Shard != "" || o.Failed
	if o.PlanOnly || o.Other != nil || isPartial && !o.Update && !o.Record {
		return ""
	}
	switch orphans, err := s.Orphans(); {
	case err != nil:
		return err.Error()
	case len(orphans) == 1:
		return golden.File(orphans[0]) + " has no scenario; `baton prune` removes it"
	case len(orphans) > 1:
		const format = "%s and %d more have no scenario; `baton check` lists them, and `baton prune` removes them"
		return fmt.Sprintf(format, golden.File(orphans[0]), len(orphans)-1)
	}
	return ""
}
