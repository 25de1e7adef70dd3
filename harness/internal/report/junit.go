package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"path"

	"example.com/baton/harness/result"
)

// The elements keep to junit-10.xsd, the schema that Jenkins's xUnit plugin enforces. It allows a
// file only on a suite, so each scenario is one.
type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitTotals
	Suites junitStream `xml:"testsuite"`
}

type junitSuite struct {
	junitTotals
	Skipped    int              `xml:"skipped,attr"`
	File       string           `xml:"file,attr,omitempty"`
	Properties *junitProperties `xml:"properties"`
	Cases      junitStream      `xml:"testcase"`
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

// junitStream is a list whose items are made one at a time, as they are encoded.
type junitStream struct {
	length int
	item   func(int) any
}

func (s junitStream) MarshalXML(e *xml.Encoder, start xml.StartElement) error {
	for i := range s.length {
		if err := e.EncodeElement(s.item(i), start); err != nil {
			return err
		}
	}
	return nil
}

func writeJUnit(w io.Writer, r *result.Report) error {
	scenarios := groupBy(r.Cases, func(c *result.Result) string { return c.Scenario })
	suites := junitStream{len(scenarios), func(i int) any {
		suite := junitSuiteOf(r, scenarios[i])
		if i == 0 { // The root may have no properties.
			suite.Properties = &junitProperties{each(remarks(r), func(remark [2]string) junitProperty {
				return junitProperty{remark[0], safe(remark[1])}
			})}
			for _, change := range r.Changes {
				suite.Properties.List = append(suite.Properties.List, junitProperty{"stale", safe(changeTitle(change))})
			}
			for _, g := range r.Groups {
				text := groupTitle(g) + ", such as " + series(g.Examples)
				suite.Properties.List = append(suite.Properties.List, junitProperty{"group", safe(text)})
			}
		}
		return suite
	}}
	fmt.Fprint(w, xml.Header)
	encoder := xml.NewEncoder(w)
	encoder.Indent("", "  ")
	root := junitSuites{junitTotals: junitTotalsOf("baton", r.Cases, r.Seconds), Suites: suites}
	if err := encoder.Encode(root); err != nil {
		return err
	}
	_, err := fmt.Fprintln(w)
	return err
}

func junitTotalsOf(name string, cases []*result.Result, seconds float64) junitTotals {
	all := tallyOf(cases)
	errors := all[result.Errored] + all[result.Stale]
	return junitTotals{name, len(cases), all[result.Failed], errors, fmt.Sprintf("%.3f", seconds)}
}

func junitSuiteOf(r *result.Report, cases []*result.Result) junitSuite {
	name, seconds := safe(cmp.Or(cases[0].Scenario, "baton")), 0.0
	for _, c := range cases {
		seconds += c.Seconds
	}
	all := tallyOf(cases)
	return junitSuite{
		junitTotals: junitTotalsOf(name, cases, seconds),
		Skipped:     all[result.Skipped] + all[result.Known],
		File:        safe(inRepository(r, cases[0].File)),
		Cases:       junitStream{len(cases), func(i int) any { return junitCaseOf(r, cases[i], name) }},
	}
}

func junitCaseOf(r *result.Report, c *result.Result, class string) junitCase {
	out := junitCase{Name: safe(c.ID), Class: class, Time: fmt.Sprintf("%.3f", c.Seconds), Output: Notes(c)}
	switch c.Status {
	case result.Passed:
		if c.Scripted {
			out.Output += "verdict: " + summary(c) + "\n"
		}
	case result.Known: // It has not passed, and must not fail the build.
		out.Skipped = &junitProblem{Message: "known: " + summary(c)}
	case result.Skipped:
		out.Skipped = &junitProblem{Message: summary(c)}
	case result.Errored:
		out.Error = &junitProblem{Message: safe(cut(c.Error, maxLine)), Type: "error", Text: Failure(c, r.Command)}
	case result.Stale: // No contract is broken, but CI would take a skipped test for a green one.
		out.Error = &junitProblem{Message: "stale: " + summary(c), Type: "stale", Text: Failure(c, r.Command)}
	default:
		out.Failure = &junitProblem{Message: summary(c), Type: "failed", Text: Failure(c, r.Command)}
	}
	return out
}

// inRepository returns a project's file as CI names it: from the repository's root.
func inRepository(r *result.Report, file string) string {
	if file == "" || path.IsAbs(file) {
		return file
	}
	return path.Join(r.Dir, file)
}
