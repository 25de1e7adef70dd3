// Package golden keeps the reviewed files under golden/. It is the only importer of goldie.
//
// goldie names and writes the files, but never compares them and never touches golden/ itself: its
// assertions and its Update obey environment variables that rewrite or delete files. Here only a
// call to [Store.Write] or [Store.Remove] changes anything, and a file is always whole.
package golden

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"

	"example.com/baton/internal/value"
)

// Folder is where a project keeps its goldens.
const Folder = "golden"

const suffix = ".json"

// Store is one project's goldens. A name is a path with forward slashes and no ending, such as
// "refund/double-charge/handoff".
type Store struct {
	root  string
	names *goldie.Goldie
}

// Open returns the store of the project in dir. It touches no file.
func Open(dir string) *Store {
	root := filepath.Join(dir, Folder)
	return &Store{root, goldieAt(root)}
}

// noTest satisfies goldie's signatures. The methods used here call none of its own.
var noTest testing.TB

func goldieAt(dir string) *goldie.Goldie {
	return goldie.New(noTest, goldie.WithFixtureDir(dir), goldie.WithNameSuffix(suffix))
}

// File returns how messages name a golden.
func File(name string) string { return Folder + "/" + name + suffix }

func (s *Store) path(name string) (string, error) {
	if !filepath.IsLocal(filepath.FromSlash(name)) {
		return "", value.Pos{File: File(name)}.Errorf("the name leads out of %s/", Folder)
	}
	return s.names.GoldenFileName(noTest, filepath.FromSlash(name)), nil
}

// Read returns a golden, or nil if there is none.
func (s *Store) Read(name string) (*value.Node, error) {
	data, err := s.ReadBytes(name)
	if data == nil {
		return nil, err
	}
	return value.Parse(File(name), data)
}

// ReadBytes is [Store.Read] for a file whose order of keys matters.
func (s *Store) ReadBytes(name string) ([]byte, error) {
	path, err := s.path(name)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return value.ReadFile(path, File(name))
}

// Has reports whether a golden exists.
func (s *Store) Has(name string) bool {
	path, err := s.path(name)
	if err == nil {
		_, err = os.Stat(path)
	}
	return err == nil
}

// Write stores v with sorted keys and one value a line. The file is replaced in one step, so a
// kill, a full disk or a second writer leaves either the old one or a new one.
func (s *Store) Write(name string, v any) error { return s.WriteBytes(name, value.Pretty(v)) }

// WriteBytes is [Store.Write] for a file whose order of keys matters.
func (s *Store) WriteBytes(name string, data []byte) error {
	path, err := s.path(name)
	if err == nil {
		err = replace(path, data)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", File(name), err)
	}
	return nil
}

func replace(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp(filepath.Dir(path), ".writing-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	draft := goldieAt(scratch)
	if err := draft.Update(noTest, "draft", data); err != nil {
		return err
	}
	file, err := os.OpenFile(draft.GoldenFileName(noTest, "draft"), os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	if err := errors.Join(file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// Remove deletes a golden if it exists, and then each folder that this leaves empty.
func (s *Store) Remove(name string) error {
	path, err := s.path(name)
	if err != nil {
		return err
	}
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for dir := filepath.Dir(path); dir != s.root && os.Remove(dir) == nil; {
		dir = filepath.Dir(dir)
	}
	return nil
}

// Names lists every golden, sorted.
func (s *Store) Names() ([]string, error) {
	var names []string
	err := fs.WalkDir(os.DirFS(s.root), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != "." && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		if name, ok := strings.CutSuffix(path, suffix); ok && err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return names, err
}

// UpdateFlagGiven reports whether a test binary was given goldie's -update on its command line.
// The flag's value alone will not do, as GOLDIE_UPDATE sets its default.
func UpdateFlagGiven() (given bool) {
	flag.Visit(func(f *flag.Flag) { given = given || f.Name == "update" && f.Value.String() == "true" })
	return given
}
