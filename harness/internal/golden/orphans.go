package golden

import (
	"path"
	"strings"

	"example.com/baton/internal/value"
)

// ownName matches what Baton writes below a scenario's folder: a handoff's files, those of a workflow's
// hop, its route, or a recording.
var ownName = value.Pattern(`^(\d+-[^/]+/)?(handoff|writes|reply)$|^route$|^models/`)

// Owners returns the ids of the scenarios for which Baton could have written a golden, longest first.
func Owners(name string) (ids []string) {
	for id := path.Dir(name); id != "." && id != "/"; id = path.Dir(id) {
		if ownName().MatchString(name[len(id)+1:]) {
			ids = append(ids, id)
		}
	}
	return ids
}

// Orphans names the goldens and recordings that belong to none of the scenarios with these ids. A file
// that Baton would not have written is never one.
func (s *Store) Orphans(scenarios []string) (orphans []string, err error) {
	// On some disks, a folder whose name is in another case is the same one.
	exists := make(map[string]bool, len(scenarios))
	for _, id := range scenarios {
		exists[strings.ToLower(id)] = true
	}
	names, err := s.Names()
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
