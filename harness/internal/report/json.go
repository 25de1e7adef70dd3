package report

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"slices"

	"example.com/baton/harness/internal/engine"
	"example.com/baton/internal/value"
)

// writeJSON puts each case on a line of its own, so that it holds one case's text at a time.
func writeJSON(w io.Writer, r *engine.Report) error {
	head := value.JSON(struct {
		*engine.Report
		Cases []any `json:"cases,omitzero"` // hides the report's own
	}{Report: r})
	fmt.Fprintf(w, `%s,"cases":[`, bytes.TrimSuffix(head, []byte("}")))
	line := []byte("\n")
	for _, c := range r.Cases {
		line = value.AppendJSON(line, c)
		if _, err := w.Write(line); err != nil {
			return err
		}
		line = append(line[:0], ",\n"...)
	}
	_, err := io.WriteString(w, "\n]}\n")
	return err
}

// Read loads a JSON report. Its errors are all [value.Error].
func Read(file string) (*engine.Report, error) {
	at := value.Pos{File: file}
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, at.Errorf("cannot read the report: %v", err)
	}
	var r engine.Report
	if err := value.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &r); err != nil {
		return nil, at.Errorf("this is not a whole JSON report: %s", safe(err.Error())).WithFix("write it with --json-report")
	}
	if r.Version != engine.ReportVersion {
		return nil, at.Errorf("the report's version is %d, not %d", r.Version, engine.ReportVersion).
			WithFix("write it with this baton's --json-report")
	}
	for i, c := range r.Cases {
		if c == nil || c.ID == "" || !slices.Contains(statuses, c.Status) {
			return nil, at.Errorf("case %d of the report has no id or no known status", i+1)
		}
	}
	return &r, nil
}
