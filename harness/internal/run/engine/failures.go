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

	"example.com/baton/harness/internal/baseline"
	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/result"
	"example.com/baton/internal/value"
)

// stateFolder holds what Baton keeps between runs. Git ignores it, and it is safe to delete.
const stateFolder = ".baton"

// Failures remembers the cases that did not pass.
type Failures struct {
	file    string // lists those that were not green when they last ran
	lastRun string // says how those of the latest run ended
	prefix  string // as in [baseline.Prefix]
}

// failuresOf has a file for each project file, since two of those may share their scenarios.
func failuresOf(p *project.Project) Failures {
	name := p.Pos.File
	if p.Other != nil {
		name += "-on-" + p.Other.Name
	}
	folder := filepath.Join(p.Dir, stateFolder)
	return Failures{
		file:    filepath.Join(folder, "failed-"+name+".json"),
		lastRun: filepath.Join(folder, "last-run-"+p.Pos.File+".json"), prefix: baseline.Prefix(p),
	}
}

// readState decodes a file of the state folder, if there is one.
func readState(file string, into any) error {
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return value.Unmarshal(data, into)
}

// LastRun returns the outcomes of the latest run that matter to the baseline, by case.
func (f Failures) LastRun() (outcomes map[string]baseline.Outcome, err error) {
	err = readState(f.lastRun, &outcomes)
	return outcomes, err
}

func (f Failures) read() (map[string]bool, error) {
	var ids []string
	err := readState(f.file, &ids)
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

// Note remembers how these cases ended. For --failed, a case that is not among them keeps its note. Nothing is written
// while all pass, and passed before.
func (f Failures) Note(results []*result.Result) error {
	passed, outcomes := make(map[string]bool, len(results)), map[string]baseline.Outcome{}
	for _, r := range results {
		passed[r.ID] = r.Status.IsGreen()
		if outcome, matters := baseline.OutcomeOf(r); matters {
			outcomes[f.prefix+r.ID] = outcome
		}
	}
	before, err := f.LastRun()
	if _, changed := f.merged(passed); !changed && err == nil && len(before)+len(outcomes) == 0 {
		return nil
	}
	if err := f.write(passed, outcomes); err != nil {
		return fmt.Errorf("--failed and `baton baseline` will not know of this run: %w", err)
	}
	return nil
}

func (f Failures) write(passed map[string]bool, outcomes map[string]baseline.Outcome) error {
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
		os.WriteFile(f.file+".new", value.JSON(outcomes), 0o666),
		os.Rename(f.file+".new", f.lastRun),
	)
}

// NoteReport is [Failures.Note] for a whole run. A failure to write becomes one of the run's warnings.
func (f Failures) NoteReport(report *result.Report) {
	if err := f.Note(report.Cases); err != nil {
		report.Warnings = append(report.Warnings, err.Error())
	}
}
