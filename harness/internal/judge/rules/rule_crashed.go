package rules

var crashed = Rule{
	Name: "crashed",
	Doc:  "An agent exits non-zero, answers 5xx or times out.",
	Cure: "Read the end of its standard error, which the failure shows. Have it check its input and ask, where it " +
		"now raises an error. If it is only slow, raise its `timeout`. If it is a chat loop that reads on after its " +
		"`input`, give it a `conversation` instead.",
	checks: []check{{needs: wholeRun, blames: theCode, onTrace: checkCrashes}},
}

func checkCrashes(e *evidence, f *findings) {
	for _, d := range e.trace.Deliveries {
		if d.End.Crash != "" && !e.mayBeMisread() {
			f.add(blame(d.Agent, d.RepliedAt), "%s %s", d.Agent, d.End.Crash)
		}
	}
}
