package author

import (
	"errors"
	"os"
	"path/filepath"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/report"
	"example.com/baton/internal/value"
)

// Create writes new files below dir, by their names with forward slashes. If any of them exists, or
// one cannot be written, it leaves none of them behind.
func Create(dir string, files map[string][]byte) (Notes, error) {
	var taken, written []string
	for _, name := range project.Names(files) {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			taken = append(taken, filepath.Join(dir, name))
		}
	}
	if taken != nil {
		return nil, value.Usage("nothing was written, as Baton never overwrites a file: %s", report.SomeOf(taken, 3)).
			WithFix("choose another folder or name")
	}
	var notes Notes
	for _, name := range project.Names(files) {
		path := filepath.Join(dir, name)
		if err := createFile(path, files[name]); err != nil {
			for _, path := range written {
				err = errors.Join(err, os.Remove(path))
			}
			return nil, err
		}
		written = append(written, path)
		notes.Add("wrote", "%s", path)
	}
	return notes, nil
}

func createFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

// RewriteFile changes a user's file in place, so that it keeps its links, its owner and its mode. If the write fails,
// as on a full disk, the old content is put back. The file is never emptied, so there is always room for that.
func RewriteFile(path string, old, updated []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	write := func(data []byte) error {
		if _, err := file.WriteAt(data, 0); err != nil {
			return err
		}
		return file.Truncate(int64(len(data)))
	}
	if err = write(updated); err != nil {
		err = errors.Join(err, write(old))
	}
	return errors.Join(err, file.Close())
}

// RelativePath returns the path from a folder to a file, with forward slashes.
func RelativePath(dir, file string) (string, error) {
	dir, badDir := filepath.Abs(dir)
	file, badFile := filepath.Abs(file)
	if relative, err := filepath.Rel(dir, file); err == nil { // There is none between Windows drives.
		file = relative
	}
	return filepath.ToSlash(file), errors.Join(badDir, badFile)
}
