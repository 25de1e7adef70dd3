package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"path"

	"example.com/baton/harness/internal/engine"
)

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitTotals
	Suite struct {
		junitTotals
		Skipped    int              `xml:"skipped,attr"`
		Properties *junitProperties `xml:"properties"`
		Cases      junitCases       `xml:"testcase"`
	} `xml:"testsuite"`
}

type junitTotals struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Time     string `xml:"time,attr"`
}

type junitProperties struct {
	List []junitProperty `xml:"property"`
}

type junitProperty struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr,omitempty"`
	Line    int           `xml:"line,attr,omitempty"`
	Time    string        `xml:"time,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Skipped *junitProblem `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// junitCases encodes a report's cases one at a time.
type junitCases struct{ report *engine.Report }

func (j junitCases) MarshalXML(e *xml.Encoder, start xml.StartElement) error {
	for _, c := range j.report.Cases {
		out := junitCase{
			Name: safe(c.ID), Class: safe(cmp.Or(c.Scenario, "baton")), File: safe(inRepository(j.report, c.File)), Line: c.Line,
			Time: fmt.Sprintf("%.3f", c.Seconds), Output: Notes(c),
		}
		switch c.Status {
		case engine.Passed:
		case engine.Skipped:
			out.Skipped = &junitProblem{Message: summary(c)}
		case engine.Errored:
			out.Error = &junitProblem{Message: safe(cut(c.Error, maxLine)), Type: "error", Text: Failure(c, j.report.Command)}
		default:
			out.Failure = &junitProblem{Message: summary(c), Type: "failed", Text: Failure(c, j.report.Command)}
		}
		if err := e.EncodeElement(out, start); err != nil {
			return err
		}
	}
	return nil
}

func writeJUnit(w io.Writer, r *engine.Report) error {
	all := tallyOf(r.Cases)
	doc := junitSuites{junitTotals: junitTotals{
		Name: "baton", Tests: len(r.Cases), Failures: all[engine.Failed], Errors: all[engine.Errored], Time: fmt.Sprintf("%.3f", r.Seconds),
	}}
	doc.Suite.junitTotals, doc.Suite.Skipped, doc.Suite.Cases = doc.junitTotals, all[engine.Skipped], junitCases{r}
	var properties junitProperties
	for _, remark := range remarks(r) {
		properties.List = append(properties.List, junitProperty{remark[0], safe(remark[1])})
		doc.Suite.Properties = &properties
	}
	fmt.Fprint(w, xml.Header)
	encoder := xml.NewEncoder(w)
	encoder.Indent("", "  ")
	if err := encoder.Encode(doc); err != nil {
		return err
	}
	_, err := fmt.Fprintln(w)
	return err
}

// inRepository returns a project's file as CI names it: from the repository's root.
func inRepository(r *engine.Report, file string) string {
	if file == "" || path.IsAbs(file) {
		return file
	}
	return path.Join(r.Dir, file)
}
