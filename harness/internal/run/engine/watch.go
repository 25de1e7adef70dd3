package engine

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"example.com/baton/harness/internal/config/scenario"
)

// A Watch loads the same selection again and again. Each suite is read afresh, and gets from the one before only the
// warm interpreters and the count of live model calls. Close it after the last run.
type Watch struct {
	// Dir is the project's folder.
	Dir string

	options Options
	latest  *Suite
}

// NewWatch checks the options, and finds the project.
func NewWatch(options Options) (*Watch, error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	p, err := loadProject(options)
	if err != nil {
		return nil, err
	}
	return &Watch{Dir: p.Dir, options: options}, nil
}

// Load is like [Load], with the cases that failed last put first. Call [Watch.Rest] after its run, and never close it.
func (w *Watch) Load() (*Suite, error) {
	s, err := Load(w.options)
	if err != nil {
		return nil, err
	}
	if earlier := w.latest; earlier != nil {
		s.lanes.Inherit(earlier.lanes)
		s.hosts.Inherit(earlier.hosts)
		s.gateway.Inherit(earlier.gateway)
		earlier.Close()
	}
	w.latest = s
	failed, _ := s.Failures.read() // Without it, the order is the usual one.
	rank := func(c *scenario.Case) int {
		if failed[c.ID] {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(s.Cases, func(a, b *scenario.Case) int { return cmp.Compare(rank(a), rank(b)) })
	return s, nil
}

// Rest ends the long-lived agents. It returns the folders that the run is known to depend on, which may lie outside
// the project's: those of the warm interpreters' code, of the APIs' descriptions and of the files that commands name.
func (w *Watch) Rest() (folders []string) {
	p := w.latest.Project
	var files []string
	for _, api := range p.APIs {
		files = append(files, api.Spec.Text)
	}
	for _, a := range p.Agents {
		files = slices.Concat(files, a.Program().Run, a.Program().Serve)
	}
	for _, file := range files {
		if info, err := os.Stat(p.Abs(file)); err == nil && !info.IsDir() {
			folders = append(folders, filepath.Dir(p.Abs(file)))
		}
	}
	return append(folders, w.latest.lanes.Retire()...)
}

// Close ends the warm interpreters and frees the ports.
func (w *Watch) Close() {
	if w.latest != nil {
		w.latest.Close()
	}
}
