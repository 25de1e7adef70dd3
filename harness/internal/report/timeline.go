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

// Timeline lists all that happened in a case, in order, with long values cut.
func Timeline(r *result.Result) string {
	var b block
	b.timeline(r)
	return b.String()
}

func (b *block) timeline(r *result.Result) {
	b.whole = true
	for _, e := range r.Events {
		b.event(e)
		switch {
		case e.Call != nil && e.Call.API == "" && (e.Call.Write || e.Call.Fault != ""): // Its line holds the result.
		case e.Call != nil && e.Call.Response != nil:
			b.add("", "  "+value.Short(e.Call.Response))
		case e.Reply != nil && e.Reply.Crash == "":
			b.log(e.Reply.Log)
		}
	}
}

func (b *block) event(e trace.Event) {
	label := cmp.Or(e.Agent, "unknown")
	var text string
	switch {
	case e.Call != nil:
		text = callLine(e.Call)
	case e.Model != nil:
		text = modelLine(e.Model)
	case e.Kind == trace.Given:
		text = "was given " + b.value(e.Value)
	case e.Reply != nil && e.Reply.Crash != "":
		text = e.Reply.Crash
		if e.Value != nil {
			text += ": " + b.value(e.Value)
		}
	case b.namesRepliers:
		text = "replied " + b.value(e.Value)
	case e.Value == nil:
		label, text = "replied", "nothing"
	default:
		label, text = "replied", b.value(e.Value)
	}
	if e.Staged {
		text += " (" + stagingNote(e) + ")"
	}
	b.add(label, text)
	if e.Reply != nil && e.Reply.Crash != "" && !b.hidesLogs {
		b.log(e.Reply.Log)
	}
}

// stagingNote says why a staged event is not judged.
func stagingNote(e trace.Event) string {
	if e.Earlier {
		return "from the history"
	}
	return "staged by Baton"
}

// log adds the last lines of an agent's log, behind a bar so that they cannot pass for Baton's own.
func (b *block) log(log string) {
	if log == "" {
		return
	}
	lines := strings.Split(log, "\n")
	for _, line := range lines[max(len(lines)-maxLogLines, 0):] {
		b.add("", "| "+line)
	}
}

func callLine(c *trace.Call) string {
	text := c.Op
	if c.Method != "" {
		text = c.Method + " " + cut(c.URL, 200)
	}
	if c.Body != nil {
		text += " " + value.Short(c.Body)
	}
	switch {
	case c.Status != 0:
		text += " -> " + strconv.Itoa(c.Status)
	case c.API != "":
		text += " -> no answer"
	case c.Fault != "":
		text += " -> failed: " + cut(c.Problem, 400)
	case c.Write && c.Response != nil:
		text += " -> " + value.Short(c.Response)
	}
	switch {
	case c.Stubbed:
		text += " (stub)"
	case c.Replay:
		text += " (idempotent replay)"
	}
	return text
}

func modelLine(m *trace.Model) string {
	text := fmt.Sprintf("asked %s (%s tokens in)", cmp.Or(m.Name, "the model"), tokens(m.InputTokens, m.Estimated))
	if m.Text != "" {
		text += "; it said " + value.Short(m.Text)
	}
	if len(m.Tools) > 0 {
		text += "; it called " + series(m.Tools)
	}
	return text
}

func tokens(n int, estimated bool) string {
	if estimated {
		return "an estimated " + strconv.Itoa(n)
	}
	return strconv.Itoa(n)
}
