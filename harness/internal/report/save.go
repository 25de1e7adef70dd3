package report

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"example.com/baton/harness/result"
	"example.com/baton/internal/value"
)

// target is what stands at a path that a report is to be written to.
type target int

const (
	nothing   target = iota // no file, or an empty one
	stream                  // a device, a pipe or GitHub's step summary, to which a report is added
	oldReport               // a report of Baton's, in any format
	otherFile               // anything else, which is never replaced
)

func inspect(file string) target {
	if file == "-" {
		return stream
	}
	info, err := os.Stat(file)
	switch {
	case err != nil: // If the path cannot be used, writing to it says why.
		return nothing
	case !info.Mode().IsRegular() || standardStream(info) != nil || isStepSummary(info):
		return stream
	case info.Size() == 0:
		return nothing
	case isReport(file):
		return oldReport
	}
	return otherFile
}

// standardStream returns standard output or standard error if it goes to this file, as it does for /dev/stdout.
func standardStream(info fs.FileInfo) *os.File {
	for _, standard := range []*os.File{os.Stdout, os.Stderr} {
		if open, err := standard.Stat(); err == nil && os.SameFile(info, open) {
			return standard
		}
	}
	return nil
}

func isStepSummary(info fs.FileInfo) bool {
	summary, err := os.Stat(os.Getenv("GITHUB_STEP_SUMMARY"))
	return err == nil && os.SameFile(info, summary)
}

func isReport(file string) bool {
	in, err := os.Open(file)
	if err != nil {
		return false
	}
	defer in.Close()
	head, _ := io.ReadAll(io.LimitReader(in, 64<<10)) // What cannot be read is no report.
	if slices.ContainsFunc(formats, func(f format) bool { return regexp.MustCompile(`^` + f.start).Match(head) }) {
		return true
	}
	// A JSON report that a tool has reformatted starts otherwise.
	if !regexp.MustCompile(`^\W*\{\s*"(version|cases)"`).Match(head) {
		return false
	}
	r, err := Read(file)
	return err == nil && len(r.Cases) > 0 && r.Seconds > 0
}

func refusal(format format, file string) error {
	return value.Pos{File: file}.Errorf("this file is not a report, so --%s will not replace it", format.flag).
		WithFix("put the name of a new file right after --%s, or delete this one first", format.flag)
}

// removeOldReport removes file if it is a report that keep does not want, and returns an error if it is no report.
// A link stays, and its file is emptied.
func removeOldReport(format format, file string, keep func(file string) bool) error {
	switch found := inspect(file); {
	case found == otherFile:
		return refusal(format, file)
	case found != oldReport || keep(file):
		return nil
	case isLink(file):
		return os.Truncate(file, 0)
	}
	// Several processes of one Ginkgo suite may each try.
	if err := os.Remove(file); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func isLink(file string) bool {
	info, err := os.Lstat(file)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}

// save writes a report to file, and creates its folder. A reader finds the old file or the whole new one, except
// through a link, which is written in place. "-" is standard output.
func save(format format, file string, r *result.Report) (err error) {
	write := func(w io.Writer) error {
		buffered := bufio.NewWriterSize(w, 64<<10)
		if err := format.write(buffered, r); err != nil {
			return err
		}
		return buffered.Flush()
	}
	switch found := inspect(file); {
	case found == otherFile:
		return refusal(format, file)
	case found == stream:
		err = appendTo(file, write)
	case isLink(file):
		err = writeFile(file, os.O_CREATE|os.O_TRUNC, write)
	default:
		err = replace(file, write)
	}
	if err != nil {
		return fmt.Errorf("cannot write --%s %s: %w", format.flag, file, err)
	}
	return nil
}

func appendTo(file string, write func(io.Writer) error) error {
	if file == "-" {
		return write(os.Stdout)
	}
	if info, err := os.Stat(file); err == nil && standardStream(info) != nil {
		return write(standardStream(info))
	}
	return writeFile(file, os.O_APPEND, write)
}

func replace(file string, write func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		return err
	}
	draft := filepath.Join(filepath.Dir(file), ".baton-"+rand.Text())
	defer os.Remove(draft)
	if err := writeFile(draft, os.O_CREATE|os.O_EXCL, write); err != nil {
		return err
	}
	return os.Rename(draft, file)
}

func writeFile(file string, flags int, write func(io.Writer) error) error {
	out, err := os.OpenFile(file, os.O_WRONLY|flags, 0o666)
	if err != nil {
		return err
	}
	return errors.Join(write(out), out.Close())
}
