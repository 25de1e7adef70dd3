package rules

import (
	"fmt"
	"slices"
	"strings"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// checkExpectedRoute holds the agents that worked to expect.route. An agent that only resumes, after
// another has run as its tool, may be listed again or not.
func checkExpectedRoute(h *handoff, f *findings) {
	route := h.whole.trace.Route
	if h.expect.Route == nil || route == nil || h.Probe.Kind != trace.NoProbe {
		return
	}
	isAgent := func(name value.Name, visit trace.Visit) bool { return name.Text == visit.Agent }
	handedTo := slices.DeleteFunc(slices.Clone(route), func(visit trace.Visit) bool { return visit.Resumes })
	if slices.EqualFunc(h.expect.Route, route, isAgent) || slices.EqualFunc(h.expect.Route, handedTo, isAgent) {
		return
	}
	var went []string
	for _, visit := range handedTo {
		went = append(went, visit.Agent)
	}
	f.add(finding{
		pos:     h.expect.Route[0].Pos,
		message: "the work went to " + strings.Join(went, ", then "),
		wanted:  fmt.Sprint("the route ", h.expect.Route),
	})
}

// checkExpectedOutput holds what the user got to expect.output. Fields are looked for in the last reply,
// and anything else in the text of the whole conversation.
func checkExpectedOutput(h *handoff, f *findings) {
	output, want := h.whole.trace.Output, h.expect.Output
	if want == nil || output == nil {
		return
	}
	var got any = output.Text
	if project.WantsFields(want) {
		got = output.Turns[len(output.Turns)-1].Reply
	}
	if !project.Holds(want, got, true) {
		f.add(finding{
			pos: h.expect.Pos, message: "the user got " + value.Short(got),
			wanted: "the output " + value.Short(want),
		})
	}
}

// holdsResponse reports whether a call returned what is expected of it. Fields are also found in a text
// that prints them, and a text is also found within fields.
func holdsResponse(want any, c trace.CallAt) bool {
	got := c.Response
	text, isText := got.(string)
	switch {
	case isText && project.WantsFields(want):
		got = value.Printed(text)
	case value.TypeOf(got) == "object" && project.WantsText(want):
		got = value.Text(got)
	}
	return project.Holds(want, got, true)
}
