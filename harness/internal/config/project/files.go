package project

import (
	"errors"
	"io/fs"
	"path/filepath"

	"example.com/baton/internal/value"
	"example.com/baton/openapi"
)

// dataDir returns the folder of the project's scenarios, goldens and descriptions.
func (p *Project) dataDir() string {
	if p.Other != nil {
		return p.Other.Root.Name()
	}
	return p.Dir
}

// Abs returns the place of a path that the project's file gives.
func (p *Project) Abs(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(p.dataDir(), filepath.FromSlash(path))
}

// Shown returns how messages name a file: relative to the project, with forward slashes.
func (p *Project) Shown(path string) string {
	if relative, err := filepath.Rel(p.dataDir(), path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

// CheckInside returns an error if a file or folder would be read from outside the other project. In a
// project's own runs, any path is allowed.
func (p *Project) CheckInside(path string) error {
	if p.Other == nil {
		return nil
	}
	shown := p.Shown(path)
	if _, err := p.Other.Root.Stat(filepath.FromSlash(shown)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return value.Pos{File: shown}.Errorf("cannot be read from within %s: %v", p.Other.Name, errors.Unwrap(err))
	}
	return nil
}

// Read reads one of the project's YAML or JSON files, by a path as for [Project.Abs].
func (p *Project) Read(path string) (*value.Node, error) {
	path = p.Abs(path)
	if err := p.CheckInside(path); err != nil {
		return nil, err
	}
	return value.Read(path, p.Shown(path))
}

// Description reads the description of one of the project's APIs.
func (p *Project) Description(api *API) (description *openapi.Description, err error) {
	path := p.Abs(api.Spec.Text)
	if !api.isOthers {
		description, err = openapi.Load(path)
	} else if err = p.CheckInside(path); err == nil {
		description, err = openapi.LoadFS(p.Other.Root.FS(), p.Shown(path))
	}
	if err != nil {
		return nil, p.blame(api.Spec, err)
	}
	return description, nil
}
