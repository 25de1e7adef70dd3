package rules

import (
	"slices"
	"strings"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// checkExpectedRoute holds the agents that worked to expect.route. An agent that only resumes, after
// another has run as its tool, may be listed again or not.
func checkExpectedRoute(h *handoff, f *findings) {
	want, route := h.expect.Route, h.whole.trace.Route
	if want == nil || route == nil || h.Probe.Kind != trace.NoProbe {
		return
	}
	handedTo := where(route, func(visit trace.Visit) bool { return !visit.Resumes })
	if !fitsVisits(want, route) && !fitsVisits(want, handedTo) {
		found := finding{pos: want[0].Pos}.wanting("the route %v", want)
		f.add(found, "the work went to %s", strings.Join(trace.AgentsOf(handedTo), ", then "))
	}
}

// fitsVisits is [isRoute] for an app, whose agents may stand in any order where they ran side by side.
func fitsVisits(want []value.Name, visits []trace.Visit) bool {
	var names []string
	for _, name := range want {
		names = append(names, name.Text)
	}
	return len(names) == len(visits) &&
		slices.Equal(trace.InFixedOrder(visits, names), trace.InFixedOrder(visits, trace.AgentsOf(visits)))
}

func isRoute(want []value.Name, agents []string) bool {
	return slices.EqualFunc(want, agents, func(name value.Name, agent string) bool { return name.Text == agent })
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
		f.add(finding{pos: h.expect.Pos}.wanting("the output %s", value.Short(want)),
			"the user got %s", value.Short(got))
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
