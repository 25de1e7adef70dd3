package engine

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"example.com/baton/harness/result"
	"example.com/baton/internal/value"
)

// stateFolder holds what Baton keeps between runs. Git ignores it, and it is safe to delete.
const stateFolder = ".baton"

// failuresFile is by project file, since two of them may share their scenarios.
func (s *Suite) failuresFile() string {
	return s.Project.Abs(stateFolder + "/failed-" + s.Project.Pos.File + ".json")
}

// failures returns the ids of the cases that did not pass when they last ran.
func (s *Suite) failures() (map[string]bool, error) {
	var ids []string
	data, err := os.ReadFile(s.failuresFile())
	if err == nil {
		err = value.Unmarshal(data, &ids)
	} else if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	failed := make(map[string]bool, len(ids))
	for _, id := range ids {
		failed[id] = true
	}
	return failed, err
}

// onlyFailed applies --failed. With no failure to run again it is an error, never a pass.
func (s *Suite) onlyFailed(cases []*Case) ([]*Case, error) {
	failed, err := s.failures()
	if err != nil {
		return nil, usage("--failed: cannot read %s: %v", s.Project.Shown(s.failuresFile()), err).WithFix("run every case once")
	}
	kept := s.Narrow(cases, func(c *Case) bool { return failed[c.ID] })
	if len(kept) == 0 {
		return nil, usage("--failed: none of these %d cases failed when it last ran", len(cases)).WithFix("run without --failed")
	}
	s.notices = append(s.notices, fmt.Sprintf("only earlier failures ran: %d of %d cases", len(kept), len(cases)))
	return kept, nil
}

// Remember notes for --failed whether each of these cases passed. A case that is not among them
// keeps its note, and nothing is written unless a note changes.
func (s *Suite) Remember(passed map[string]bool) error {
	merge := func() (failed map[string]bool, changed bool) {
		before, err := s.failures()
		failed = maps.Clone(before)
		for id, ok := range passed {
			if failed[id] = true; ok {
				delete(failed, id)
			}
		}
		return failed, err != nil || !maps.Equal(before, failed)
	}
	if _, changed := merge(); !changed {
		return nil
	}
	file := s.failuresFile()
	lock := flock.New(file + ".lock") // Shards may run side by side in one folder.
	err := os.MkdirAll(filepath.Dir(file), 0o777)
	if err == nil {
		err = lock.Lock()
	}
	if err == nil {
		defer lock.Close()
		failed, _ := merge()
		ids := append([]string{}, slices.Sorted(maps.Keys(failed))...)
		err = errors.Join(
			os.WriteFile(filepath.Join(filepath.Dir(file), ".gitignore"), []byte("*\n"), 0o666),
			os.WriteFile(file+".new", value.Pretty(ids), 0o666), os.Rename(file+".new", file))
	}
	if err != nil {
		return fmt.Errorf("--failed will not know of this run: %w", err)
	}
	return nil
}

// RememberReport is [Suite.Remember] for a whole run. A failure to write becomes one of its warnings.
func (s *Suite) RememberReport(report *result.Report) {
	passed := make(map[string]bool, len(report.Cases))
	for _, res := range report.Cases {
		passed[res.ID] = res.Status == result.Passed
	}
	if err := s.Remember(passed); err != nil {
		report.Warnings = append(report.Warnings, err.Error())
	}
}
