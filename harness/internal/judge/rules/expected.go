package rules

import (
	"fmt"
	"maps"
	"net/http"
	"slices"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/judge/snapshot"
	"example.com/baton/harness/internal/prose/reply"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// A subject is a value that a scenario has expectations of.
type subject struct {
	name  string // "handoff", "reply" or "task"
	value any
	agent string
	at    int // its event, or -1
}

func (s subject) expect(f *findings, fields project.Fields, c *project.Contract) {
	for _, field := range fields {
		want := field.Want
		got, present := field.Path.Get(s.value)
		isThisPath := func(path value.Path) bool { return path.String() == field.Path.String() }
		if value.TypeOf(want) == "array" && slices.ContainsFunc(c.Unordered, isThisPath) {
			want, got = snapshot.Sorted(want), snapshot.Sorted(got)
		}
		bothSilent := field.Path.String() == "$" && value.Blank(want) && reply.IsSilent(got)
		if bothSilent || present && project.Holds(want, got, false) || !present && project.WantsAbsent(want) {
			continue
		}
		held := "nothing"
		if present {
			held = value.Short(got)
		}
		f.add(blame(s.agent, s.at).at(field.Path.Pos).wanting("%s at %s", value.Short(field.Want), field.Path),
			"the %s holds %s at %s", s.name, held, field.Path)
	}
}

// work is what a receiver did, or all the roles of a task, beside what the scenario expects of it.
type work struct {
	whole    *evidence
	contract *project.Contract
	expect   *project.Expect
	last     *trace.Delivery
	calls    []trace.CallAt
}

func (w work) check(f *findings) {
	subject{"reply", w.last.Reply, w.last.Agent, w.last.RepliedAt}.expect(f, w.expect.Reply, w.contract)
	w.checkNoCalls(f)
	for _, want := range w.expect.Calls {
		w.checkCount(f, want)
		w.checkOrder(f, want)
	}
	if w.expect.Asks.Text == "" {
		return
	}
	topic := expectedTopic(w.expect, idTopics(w.contract, w.whole.APIFields, w.last))
	if !w.whole.replyOf(w.last).AsksAbout(topic) {
		found := blame(w.last.Agent, w.last.RepliedAt).at(w.expect.Asks.Pos)
		found.wanted = "a request for " + w.expect.Asks.Text
		f.add(found, "%s did not ask about %s", w.last.Agent, w.expect.Asks)
	}
}

// checkNoCalls holds the work to "calls: []". A question is no call, even if it is asked by one.
func (w work) checkNoCalls(f *findings) {
	if w.expect.Calls == nil || len(w.expect.Calls) > 0 {
		return
	}
	made := where(w.calls, func(c trace.CallAt) bool { return !w.contract.IsQuestion(c.Op) })
	if len(made) > 0 {
		f.add(blame(w.last.Agent, eventsOf(made)...).at(w.expect.Pos).wanting("no call"),
			"%s called %s", made[0].Agent, made[0].Name())
	}
}

func (w work) checkCount(f *findings, want project.ExpectedCall) {
	count := len(w.matching(want))
	if want.Times == nil && count > 0 || want.Times != nil && count == *want.Times {
		return
	}
	times, like := "at least 1 successful call", ""
	switch {
	case want.Times == nil:
	case *want.Times == 1:
		times = "1 successful call"
	default:
		times = fmt.Sprintf("%d successful calls", *want.Times)
	}
	for _, part := range []any{want.Params, want.Body} {
		if !value.Blank(part) {
			like += " with " + value.Short(part)
		}
	}
	if want.Response != nil {
		like += " and the result " + value.Short(want.Response)
	}
	found := blame(w.last.Agent, eventsOf(callsTo(want.Op, w.calls))...).at(want.Op.Pos)
	f.add(found.wanting("%s to %s", times, want.Op), "successful calls to %s%s: %d", want.Op, like, count)
}

// checkOrder holds each matching call to "after". Any agent's call may be the earlier one.
func (w work) checkOrder(f *findings, want project.ExpectedCall) {
	for _, earlier := range want.After {
		before := callsTo(earlier, w.whole.everyCall())
		for _, c := range w.matching(want) {
			if !succeededBefore(before, c.At) {
				found := blame(c.Agent, eventsOf(before, c.At)...).at(earlier.Pos)
				found.wanted = fmt.Sprintf("%s after %s", want.Op, earlier)
				f.add(found, "%s called %s before any call to %s had succeeded", c.Agent, c.Op, earlier)
			}
		}
	}
}

// matching returns the calls that count for an expected one. A write counts if it took effect, and a
// read even if it found nothing.
func (w work) matching(want project.ExpectedCall) []trace.CallAt {
	return where(callsTo(want.Op, w.calls), func(c trace.CallAt) bool {
		foundNothing := c.Status == http.StatusNotFound || c.Fault == trace.NotFound
		wentThrough := c.Effect || !c.Write && (c.Succeeded() || foundNothing)
		return wentThrough && fitsCall(want, c) && (want.Response == nil || holdsResponse(want.Response, c))
	})
}

func fitsCall(want project.ExpectedCall, c trace.CallAt) bool {
	if want.Op.Text != c.Op {
		return false
	}
	params := map[string]any{}
	maps.Copy(params, c.Query)
	maps.Copy(params, c.Path)
	return (want.Params == nil || project.Holds(want.Params, params, true)) &&
		(want.Body == nil || project.Holds(want.Body, c.Body, true))
}

// hasField reports whether a scenario expects something at a path.
func hasField(fields project.Fields, path string) bool {
	return slices.ContainsFunc(fields, func(field project.Field) bool { return field.Path.String() == path })
}
