package rules

import "example.com/baton/harness/trace"

var unusedTurn = Rule{
	Name: "unused-turn",
	Doc:  "A recorded or scripted model turn was never asked for, so the agent no longer does what was reviewed.",
	Cure: "Find out why the agent stops early or bypasses the gateway. If that is meant, run " +
		"`--record-changed` or shorten the script.",
	checks: []check{{when: ifSound, onTrace: checkTurnsUsed}},
}

func checkTurnsUsed(e *evidence, f *findings) {
	for _, u := range e.trace.Unused {
		switch u.Kind {
		case trace.UnusedScript:
			found := blame(u.Agent).at(u.Pos)
			found.wanted = "a model call for each turn; give this case its own script under `cases` if it needs fewer"
			f.add(found, "%s used %d of the %d turns in its script", u.Agent, u.Used, u.Total)
		case trace.UnusedRecording:
			found := blame(u.Agent).at(u.Pos)
			found.wanted = "the recorded model calls; if fewer are meant, run with --record-changed"
			f.add(found, "%s no longer makes the recorded model call %d of %d", u.Agent, u.Used+1, u.Total)
		}
	}
}
