package rules

import (
	"cmp"
	"slices"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/judge/snapshot"
	"example.com/baton/harness/result"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

var golden = Rule{
	Name: "golden",
	Doc: "The handoff, the writes or the reply differ from the golden, or there is none. Every text is compared " +
		"unless it is declared `prose`, apart from the wording of a plain reply. A UUID that is new on every " +
		"run does not count, nor does a timestamp that follows the clock, as \"now\" and \"in seven " +
		"days\" do. In a replay, a read that now fails breaks the rule too, if a recorded answer needs its result.",
	Cure: "Read the fields that differ. If the change is meant, run `baton test --update` and have the new golden " +
		"reviewed. If a field differs on every run, add the line that the failure prints: it lists the field " +
		"under `prose` or `volatile`. A list may be `unordered`, and a write `optional`.",
	checks: []check{
		{needs: goldenFiles, unless: step, blames: theCode, onHandoff: checkGolden},
		{needs: goldenFiles, blames: theCode, onHandoff: checkToolStillOffered},
		{blames: theCode, onTrace: checkReadsStillWork},
		// A fault in one hop changes every later packet, so the differences would only bury it.
		{needs: goldenFiles | step, when: ifSound, blames: theCode, onHandoff: checkGolden},
		{needs: task, when: ifSound, onTrace: checkRoute},
	},
}

// ifMeant returns the advice for a difference from the golden. A run with --update has followed it already.
func ifMeant(e *evidence) string {
	if e.Updating {
		return ""
	}
	return "; if that is meant, run with " + updateFlags(e)
}

// unrecorded returns the message for a golden that is missing or out of date. In a run with --update that happens only
// when the case that records it has failed, so every such case then gets one message, which points there.
func unrecorded(e *evidence, problem string) string {
	if e.Updating {
		return "the golden was not recorded, because the case that records it did not pass; mend that case first"
	}
	return problem + "; record it with " + updateFlags(e)
}

func updateFlags(e *evidence) string {
	if e.trace.Stale != nil {
		return "--record-changed --update"
	}
	return "--update"
}

const noGolden = "the scenario has no golden"

func checkGolden(h *handoff, f *findings) {
	g := h.terms.Golden
	undelivered := h.Supplied && len(h.Receiver) == 0
	switch {
	case h.Unreplayed != nil:
		format := "%s's write %s cannot be replayed (%s)"
		if !h.whole.Updating {
			format += "; record it again with --update"
		}
		f.add(finding{pos: g.WritesPos}, format, h.From, h.Unreplayed.Op, h.Unreplayed.Problem)
	case g.Missing && undelivered:
		f.add(finding{}, "%s", unrecorded(h.whole, "there is no golden handoff to give to "+h.To))
	case h.has&(content|finalReply) == 0, g.SenderOnly && !g.Missing:
	case g.Missing:
		f.add(finding{}, "%s", unrecorded(h.whole, noGolden))
	case !f.hasEarlier():
		compareWithGolden(h, f, g)
	}
}

// hasEarlier reports whether an earlier handoff differs from its golden. A later one would only carry that on.
func (f *findings) hasEarlier() bool {
	return slices.ContainsFunc(f.list, func(earlier result.Finding) bool {
		return earlier.Rule == f.rule && earlier.Waived == ""
	})
}

func compareWithGolden(h *handoff, f *findings, g *snapshot.Snapshot) {
	run := h.snapshot()
	if h.has&content == 0 {
		run.Handoff = g.Handoff // It is not the sender's work in this case.
	}
	if h.Tools != nil {
		g, run = snapshot.WithUsedTools(g, run, toolsCalledBy(h.Receiver))
		g, run = g.WithoutNullArguments(), run.WithoutNullArguments()
	}
	diff := h.codesPart(h.comparer().Compare(withoutIdleAgents(h, g), withoutIdleAgents(h, run)))
	report := func(found finding, subject string, mayVary snapshot.Diff) {
		found.wanted = wantedGolden(h, mayVary)
		f.add(found, "%s from the golden%s", subject, ifMeant(h.whole))
	}
	if len(diff.Handoff) > 0 {
		written := where(diff.Handoff, func(d value.Difference) bool { return h.observedPart(d) == "" })
		found := finding{agent: h.From, pos: g.HandoffPos, diff: diff.Handoff}
		report(found, h.From+"'s handoff differs", snapshot.Diff{Handoff: written})
	}
	byAgent := map[string][]snapshot.WriteDiff{}
	for _, d := range diff.Writes {
		byAgent[d.Agent] = append(byAgent[d.Agent], d)
	}
	for _, agent := range project.Names(byAgent) {
		own := snapshot.Diff{Writes: byAgent[agent]}
		doubtful := where(h.whole.trace.Calls, func(c trace.CallAt) bool {
			differs := func(d snapshot.WriteDiff) bool { return d.Op == c.Op }
			return c.MayOnlyRead && slices.ContainsFunc(own.Writes, differs)
		})
		found := finding{agent: agent, pos: g.WritesPos, diff: own.InWrites(), events: eventsOf(doubtful)}
		report(found, cmp.Or(agent, "the app")+"'s writes differ", own)
	}
	// A stale reply cannot be recorded, so the case stays stale until its model has answered again.
	if run.Reply != nil && g.Reply == nil && g.ReplyPos.File != "" && h.whole.trace.Stale == nil {
		f.add(finding{pos: g.HandoffPos}, "%s", unrecorded(h.whole, "the golden has no reply.json yet"))
	}
	if len(diff.Reply) > 0 {
		found := finding{agent: h.To, pos: g.ReplyPos, diff: diff.Reply, events: []int{h.last().RepliedAt}}
		report(found, h.To+"'s reply"+unshownAnswer(h.whole.trace.Output)+" differs", snapshot.Diff{Reply: diff.Reply})
	}
}

// unshownAnswer says what the user got in the last turn whose answer did not reach them. A golden holds only that it
// did not.
func unshownAnswer(output *trace.Output) string {
	for i, turn := range slices.Backward(cmp.Or(output, &trace.Output{}).Turns) {
		if turn.ModelsAnswer != nil && !reachedUser(output, i) {
			return ", in place of which the user got " + value.Short(turn.Reply) + ","
		}
	}
	return ""
}

func toolsCalledBy(deliveries []*trace.Delivery) (tools []string) {
	for _, d := range deliveries {
		for _, m := range d.Models {
			tools = append(tools, m.Tools...)
		}
		for _, c := range d.Calls {
			tools = append(tools, c.Op)
		}
	}
	return tools
}

// checkToolStillOffered finds a tool at whose recorded call a replay stopped, and without which no run can match the
// golden: one that writes or hands over.
func checkToolStillOffered(h *handoff, f *findings) {
	stop, g := h.whole.stop(), h.terms.Golden
	if stop == nil || stop.GoneTool == "" {
		return
	}
	writes := slices.ContainsFunc(g.Writes, func(w snapshot.Write) bool { return w.Op == stop.GoneTool })
	call := stop.GoneTool
	if stop.GoneChoice != "" {
		call += " with " + stop.GoneChoice
	}
	if writes || value.AsObject(g.Handoff)[stop.GoneTool] != nil {
		f.add(blame(stop.Agent).at(g.HandoffPos).about(stop.GoneTool),
			"the golden holds a call to %s, which %s is no longer offered%s", call, stop.Agent, ifMeant(h.whole))
	}
}

// checkReadsStillWork finds a read that now fails, so that the run lacks a value which a recorded answer uses. No
// golden holds a read, since its result may change.
func checkReadsStillWork(e *evidence, f *findings) {
	stop := e.stop()
	if stop == nil {
		return
	}
	i := slices.IndexFunc(stop.GoneValues, func(v trace.GoneValue) bool { return v.Holder == "" && !v.FromUser })
	for _, c := range e.trace.Calls {
		if i >= 0 && !c.Write && c.Fault == trace.ToolFailed && e.endedOtherwise(c.Call) {
			gone := stop.GoneValues[i].Value
			f.add(blame(c.Agent, c.At).at(e.trace.Stale.Pos).about(gone),
				"%s now fails with %s, and %s no longer gets %s, which its recorded answer uses",
				c.Op, value.Short(c.Response), stop.Agent, gone)
		}
	}
}

// withoutIdleAgents returns a snapshot with only the writes of the agents whose work the case shows in full.
func withoutIdleAgents(h *handoff, s *snapshot.Snapshot) *snapshot.Snapshot {
	only := h.To
	switch receiverFinished := h.has&finalReply != 0 || h.has&wholeRun == 0 && h.isComplete(); {
	case receiverFinished && (!h.Supplied || h.Kept):
		return s
	case !receiverFinished:
		only = h.From
	}
	some := *s
	some.Writes = where(s.Writes, func(w snapshot.Write) bool { return w.Agent == only })
	return &some
}

// wantedGolden advises the lines that would excuse some differences, if there are any such lines.
func wantedGolden(h *handoff, diff snapshot.Diff) string {
	owner := "the contract"
	if h.terms.Contracts == nil {
		owner = "the workflow"
	}
	if advice := diff.Advice(owner); advice != "" {
		return "the golden's text; " + advice
	}
	return ""
}

func checkRoute(e *evidence, f *findings) {
	recorded := e.Task.Route
	route := append(slices.Clone(e.trace.Task.Route), project.End)
	switch {
	case recorded == nil:
	case recorded.Roles == nil:
		f.add(finding{}, "%s", unrecorded(e, noGolden))
	case !slices.Equal(recorded.Roles, route):
		f.add(finding{pos: recorded.Pos},
			"the task went %v, and the golden says %v%s", route, recorded.Roles, ifMeant(e))
	}
}
