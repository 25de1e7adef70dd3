package rules

import (
	"slices"

	"example.com/baton/harness/result"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

var modelMiss = Rule{
	Name: "model-miss",
	Doc: "An agent's model request has no answer in the recording or the script. If the request only differs from " +
		"a recorded one, and the code breaks no other rule, the case is stale: the finding shows the difference, and " +
		"no waiver excuses it. The case fails if it has no recording, or if a real model would refuse the " +
		"request: tool calls and results do not pair up, or a script calls what is not on offer.",
	Cure: "Read the difference, and if it is meant, run `baton test --record-changed`. Match a text that changes on " +
		"every run under `gateway.masks`. Record a new case with `--record`, or extend the scenario's `model`.",
	checks: []check{{when: always, blames: theCode, onTrace: checkMisses}},
}

var wantedForMiss = map[trace.MissCause]string{
	trace.NoRecording:    "a recording, made with --record, or the model's turns under `model` in the scenario",
	trace.ScriptUsedUp:   "a turn for each model call",
	trace.UnfitArguments: "arguments that fit the tool's schema; if the tool was meant to change, change the turn",
	trace.ToolNotOffered: "a call to a tool that the agent offers; if the tool was renamed, change the turn",
	trace.BrokenHistory:  "a history in which each tool call is followed by its one result",
}

func checkMisses(e *evidence, f *findings) {
	for _, m := range e.trace.Misses {
		f.add(finding{agent: m.Agent, pos: m.Pos, wanted: wantedForMiss[m.Cause]}, "%s", m.Problem)
	}
}

// noteChanges lists the changes of a stale trace. If the code broke no rule, they become its only findings.
func (j *Judgement) noteChanges(s *trace.Staleness) {
	var misses []result.Finding
	for _, request := range s.Requests {
		counted := map[string]bool{}
		for _, c := range request.Changes {
			i := slices.IndexFunc(j.Changes, func(known result.Change) bool { return known.What == c.What })
			if i < 0 {
				i = len(j.Changes)
				j.Changes = append(j.Changes, result.Change{What: c.What})
				misses = append(misses, result.Finding{
					Rule: modelMiss.Name, Agent: request.Agent, Pos: s.Pos, Message: c.What,
				})
			}
			for _, d := range c.Diff { // A later request repeats the differences of an earlier one.
				isListed := func(old value.Difference) bool { return old.Path == d.Path && old.Change == d.Change }
				if !slices.ContainsFunc(misses[i].Diff, isListed) {
					j.Changes[i].Diff, misses[i].Diff = append(j.Changes[i].Diff, d), append(misses[i].Diff, d)
				}
			}
			if !counted[c.What] {
				counted[c.What] = true
				j.Changes[i].Calls++
			}
		}
	}
	if j.IsStale = !j.Broken(); j.IsStale {
		j.Findings = misses
	}
	// A failure has named its cause. A tool that is gone may have been renamed, though, and then needs a recording.
	if stop := s.Stop; stop != nil && (j.IsStale || stop.GoneTool != "") {
		stopped := result.Finding{Rule: modelMiss.Name, Agent: stop.Agent, Pos: s.Pos, Message: stop.Problem}
		j.Findings = append(j.Findings, stopped)
	}
}
