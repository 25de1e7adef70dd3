package engine

import (
	"crypto/sha256"
	"fmt"

	"example.com/baton/harness/internal/baseline"
	"example.com/baton/harness/internal/config/scenario"
	"example.com/baton/harness/result"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// excuseKnown waives those findings of a run that the baseline accepts.
func (r *run) excuseKnown(findings []result.Finding, events []trace.Event) {
	p, files := r.suite.Project, map[string]*value.Node{"": nil}
	for i, f := range findings {
		if _, isRead := files[f.File]; !isRead {
			files[f.File], _ = p.Read(p.Abs(f.File)) // A golden may be missing, and then names no field.
		}
		baseline.Locate(&findings[i], events, files[f.File])
	}
	r.suite.Baseline.Excuse(r.testCase.ID, findings)
}

func countKnown(r *result.Result) (known int) {
	for _, f := range r.Findings {
		if f.Known {
			known++
		}
	}
	return known
}

// weighKnown holds all the draws of a case to the baseline.
func weighKnown(s *Suite, c *scenario.Case, out *result.Result) {
	isLive := s.options.Live && !s.options.Record
	if !isLive && (out.Status == result.Failed || s.Baseline[c.ID] != nil) {
		out.Recordings = digestOfRecordings(s, c, len(out.Draws()))
	}
	s.Baseline.Weigh(out)
}

// digestOfRecordings tells the recorded draws of a case from any others, however their files were saved.
func digestOfRecordings(s *Suite, c *scenario.Case, draws int) string {
	name, sum, found := recordingOf(s, c), sha256.New(), false
	for n := range draws {
		if file, _ := s.Goldens.Read(name(n)); file != nil { // The case reports one that cannot be read.
			sum.Write(value.JSON(file.Value))
			found = true
		}
	}
	if !found {
		return ""
	}
	return fmt.Sprintf("%x", sum.Sum(nil)[:6])
}
