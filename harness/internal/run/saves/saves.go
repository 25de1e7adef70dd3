// Package saves tells when the user has saved a file, for `baton test --watch`.
//
// The system does not say who changed a file. Between two runs, it was the user. During a run it may have been an
// agent, so each file has a patience: the number of runs in a row during which a change to it still counts as a save.
package saves

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// quiet is the pause that ends a save, which an editor makes in several steps.
	quiet = 20 * time.Millisecond
	// echo is how long after a run its output may still reach a file, as it does through tee.
	echo = time.Second

	// fullPatience is for code, and for a file that the user has saved or that a whole run has left alone.
	fullPatience = 5
	// firstPatience is for any other file that was there at the start. One more run shows who writes it.
	firstPatience = 1
)

var codeExtensions = strings.Fields(".yaml .yml .py .js .mjs .cjs .ts .mts .go .java .kt .cs .rb .rs .php .sh")

// A Watcher watches a project's folder, and whatever other folders it is told of.
type Watcher struct {
	events   *fsnotify.Watcher
	root     string
	inputs   string         // a folder in which even a file that appears during a run is the user's
	patience map[string]int // of each file that is known
	outputs  map[string]bool
	ranUntil time.Time
}

// Watch starts to watch the tree under root. No agent writes under inputs. The caller must call [Watcher.Close].
func Watch(root, inputs string) (*Watcher, error) {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("cannot watch files: %w", err)
	}
	w := &Watcher{events: events, root: root, inputs: inputs, patience: map[string]int{}}
	files, err := w.addTree(root)
	if err != nil {
		return nil, errors.Join(err, events.Close())
	}
	for _, file := range files {
		w.notice(file)
	}
	return w, nil
}

// notice takes note of a file that was there before it was watched.
func (w *Watcher) notice(file string) {
	w.patience[file] = firstPatience
	if slices.Contains(codeExtensions, filepath.Ext(file)) {
		w.patience[file] = fullPatience
	}
}

// Close stops watching.
func (w *Watcher) Close() { _ = w.events.Close() }

// Add also watches the files that stand directly in these folders. It skips a folder that cannot be read.
func (w *Watcher) Add(folders []string) error {
	watched := w.events.WatchList()
	for _, folder := range folders {
		if slices.Contains(watched, folder) {
			continue
		}
		entries, err := os.ReadDir(folder)
		if err != nil {
			continue
		}
		if err := w.addFolder(folder); err != nil {
			return err
		}
		watched = append(watched, folder)
		for _, entry := range entries {
			w.notice(filepath.Join(folder, entry.Name()))
		}
	}
	return nil
}

func (w *Watcher) addFolder(folder string) error {
	err := w.events.Add(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
		return fmt.Errorf("cannot watch %s: %w", folder, err)
	}
	return nil
}

// addTree watches a folder and those below it, and returns their files. Given a file, it returns that.
func (w *Watcher) addTree(top string) (files []string, err error) {
	if top == w.root {
		top += string(filepath.Separator) // The walk then follows it, if it is a link.
	}
	err = filepath.WalkDir(top, func(path string, entry fs.DirEntry, unreadable error) error {
		path = filepath.Clean(path)
		switch {
		case unreadable != nil:
			return nil //nolint:nilerr // It has gone again, or no run can read it either.
		case !entry.IsDir():
			files = append(files, path)
			return nil
		case path != w.root && (isIgnored(path) || exists(filepath.Join(path, "pyvenv.cfg"))):
			return fs.SkipDir
		}
		return w.addFolder(path)
	})
	return slices.DeleteFunc(files, isIgnored), err
}

// isIgnored finds hidden files, editors' copies, logs, caches and Node's packages.
func isIgnored(path string) bool {
	name := filepath.Base(path)
	isHidden := strings.HasPrefix(name, ".") && name != ".env" && name != ".env.local"
	return isHidden || strings.HasSuffix(name, "~") || strings.HasSuffix(name, "#") ||
		strings.HasSuffix(name, ".log") || name == "__pycache__" || name == "node_modules"
}

func isWithin(path, folder string) bool {
	return strings.HasPrefix(path, folder+string(filepath.Separator))
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// AfterRun sorts the files that changed during a run, of which written are known to be Baton's work. It returns those
// that the user may have saved, and those that it has newly taken for an agent's output.
func (w *Watcher) AfterRun(ctx context.Context, written []string) (saved, outputs []string, err error) {
	changed, err := w.changes(ctx, time.After(quiet))
	w.ranUntil = time.Now()
	for file := range w.patience {
		if _, hasChanged := slices.BinarySearch(changed, file); !hasChanged {
			w.patience[file] = fullPatience
		}
	}
	before := w.outputs
	w.outputs = map[string]bool{}
	for _, file := range changed {
		patience, isKnown := w.patience[file]
		if !isKnown && isWithin(file, w.inputs) {
			patience = fullPatience
		}
		w.patience[file] = max(patience-1, 0)
		switch {
		case slices.Contains(written, file):
		case patience > 0:
			saved = append(saved, file)
		default:
			w.outputs[file] = true
			if !before[file] {
				outputs = append(outputs, file)
			}
		}
	}
	return saved, outputs, err
}

// Wait returns the next files that the user saves.
func (w *Watcher) Wait(ctx context.Context) (saved []string, err error) {
	for len(saved) == 0 && err == nil {
		saved, err = w.changes(ctx, nil)
		if time.Since(w.ranUntil) < echo {
			saved = slices.DeleteFunc(saved, func(file string) bool { return w.outputs[file] })
		}
	}
	for _, file := range saved {
		w.patience[file] = fullPatience
		if w.outputs[file] {
			w.patience[file] = firstPatience
		}
	}
	return saved, err
}

// changes returns the files that have changed, once there is a pause. With none, it returns when done fires.
func (w *Watcher) changes(ctx context.Context, done <-chan time.Time) ([]string, error) {
	changed := map[string]bool{}
	for {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-done:
			return slices.DeleteFunc(slices.Sorted(maps.Keys(changed)), w.wasTemporary), nil
		case err := <-w.events.Errors:
			if !errors.Is(err, fsnotify.ErrEventOverflow) {
				return nil, fmt.Errorf("cannot watch files: %w", err)
			}
			w.patience[w.root] = firstPatience // Any file may have changed, and the folder stands for them.
			changed[w.root] = true
			done = time.After(quiet)
		case event := <-w.events.Events:
			files, err := w.filesOf(event)
			if err != nil {
				return nil, err
			}
			for _, file := range files {
				if !changed[file] { // A file that is written without a pause must not hold up the run.
					done = time.After(quiet)
				}
				changed[file] = true
			}
		}
	}
}

// filesOf returns the files that an event is about, and watches a folder that is new.
func (w *Watcher) filesOf(event fsnotify.Event) ([]string, error) {
	switch {
	case event.Op == fsnotify.Chmod || isIgnored(event.Name):
		return nil, nil
	case !isWithin(event.Name, w.root): // Such a folder may be anybody's, as /tmp is.
		if _, isKnown := w.patience[event.Name]; !isKnown {
			return nil, nil
		}
	case event.Has(fsnotify.Create):
		return w.addTree(event.Name)
	case event.Has(fsnotify.Rename): // The files of a folder that has moved get no events of their own.
		files := []string{event.Name}
		for file := range w.patience {
			if isWithin(file, event.Name) {
				files = append(files, file)
			}
		}
		return files, nil
	}
	return []string{event.Name}, nil
}

// wasTemporary reports whether a file has come and gone.
func (w *Watcher) wasTemporary(file string) bool {
	_, isKnown := w.patience[file]
	return !isKnown && !exists(file)
}
