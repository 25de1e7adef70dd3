// Package report writes the outcome of a run, for people and for CI.
//
// Every format is made from an [result.Report], so a saved or merged JSON report gives the same
// output as a live run. A format is one file and one line in the list of formats. Whatever an agent wrote is
// shown as text: no format lets it act as a control code, as markup or as a CI command.
package report

import (
	"bufio"
	"crypto/rand"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"example.com/baton/harness/result"
)

// format is one kind of report file.
type format struct {
	flag  string // the flag that names the file
	usage string
	// write streams the report. It may leave errors of w unreported: save gives it a writer that keeps them.
	write func(w io.Writer, r *result.Report) error
}

// formats lists the report files.
var formats = []format{
	{"json-report", "write the JSON report to `FILE`", writeJSON},
	{"junit-report", "write JUnit XML to `FILE`", writeJUnit},
	{"markdown-report", "write a Markdown summary, for a pull request, to `FILE`", writeMarkdown},
	{"html-report", "write one self-contained HTML page to `FILE`", writeHTML},
	{"github-annotations", "write GitHub Actions annotations to `FILE`; - is standard output", writeAnnotations},
}

// Files holds the report files that a run was asked for. The zero value asks for none.
type Files struct{ byFlag map[string]string }

// Flags defines a flag for each format, with prefix before its name.
func (f *Files) Flags(flags *flag.FlagSet, prefix string) {
	if f.byFlag == nil {
		f.byFlag = map[string]string{}
	}
	for _, format := range formats {
		flags.Func(prefix+format.flag, format.usage, func(file string) error {
			if file == "" {
				return errors.New("name a file")
			}
			for other, taken := range f.byFlag {
				if other != format.flag && filepath.Clean(taken) == filepath.Clean(file) {
					return fmt.Errorf("%s is written to that file", other)
				}
			}
			f.byFlag[format.flag] = file
			return nil
		})
	}
}

// Wanted reports whether any file was asked for.
func (f *Files) Wanted() bool { return len(f.byFlag) > 0 }

// Console returns where the run's own text goes: stdout, unless a report takes it that a program
// must parse. Annotations are meant to stand among other lines.
func (f *Files) Console(stdout, stderr io.Writer) io.Writer {
	for name, file := range f.byFlag {
		if file == "-" && name != "github-annotations" {
			return stderr
		}
	}
	return stdout
}

// Save writes each file that was asked for. One that fails does not stop the others.
func (f *Files) Save(r *result.Report) error {
	var errs []error
	for _, format := range formats {
		if file, wanted := f.byFlag[format.flag]; wanted {
			errs = append(errs, save(format, file, r))
		}
	}
	return errors.Join(errs...)
}

// save writes a report to file, and creates its folder. A reader finds the old file or the whole
// new one. "-" is standard output; that, a link and a device are written in place.
func save(format format, file string, r *result.Report) (err error) {
	write := func(w io.Writer) error {
		buffered := bufio.NewWriterSize(w, 64<<10)
		if err := format.write(buffered, r); err != nil {
			return err
		}
		return buffered.Flush()
	}
	switch info, missing := os.Lstat(file); {
	case file == "-":
		err = write(os.Stdout)
	case missing == nil && !info.Mode().IsRegular():
		err = create(file, write)
	default:
		err = replace(file, write)
	}
	if err != nil {
		return fmt.Errorf("cannot write --%s %s: %w", format.flag, file, err)
	}
	return nil
}

func replace(file string, write func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		return err
	}
	draft := filepath.Join(filepath.Dir(file), ".baton-"+rand.Text())
	defer os.Remove(draft)
	if err := create(draft, write); err != nil {
		return err
	}
	return os.Rename(draft, file)
}

func create(file string, write func(io.Writer) error) error {
	out, err := os.Create(file)
	if err != nil {
		return err
	}
	return errors.Join(write(out), out.Close())
}
