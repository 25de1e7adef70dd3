package rules

import "example.com/baton/harness/trace"

var modelMiss = Rule{
	Name: "model-miss",
	Doc: "An agent's model request has no answer in the recording or the script. The failure shows how it " +
		"differs from the nearest one.",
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
}

func checkMisses(e *evidence, f *findings) {
	for _, m := range e.trace.Misses {
		f.add(finding{agent: m.Agent, pos: m.Pos, message: m.Problem, diff: m.Diff, wanted: wantedForMiss[m.Cause]})
	}
}
