package rules

import (
	"slices"
	"strings"

	"example.com/baton/harness/internal/config/project"
)

func checkContractsTested(e *evidence, f *findings) {
	for _, name := range e.Untested {
		c := e.Project.Contracts[name]
		f.add(finding{pos: c.Pos}.wanting("a scenario whose task gets as far as %s", c.To.Text),
			"no scenario reaches the handoff from %s to %s, under %s", c.From, c.To, name)
	}
}

// checkExpectedTask holds a task that has stopped to what its scenario expects of all its hops together.
func checkExpectedTask(e *evidence, f *findings) {
	end, expect := e.trace.Task, e.Task.Expect
	switch {
	case len(end.Route) == 0:
		f.add(finding{}, "the task made no hop: %s", end.Reason)
		return
	case stoppedShortAsExpected(e):
		return
	case end.Unreached != "":
		f.add(finding{},
			"the task made no handoff under %s, so there was no id to take away; give its route under expect",
			end.Unreached)
		return
	case expect == nil:
		return
	}
	last := e.trace.Deliveries[len(e.trace.Deliveries)-1]
	work{e, e.vocabulary, expect, last, e.trace.Calls}.check(f)
	if !mayEndAs(end.Status, expect) {
		f.add(finding{}, "the task is %s: %s; if it should be, give its status under expect.task",
			end.Status, end.Reason)
	}
	if expect.Route != nil && !isRoute(expect.Route, end.Route) {
		f.add(finding{pos: expect.Pos}.wanting("the route %v", expect.Route),
			"the task went %s", strings.Join(end.Route, ", "))
	}
	subject{"task", end.Fields, "", -1}.expect(f, expect.Task, &project.Contract{})
}

// stoppedShortAsExpected reports whether a task stopped before the handoff that its case was to edit, and its
// scenario expects it to stop with just that status, as at a denied approval.
func stoppedShortAsExpected(e *evidence) bool {
	end, expect := e.trace.Task, e.Task.Expect
	if end == nil || end.Unreached == "" || end.Status == "done" || expect == nil {
		return false
	}
	wantsStatus := func(field project.Field) bool {
		return field.Path.String() == "status" && project.Holds(field.Want, end.Status, false)
	}
	return slices.ContainsFunc(expect.Task, wantsStatus) || end.Status == "waiting" && expect.Asks.Text != ""
}

// mayEndAs reports whether a task may stop with a status. Any but done must follow from the scenario.
func mayEndAs(status string, expect *project.Expect) bool {
	return status == "done" || hasField(expect.Task, "status") ||
		status == "waiting" && expect.Asks.Text != "" ||
		status == "failed" && hasField(expect.Reply, "status")
}
