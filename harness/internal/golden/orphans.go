package golden

import (
	"path"
	"slices"
	"strings"

	"example.com/baton/harness/internal/judge/snapshot"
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
// that Baton would not have written, by its name or by its content, is never one.
func (s *Store) Orphans(scenarios []string) (orphans []string, err error) {
	// On some disks, a folder whose name is in another case is the same one.
	exists := make(map[string]bool, len(scenarios))
	for _, id := range scenarios {
		exists[strings.ToLower(id)] = true
	}
	names, err := s.Names()
	for _, name := range names {
		owners := Owners(name)
		isOwned := slices.ContainsFunc(owners, func(id string) bool { return exists[strings.ToLower(id)] })
		if owners != nil && !isOwned && s.hasOwnContent(name) {
			orphans = append(orphans, name)
		}
	}
	return orphans, err
}

// hasOwnContent reports whether a file holds what Baton writes under such a name. Any JSON may be a handoff, so the
// files of a handoff count only together, and a route only with the golden of its first hop.
func (s *Store) hasOwnContent(name string) bool {
	if s.isRecording(name) {
		return true
	}
	switch folder := path.Dir(name); path.Base(name) {
	case HandoffFile, WritesFile, ReplyFile:
		return s.holdsSnapshot(folder)
	case RouteFile:
		roles, _, err := s.Route(folder)
		return err == nil && len(roles) > 0 && s.holdsSnapshot(HopFolder(folder, 0, roles[0]))
	}
	return false
}

// holdsSnapshot reports whether a folder has a handoff, and beside it a list of writes in Baton's format.
func (s *Store) holdsSnapshot(folder string) bool {
	file, _ := s.Read(folder + "/" + WritesFile) // One that cannot be read is left alone.
	if file == nil || value.TypeOf(file.Value) != "array" || !s.Has(folder+"/"+HandoffFile) {
		return false
	}
	return value.Decode(file, new([]snapshot.Write)) == nil
}

func (s *Store) isRecording(name string) bool {
	file, _ := s.Read(name) // One that cannot be read is left alone.
	calls := file.Get("calls")
	if file.Get("version") == nil || calls == nil || len(calls.Items) == 0 {
		return false
	}
	return calls.Items[0].Get("agent") != nil
}
