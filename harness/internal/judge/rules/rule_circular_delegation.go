package rules

import "fmt"

var circularDelegation = Rule{
	Name: "circular-delegation",
	Doc:  "In a workflow, a role is about to get the same packet again, on a task that has not changed.",
	Cure: "Have the caller read what came back before it delegates again, and give each role a way to end or to " +
		"ask a person.",
	checks: []check{{needs: step | content, onHandoff: checkSameWorkAgain}},
}

func checkSameWorkAgain(h *handoff, f *findings) {
	if h.Step.Repeats > 0 {
		f.add(finding{
			agent: h.From, pos: h.role().Pos,
			message: fmt.Sprintf("%s hands %s the same work as in hop %d, and nothing has changed since",
				h.From, h.To, h.Step.Repeats),
		})
	}
}
