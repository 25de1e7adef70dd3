package project

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"example.com/baton/internal/value"
)

// FileName is the usual name of a project's file.
const FileName = "baton.yaml"

// BaselineFile stands beside it, and lists the failures that are accepted for now.
const BaselineFile = "baseline.yaml"

// Load reads and checks a project's file. With an empty path it takes the nearest baton.yaml in or
// above the working folder. Positions name files relative to [Project.Dir].
func Load(path string) (*Project, error) {
	path, err := locate(path)
	if err != nil {
		return nil, err
	}
	node, err := value.Read(path, filepath.Base(path))
	if err != nil {
		return nil, err
	}
	return From(node, filepath.Dir(path))
}

// From is [Load] for the content of a file in the absolute folder dir.
func From(node *value.Node, dir string) (*Project, error) {
	p, err := decode(node)
	if err != nil {
		return nil, err
	}
	p.Dir = dir
	if err := p.check(); err != nil {
		return nil, err
	}
	return p, nil
}

// decode reads the keys of a project's file, and opens none of the files that they name.
func decode(node *value.Node) (*Project, error) {
	p := &Project{}
	if err := value.Decode(node, p); err != nil {
		return nil, err
	}
	if p.Version != 1 {
		return nil, p.Pos.Errorf("this Baton reads version 1 of the file, not %d", p.Version).
			WithFix(`write "version: 1"`)
	}
	return p, nil
}

// LoadIfAny is [Load], but returns nil if path is empty and there is no project's file to be found.
func LoadIfAny(path string) (*Project, error) {
	if _, err := locate(path); err != nil && path == "" {
		return nil, nil //nolint:nilerr,nilnil // Having no project is no mistake here.
	}
	return Load(path)
}

func locate(path string) (string, error) {
	if path != "" {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			path = filepath.Join(path, FileName)
		}
		return filepath.Abs(path)
	}
	start, err := os.Getwd()
	if err != nil {
		return "", err
	}
	for dir := start; ; dir = filepath.Dir(dir) {
		path = filepath.Join(dir, FileName)
		if _, err := os.Stat(path); err == nil {
			return path, nil
		}
		if dir == filepath.Dir(dir) {
			return "", value.Usage("there is no %s in %s or above it", FileName, start).
				WithFix("run `baton init`, or name the file with --config")
		}
	}
}

// Names returns the keys of one of the project's mappings, sorted.
func Names[T any](byName map[string]T) []string { return slices.Sorted(maps.Keys(byName)) }

// blame makes err, from loading the file that ref names, read as the project's other errors do.
func (p *Project) blame(ref value.Name, err error) error {
	inner, ok := errors.AsType[*value.Error](err)
	if !ok {
		return ref.Pos.Errorf("%s: %v", ref, err)
	}
	inner.File = p.Shown(inner.File)
	if inner.Line == 0 {
		return &value.Error{Pos: ref.Pos, Cause: inner.File + ": " + inner.Cause, Fix: inner.Fix}
	}
	return inner
}
