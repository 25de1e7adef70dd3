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

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/result"
	"example.com/baton/internal/value"
)

// stateFolder holds what Baton keeps between runs. Git ignores it, and it is safe to delete.
const stateFolder = ".baton"

// Failures is the file that lists the cases which did not pass when they last ran.
type Failures struct{ file string }

// failuresOf has a file for each project file, since two of those may share their scenarios.
func failuresOf(p *project.Project) Failures {
	name := p.Pos.File
	if p.Other != nil {
		name += "-on-" + p.Other.Name
	}
	return Failures{filepath.Join(p.Dir, stateFolder, "failed-"+name+".json")}
}

func (f Failures) read() (map[string]bool, error) {
	var ids []string
	data, err := os.ReadFile(f.file)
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

// merged returns the failed cases once these outcomes count, and whether that changes the file.
func (f Failures) merged(passed map[string]bool) (failed map[string]bool, changed bool) {
	before, err := f.read()
	failed = maps.Clone(before)
	for id, ok := range passed {
		if ok {
			delete(failed, id)
		} else {
			failed[id] = true
		}
	}
	return failed, err != nil || !maps.Equal(before, failed)
}

// Note remembers whether each of these cases passed. A case that is not among them keeps its note, and
// nothing is written unless a note changes.
func (f Failures) Note(passed map[string]bool) error {
	if _, changed := f.merged(passed); !changed {
		return nil
	}
	if err := f.write(passed); err != nil {
		return fmt.Errorf("--failed will not know of this run: %w", err)
	}
	return nil
}

func (f Failures) write(passed map[string]bool) error {
	folder := filepath.Dir(f.file)
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	// Shards may run side by side in one folder, so the file is read again under a lock.
	lock := flock.New(f.file + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	failed, _ := f.merged(passed)
	ids := append([]string{}, slices.Sorted(maps.Keys(failed))...)
	return errors.Join(
		os.WriteFile(filepath.Join(folder, ".gitignore"), []byte("*\n"), 0o666),
		os.WriteFile(f.file+".new", value.Pretty(ids), 0o666),
		os.Rename(f.file+".new", f.file),
	)
}

// NoteReport is [Failures.Note] for a whole run. A failure to write becomes one of the run's warnings.
func (f Failures) NoteReport(report *result.Report) {
	passed := make(map[string]bool, len(report.Cases))
	for _, r := range report.Cases {
		passed[r.ID] = r.Status == result.Passed
	}
	if err := f.Note(passed); err != nil {
		report.Warnings = append(report.Warnings, err.Error())
	}
}
