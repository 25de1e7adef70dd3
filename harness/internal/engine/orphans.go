package engine

import (
	"fmt"
	"path"
	"regexp"
	"strings"

	"example.com/baton/harness/internal/golden"
)

// ownGolden matches what Baton writes below a scenario's folder: a handoff's two files, those of a
// workflow's hop, its route, or a recording.
var ownGolden = regexp.MustCompile(`^(\d+-[^/]+/)?(handoff|writes)$|^route$|^models/`)

// Owners returns the ids of the scenarios for which Baton could have written a golden, longest first.
func Owners(name string) (ids []string) {
	for id := path.Dir(name); id != "." && id != "/"; id = path.Dir(id) {
		if ownGolden.MatchString(name[len(id)+1:]) {
			ids = append(ids, id)
		}
	}
	return ids
}

// Orphans names the goldens and recordings whose scenario's file is gone. A file that Baton would
// not have written is never one.
func (s *Suite) Orphans() (orphans []string, err error) {
	files, err := s.ScenarioFiles()
	if err != nil {
		return nil, err
	}
	exists := make(map[string]bool, len(files))
	for _, file := range files {
		exists[strings.ToLower(ScenarioID(file))] = true // On some disks, a folder in another case is the same one.
	}
	names, err := s.Goldens.Names()
	for _, name := range names {
		owners, owned := Owners(name), false
		for _, id := range owners {
			owned = owned || exists[strings.ToLower(id)]
		}
		if owners != nil && !owned {
			orphans = append(orphans, name)
		}
	}
	return orphans, err
}

// noticeOrphans warns of orphans in a run of the whole suite, or one that writes goldens. Other runs
// are spared the walk.
func (s *Suite) noticeOrphans() {
	o := s.options
	if o.PlanOnly || !o.Update && !o.Record && (len(o.Paths) > 0 || o.Focus+o.LabelFilter+o.Shard != "" || o.Failed) {
		return
	}
	switch orphans, err := s.Orphans(); {
	case err != nil:
		s.notices = append(s.notices, err.Error())
	case len(orphans) == 1:
		s.notices = append(s.notices, golden.File(orphans[0])+" has no scenario; `baton prune` removes it")
	case len(orphans) > 1:
		s.notices = append(s.notices, fmt.Sprintf("%s and %d more have no scenario; `baton check` lists them, and `baton prune` removes them",
			golden.File(orphans[0]), len(orphans)-1))
	}
}
