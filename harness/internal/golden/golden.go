// Package golden keeps the reviewed files under golden/. It is the only importer of goldie.
//
// goldie names and writes the files, but never compares them and never touches golden/ itself: its
// assertions and its Update obey environment variables that rewrite or delete files. Here only
// [Store.Write] and [Store.Remove] change anything, and a file is always whole. After [Store.Begin],
// their changes wait for [Store.Commit], so that a run which does not finish changes nothing.
package golden

import (
	"errors"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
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

	mu sync.Mutex
	// pending holds the changes since [Store.Begin], with nil for a removal. It is nil outside a transaction.
	pending map[string][]byte
}

// Open returns the store of the project in dir. It touches no file.
func Open(dir string) *Store {
	root := filepath.Join(dir, Folder)
	return &Store{root: root, names: goldieAt(root)}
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
	if data, isPending := s.pendingChange(name); isPending {
		return data, nil
	}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return value.ReadFile(path, File(name))
}

// Has reports whether a golden exists.
func (s *Store) Has(name string) bool {
	if data, isPending := s.pendingChange(name); isPending {
		return data != nil
	}
	path, err := s.path(name)
	if err == nil {
		_, err = os.Stat(path)
	}
	return err == nil
}

// Draws returns the number of the last recording of a case, or 0 if it has none. The first has this name, and the
// others add "@2" and so on. One may be missing between them, if its run crashed.
func (s *Store) Draws(name string) (last int) {
	path, err := s.path(name)
	if err != nil {
		return 0
	}
	if s.Has(name) {
		last = 1
	}
	files, _ := os.ReadDir(filepath.Dir(path)) // The case reports a folder that it cannot read.
	for _, file := range files {
		stem, number, _ := strings.Cut(strings.TrimSuffix(file.Name(), suffix), "@")
		if n, err := strconv.Atoi(number); err == nil && stem+suffix == filepath.Base(path) {
			last = max(last, n)
		}
	}
	return last
}

// Write stores v with sorted keys and one value a line. The file is replaced in one step, so a
// kill, a full disk or a second writer leaves either the old one or a new one.
func (s *Store) Write(name string, v any) error { return s.WriteBytes(name, value.Pretty(v)) }

// WriteBytes is [Store.Write] for a file whose order of keys matters.
func (s *Store) WriteBytes(name string, data []byte) error {
	return s.change(name, append([]byte{}, data...))
}

// Remove deletes a golden if it exists, and then each folder that this leaves empty.
func (s *Store) Remove(name string) error { return s.change(name, nil) }

// Names lists every golden on disk, sorted.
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
