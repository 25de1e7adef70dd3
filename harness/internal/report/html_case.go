package report

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"example.com/baton/harness/result"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// maxShown is how many bytes of one value the HTML page holds.
const maxShown = 64 << 10

// caseView is one case as the HTML page draws it. Every JSON value in it is already text, because a
// browser would round an id above 2^53.
type caseView struct {
	Summary     string          `json:"summary"`
	Description string          `json:"description"`
	Place       string          `json:"place"`
	Error       string          `json:"error"`
	Rerun       string          `json:"rerun"`
	Models      string          `json:"models"`
	Removed     *trace.Removal  `json:"removed"`
	Findings    []findingView   `json:"findings"`
	Updated     []findingView   `json:"updated"`
	Steps       []step          `json:"steps"` // one for each event, so that findings and sources can point at them
	Sources     []result.Source `json:"sources"`
	Table       [][]string      `json:"table"`
	Boundaries  []*boundary     `json:"boundaries"`
	Repeat      *result.Repeat  `json:"repeat"`
}

type findingView struct {
	Rule    string      `json:"rule"`
	Message string      `json:"message"`
	Place   string      `json:"place"`
	Wanted  string      `json:"wanted"`
	Waived  string      `json:"waived"`
	Steps   []int       `json:"steps"`
	Diff    [][3]string `json:"diff"` // path, golden, now; a side that is absent is empty
}

// step is one arrow of the sequence diagram, and the answer to it.
type step struct {
	From   actor       `json:"from"`
	To     actor       `json:"to"`
	Label  string      `json:"label"`
	Answer string      `json:"answer,omitzero"`
	Tags   []string    `json:"tags"`
	Parts  [][2]string `json:"parts"` // headings and texts, shown when the step is opened
}

// actor is a lifeline. An agent and an API may share a name, so it has a kind too.
type actor struct {
	Kind string `json:"kind"`
	Name string `json:"name"`
}

func viewOf(r *result.Report, c *result.Result) caseView {
	v := caseView{
		Summary: summary(c), Description: c.Description, Place: c.String(), Error: c.Error,
		Rerun: rerun(r, c), Models: c.Models,
		Removed: c.Removed, Sources: c.Sources, Table: c.Table, Repeat: c.Repeat,
		Boundaries: boundaries([]*result.Result{c}),
	}
	for _, f := range c.Findings {
		v.Findings = append(v.Findings, findingView{
			Rule: f.Rule, Message: f.Message, Place: f.String(), Wanted: f.Wanted, Waived: f.Waived,
			Steps: f.Events, Diff: diffRows(f.Diff),
		})
	}
	for _, u := range c.Updated {
		v.Updated = append(v.Updated, findingView{Rule: changeOf(u), Message: u.File, Diff: diffRows(u.Diff)})
	}
	if len(c.Withheld) > 0 {
		v.Findings = append(v.Findings, findingView{Rule: "withheld", Message: withheldNote(c.Withheld)})
	}
	for _, e := range c.Events {
		v.Steps = append(v.Steps, stepOf(e))
	}
	return v
}

func diffRows(diff []value.Difference) (rows [][3]string) {
	for _, d := range diff {
		row := [3]string{d.Path, cutShown(string(value.JSON(d.Want))), cutShown(string(value.JSON(d.Got)))}
		switch d.Change {
		case "added":
			row[1] = ""
		case "removed":
			row[2] = ""
		}
		rows = append(rows, row)
	}
	return rows
}

func stepOf(e trace.Event) step {
	baton, agent := actor{"harness", "Baton"}, actor{"agent", cmp.Or(e.Agent, "unknown")}
	s := step{From: agent, To: baton}
	switch {
	case e.Call != nil:
		s.call(e.Call)
	case e.Model != nil:
		s.To = actor{"model", "model"}
		s.Label = fmt.Sprintf("%s %d tokens in", e.Model.Name, e.Model.InputTokens)
		s.Answer = cmp.Or(strings.Join(e.Model.Tools, ", "), fmt.Sprintf("%d tokens out", e.Model.OutputTokens))
		s.tag(e.Model.Estimated, "estimated")
		s.part("Said", e.Model.Text)
	case e.Kind == trace.Given:
		s.From, s.To = baton, agent
		s.Label = "given " + value.Short(e.Value)
		s.part("Given", e.Value)
	default:
		s.reply(e)
	}
	s.tag(e.Staged, stagingNote(e))
	return s
}

func (s *step) call(c *trace.Call) {
	s.To = actor{"API", c.API}
	s.Label = c.Method + " " + c.URL
	s.Answer = strconv.Itoa(c.Status)
	switch {
	case c.API == "":
		s.To = actor{"tools", "tools"}
		s.Label = c.Op
		s.Answer = "result"
	case c.Status == 0:
		s.Answer = "no answer"
	}
	s.tag(c.Write && c.Effect, "write")
	s.tag(c.Write && !c.Effect, "write, no effect")
	s.tag(c.Replay, "replay")
	s.tag(c.Stubbed, "stub")
	s.tag(c.Fault != "", string(c.Fault))
	s.part("Operation", strings.TrimSpace(c.Op+" "+c.Method+" "+c.URL))
	s.part("Idempotency key", c.Key)
	s.part("Request", c.Body)
	s.part("Problem", c.Problem)
	s.part("Response", c.Response)
}

func (s *step) reply(e trace.Event) {
	s.Label = "replied " + value.Short(e.Value)
	if e.Value == nil {
		s.Label = "gave no reply"
	}
	s.part("Reply", e.Value)
	if e.Reply == nil {
		return
	}
	s.Label = cmp.Or(e.Reply.Crash, s.Label)
	for _, earlier := range e.Reply.Earlier {
		s.part("Emitted before it", earlier)
	}
	s.part("Standard error", e.Reply.Log)
}

func (s *step) tag(applies bool, tag string) {
	if applies {
		s.Tags = append(s.Tags, tag)
	}
}

func (s *step) part(heading string, v any) {
	if v == nil || v == "" {
		return
	}
	text, ok := v.(string)
	if !ok {
		text = strings.TrimSpace(string(value.Pretty(v)))
	}
	s.Parts = append(s.Parts, [2]string{heading, cutShown(text)})
}

func cutShown(text string) string {
	if len(text) <= maxShown {
		return text
	}
	start := strings.ToValidUTF8(text[:maxShown], "")
	return fmt.Sprintf("%s\n… %d more bytes are in the JSON report", start, len(text)-maxShown)
}
