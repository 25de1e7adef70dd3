package golden

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"example.com/baton/harness/result"
)

// Begin starts a transaction. Until it ends, writes and removals are seen by this store's readers and touch no file.
func (s *Store) Begin() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pending = map[string][]byte{}
}

// InTransaction reports whether a transaction has begun, and not ended.
func (s *Store) InTransaction() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.pending != nil
}

// Rollback ends the transaction, and forgets its changes.
func (s *Store) Rollback() { s.takePending() }

// Commit ends the transaction, and makes its changes. It returns the files that it changed, as [File] names them,
// also when it fails. If any new file cannot be written, as on a full disk, no file is changed.
func (s *Store) Commit() (changed []string, err error) { return s.apply(s.takePending()) }

// Discard forgets the transaction's changes to some files.
func (s *Store) Discard(updates []result.Update) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, update := range updates {
		delete(s.pending, strings.TrimSuffix(strings.TrimPrefix(update.File, Folder+"/"), suffix))
	}
}

func (s *Store) takePending() map[string][]byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	changes := s.pending
	s.pending = nil
	return changes
}

func (s *Store) pendingChange(name string) (data []byte, isPending bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	data, isPending = s.pending[name]
	return data, isPending
}

// change writes a golden, or removes it if data is nil. In a transaction, it only notes that.
func (s *Store) change(name string, data []byte) error {
	if _, err := s.path(name); err != nil {
		return err
	}
	s.mu.Lock()
	inTransaction := s.pending != nil
	if inTransaction {
		s.pending[name] = data
	}
	s.mu.Unlock()
	if inTransaction {
		return nil
	}
	_, err := s.apply(map[string][]byte{name: data})
	return err
}

// draft is a change that is ready to be made.
type draft struct {
	name   string
	target string // the golden's path
	file   string // the new content, in a scratch folder beside the target; empty for a removal
}

// apply first writes every new file under a scratch name, and only then moves them into place.
func (s *Store) apply(changes map[string][]byte) (changed []string, err error) {
	drafts := make([]draft, len(changes))
	defer func() {
		for _, d := range drafts {
			if d.file != "" {
				os.RemoveAll(filepath.Dir(d.file))
			}
			s.removeEmptyFolders(d.name)
		}
	}()
	var writers errgroup.Group
	writers.SetLimit(16) // Most of the time goes into waiting for the disk.
	for i, name := range slices.Sorted(maps.Keys(changes)) {
		drafts[i].name = name
		drafts[i].target, _ = s.path(name) // It was checked when the change was noted.
		if data := changes[name]; data != nil {
			writers.Go(func() error { return describe("write", name, drafts[i].write(data)) })
		}
	}
	if err := writers.Wait(); err != nil {
		return nil, err
	}
	for _, d := range drafts {
		if err := d.finish(); err != nil {
			return changed, err
		}
		changed = append(changed, File(d.name))
	}
	return changed, nil
}

// write puts data into the draft's file. A golden that is a link stays one, and a golden keeps its mode.
func (d *draft) write(data []byte) error {
	if linked, err := filepath.EvalSymlinks(d.target); err == nil {
		d.target = linked
	}
	if err := os.MkdirAll(filepath.Dir(d.target), 0o755); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp(filepath.Dir(d.target), ".writing-")
	if err != nil {
		return err
	}
	writer := goldieAt(scratch)
	d.file = writer.GoldenFileName(noTest, "draft")
	if err := writer.Update(noTest, "draft", data); err != nil {
		return err
	}
	file, err := os.OpenFile(d.file, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	if old, missing := os.Stat(d.target); missing == nil {
		err = file.Chmod(old.Mode().Perm())
	}
	return errors.Join(err, file.Sync(), file.Close())
}

func (d *draft) finish() error {
	if d.file != "" {
		return describe("write", d.name, os.Rename(d.file, d.target))
	}
	if err := os.Remove(d.target); !errors.Is(err, fs.ErrNotExist) {
		return describe("remove", d.name, err)
	}
	return nil
}

// removeEmptyFolders removes each folder above a golden that holds nothing. It leaves a link to a folder alone.
func (s *Store) removeEmptyFolders(name string) {
	for dir := filepath.Dir(filepath.Join(s.root, name)); len(dir) > len(s.root); dir = filepath.Dir(dir) {
		info, err := os.Lstat(dir)
		if err != nil || !info.IsDir() || os.Remove(dir) != nil {
			return
		}
	}
}

func describe(action, name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot %s %s: %w", action, File(name), err)
}
