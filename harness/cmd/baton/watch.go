package main

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"example.com/baton/harness/internal/report"
	"example.com/baton/harness/internal/run/engine"
	"example.com/baton/harness/internal/run/saves"
)

// watch runs the cases, and again after each save, until it is interrupted.
func (r *testRun) watch(cmd *cobra.Command) error {
	suites, err := engine.NewWatch(r.options)
	if err != nil {
		return err
	}
	defer suites.Close()
	files, err := saves.Watch(suites.Dir, filepath.Join(suites.Dir, "scenarios"))
	if err != nil {
		return err
	}
	defer files.Close()
	console := r.files.Console(cmd.OutOrStdout(), cmd.ErrOrStderr())
	for {
		written, folders, err := r.runWatched(cmd, suites)
		if err != nil {
			fmt.Fprintln(cmd.ErrOrStderr(), report.Lines(err.Error())) // The next save may put it right.
		}
		saved, outputs, err := files.AfterRun(cmd.Context(), written)
		if err = errors.Join(err, files.Add(folders)); err != nil {
			return err
		}
		sayFiles(console, "Taken for an agent's output, and not for a save:", suites.Dir, outputs)
		if len(saved) == 0 {
			fmt.Fprintln(console, "Watching for changes. Press Ctrl-C to stop.")
			if saved, err = files.Wait(cmd.Context()); err != nil {
				return err
			}
		}
		sayFiles(console, "\nChanged:", suites.Dir, saved)
	}
}

// runWatched makes one run. It returns the files that Baton has written, and further folders to watch.
func (r *testRun) runWatched(cmd *cobra.Command, suites *engine.Watch) (written, folders []string, err error) {
	written = r.files.Paths()
	if err := r.files.Prepare(); err != nil {
		return written, nil, err
	}
	suite, err := suites.Load()
	if err != nil {
		return written, nil, err
	}
	outcome, err := r.runSuite(cmd, suite, "baton test")
	for _, res := range outcome.Cases {
		for _, update := range res.Updated {
			written = append(written, suite.Project.Abs(update.File))
		}
	}
	return written, suites.Rest(), err
}

// sayFiles names the first of some files, and counts the others.
func sayFiles(console io.Writer, label, dir string, files []string) {
	if len(files) == 0 {
		return
	}
	text := strings.TrimPrefix(report.SomeOf(files, 1), dir+string(filepath.Separator))
	fmt.Fprintln(console, label, report.Lines(text))
}
