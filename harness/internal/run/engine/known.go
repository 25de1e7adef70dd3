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

// excuseKnown waives those findings of a run that the baseline accepts. It names their places even if there is no
// baseline yet, since `baton baseline` writes one from them.
func (r *run) excuseKnown(findings []result.Finding, events []trace.Event) {
	for i, f := range findings {
		baseline.Locate(&findings[i], events, parsedFile(r.suite, f.File))
	}
	r.suite.Baseline.Excuse(r.testCase.ID, findings)
}

// parsedFile returns the file that a finding points into, or nil. A golden may be missing, and then names no field.
func parsedFile(s *Suite, file string) *value.Node {
	return remembered(s.parsed, file, func() *value.Node {
		node, _ := s.Project.Read(file)
		return node
	})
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
		data, _ := s.Goldens.ReadBytes(name(n)) // The case reports one that cannot be read.
		if recording, err := value.ParseJSON(data); err == nil {
			sum.Write(value.JSON(recording))
			found = true
		}
	}
	if !found {
		return ""
	}
	return fmt.Sprintf("%x", sum.Sum(nil)[:6])
}
