// Package report writes the outcome of a run, for people and for CI.
//
// Every format is made from a [result.Report], so a saved or merged JSON report gives the same
// output as a live run. A format is one file and one entry in the list of formats. Whatever an agent wrote is
// shown as text: no format lets it act as a control code, as markup or as a CI command.
package report

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"path/filepath"

	"example.com/baton/harness/result"
)

// format is one kind of report file.
type format struct {
	flag  string // the flag that names the file
	usage string
	// write streams the report. It may leave errors of w unreported: save gives it a writer that keeps them.
	write func(w io.Writer, r *result.Report) error
	// start is a regular expression for how each such report starts. Only a file that starts so is ever replaced.
	start string
}

var jsonFormat = format{
	flag: "json-report", usage: "write the JSON report to `FILE`",
	write: writeJSON, start: `\{"version":\d+,"cases":\[\n(\{"id":.*"status":|\],.*"seconds":)`,
}

// formats lists the report files.
var formats = []format{
	jsonFormat,
	{
		flag: "junit-report", usage: "write JUnit XML to `FILE`",
		write: writeJUnit, start: `<\?xml .*\s*<testsuites name="(?i:baton)"`,
	},
	{
		flag: "markdown-report", usage: "write a Markdown summary, for a pull request, to `FILE`",
		write: writeMarkdown, start: `## [✅❌] Baton: `,
	},
	{
		flag: "html-report", usage: "write one self-contained HTML page to `FILE`",
		write: writeHTML, start: `<!doctype html>(?s:.*)Content-Security-Policy(?s:.*)<title>Baton: `,
	},
	{
		flag: "github-annotations", usage: "write GitHub Actions annotations to `FILE`; - is standard output",
		write: writeAnnotations, start: `::(error|warning) title=Baton`,
	},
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

// Paths returns the absolute path of each file that was asked for.
func (f *Files) Paths() (paths []string) {
	for _, file := range f.byFlag {
		path, _ := filepath.Abs(file) // Without a working folder, the file cannot be written either.
		paths = append(paths, path)
	}
	return paths
}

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

// Prepare is called before a run. It refuses a file that holds anything but a report, and removes the reports of an
// earlier run, so that one of them never stands for a run that could not load or was killed.
func (f *Files) Prepare() error { return f.prepare(func(string) bool { return false }) }

// PrepareMerge is [Files.Prepare] for a merge. It leaves a shard's report where it is, since the merge may need it.
func (f *Files) PrepareMerge() error {
	return f.prepare(func(file string) bool {
		r, err := Read(file)
		return err == nil && r.Shard != nil
	})
}

func (f *Files) prepare(keep func(file string) bool) error {
	return f.forEach(func(format format, file string) error { return removeOldReport(format, file, keep) })
}

// Save writes each file that was asked for.
func (f *Files) Save(r *result.Report) error {
	return f.forEach(func(format format, file string) error { return save(format, file, r) })
}

// forEach visits each file that was asked for. One that fails does not stop the others.
func (f *Files) forEach(visit func(format, string) error) error {
	var errs []error
	for _, format := range formats {
		if file, wanted := f.byFlag[format.flag]; wanted {
			errs = append(errs, visit(format, file))
		}
	}
	return errors.Join(errs...)
}
