package baseline

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/judge/rules"
	"example.com/baton/internal/value"
)

const (
	// Version is that of the file's format.
	Version = 1
	// maxRuns bounds the work that one line of the file can ask for.
	maxRuns = 100_000
)

// Prefix returns what stands before a case's id in the file. It tells the cases of a verified project from one's own.
func Prefix(p *project.Project) string {
	if p.Other == nil {
		return ""
	}
	return p.Other.Name + ":"
}

// Read returns a project's baseline, which is empty if it has no such file. That of a verified project does not count,
// since it accepts the failures of other agents.
func Read(p *project.Project) (Baseline, error) {
	path := filepath.Join(p.Dir, project.BaselineFile)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return Baseline{}, nil
	}
	node, err := value.Read(path, project.BaselineFile)
	if err != nil {
		return nil, err
	}
	file := struct {
		Version int      `yaml:"version,required"`
		Known   Baseline `yaml:"known"`
	}{Known: Baseline{}}
	if err := value.Decode(node, &file); err != nil {
		return nil, err
	}
	if file.Version != Version {
		return nil, node.Get("version").Pos.Errorf("the version is %d, and this baton reads %d", file.Version, Version)
	}
	var errs []error
	known := Baseline{}
	for _, id := range project.Names(file.Known) {
		errs = append(errs, file.Known[id].check(id, node.Get("known").Get(id).Pos))
		if name, isMeant := strings.CutPrefix(id, Prefix(p)); isMeant {
			known[name] = file.Known[id]
		}
	}
	return known, errors.Join(errs...)
}

func (e *Entry) check(id string, at value.Pos) error {
	switch {
	case e == nil || value.Blank(e.Reason):
		return at.Errorf("the known case %s gives no reason", id)
	case e.Passes < 0 || e.Passes >= e.Runs || e.Runs > maxRuns:
		return at.Errorf("%s is no rate of a case that fails", e.rate()).
			WithFix("delete the entry, and run `baton test` and `baton baseline` again")
	}
	for _, fault := range e.Findings {
		if !slices.Contains(rules.Names(), fault.Rule) {
			return value.Name{Text: fault.Rule, Pos: at}.Unknown("rule", rules.Names())
		}
	}
	return nil
}
