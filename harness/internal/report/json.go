package report

import (
	"bytes"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"

	"example.com/baton/harness/result"
	"example.com/baton/internal/value"
)

func writeJSON(w io.Writer, r *result.Report) error { return streamJSON(w, r, slices.Values(r.Cases)) }

// streamJSON puts each case on a line of its own, so that it holds one case's text at a time.
func streamJSON(w io.Writer, r *result.Report, cases iter.Seq[*result.Result]) error {
	fmt.Fprintf(w, `{"version":%d,"cases":[`, r.Version)
	line := []byte("\n")
	for c := range cases {
		line = value.AppendJSON(line, c)
		if _, err := w.Write(line); err != nil {
			return err
		}
		line = append(line[:0], ",\n"...)
	}
	rest := value.JSON(struct {
		*result.Report
		Version int   `json:"version,omitzero"` // These two hide the report's own.
		Cases   []any `json:"cases,omitzero"`
	}{Report: r})
	_, err := fmt.Fprintf(w, "\n],%s\n", rest[1:])
	return err
}

// Read loads a JSON report. Its errors are all [value.Error].
func Read(file string) (*result.Report, error) {
	at := value.Pos{File: file}
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, at.Errorf("cannot read the report: %v", err)
	}
	var r result.Report
	if err := value.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &r); err != nil {
		return nil, at.Errorf("this is not a whole JSON report: %s", safe(err.Error())).
			WithFix("write it with --json-report")
	}
	if r.Version != result.ReportVersion {
		return nil, at.Errorf("the report's version is %d, not %d", r.Version, result.ReportVersion).
			WithFix("write it with this baton's --json-report")
	}
	for i, c := range r.Cases {
		if c == nil || c.ID == "" || !slices.Contains(statuses, c.Status) {
			return nil, at.Errorf("case %d of the report has no id or no known status", i+1)
		}
		if c.Status == result.Known && c.Baseline == nil || c.Repeat != nil && !countsItsRuns(c.Repeat) {
			return nil, at.Errorf("the case %s of the report is not whole", safe(c.ID))
		}
	}
	return &r, nil
}

func countsItsRuns(r *result.Repeat) bool { return r.Runs > 0 && r.Runs == len(r.PassK) }
