package rules

import "example.com/baton/harness/trace"

var modelMiss = Rule{
	Name: "model-miss",
	Doc: "An agent's model request has no answer in the recording or the script. The failure shows how it " +
		"differs from the nearest one. A scripted model also refuses what a real one would: a call that fits no " +
		"tool on offer, and a history in which tool calls and results do not pair up.",
	Cure: "If the prompt, the tools or the data were meant to change, record again with `--record`, or extend the " +
		"scenario's `model`.",
	checks: []check{{when: always, onTrace: checkMisses}},
}

const recordAgain = "the recorded model calls; if the change is meant, run again with --record and review the diff"

var wantedForMiss = map[trace.MissCause]string{
	trace.NoRecording:     "a recording, made with --record, or the model's turns under `model` in the scenario",
	trace.RecordingUsedUp: recordAgain,
	trace.RequestChanged:  recordAgain + "; if the text changes on every run, match it under `gateway.masks`",
	trace.ScriptUsedUp:    "a turn for each model call",
	trace.UnfitArguments:  "arguments that fit the tool's schema; if the tool was meant to change, change the turn",
	trace.ToolNotOffered:  "a call to a tool that the agent offers; if the tool was renamed, change the turn",
	trace.BrokenHistory:   "a history in which each tool call is followed by its one result",
}

func checkMisses(e *evidence, f *findings) {
	for _, m := range e.trace.Misses {
		f.add(finding{agent: m.Agent, pos: m.Pos, message: m.Problem, diff: m.Diff, wanted: wantedForMiss[m.Cause]})
	}
}
