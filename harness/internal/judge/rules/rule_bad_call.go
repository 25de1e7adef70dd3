package rules

import (
	"fmt"
	"slices"
	"strings"

	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
)

var badCall = Rule{
	Name: "bad-call",
	Doc: "A call breaks the API's description or lacks its credential, and no later call to that operation puts " +
		"it right.",
	Cure: "Generate the tool's schema from the description, and return the API's error to the model so that it " +
		"can correct itself.",
	checks: []check{{needs: calls | records, blames: codeOrModel, onTrace: checkRefusedCalls}},
}

func checkRefusedCalls(e *evidence, f *findings) {
	// Going backwards, corrected holds by agent the operations and routes that a later call gets right.
	corrected := map[[2]string]bool{}
	var bad []trace.CallAt
	for _, c := range slices.Backward(e.trace.Calls) {
		switch c.Fault {
		case trace.NoRoute:
			if !corrected[[2]string{c.Agent, routeOf(c)}] {
				bad = append(bad, c)
			}
		case trace.Invalid, trace.Unauthorized:
			if !corrected[[2]string{c.Agent, c.Op}] {
				bad = append(bad, c)
			}
		default:
			corrected[[2]string{c.Agent, c.Op}] = true
			if c.API != "" {
				corrected[[2]string{c.Agent, routeOf(c)}] = true
			}
		}
	}
	for _, c := range slices.Backward(bad) {
		f.add(finding{
			agent: c.Agent, events: []int{c.At},
			message: fmt.Sprintf("%s's call to %s was refused: %s", c.Agent, c.Name(), c.Problem),
		})
	}
}

// routeOf is the same for GET /customer/1 and GET /customers/1, so that one corrects the other.
func routeOf(c trace.CallAt) string {
	path, _, _ := strings.Cut(c.URL, "?")
	steps := strings.Split(strings.Trim(path, "/"), "/")
	for i, step := range steps {
		steps[i] = naming.Singular(step)
	}
	return c.API + c.Method + strings.Join(steps, "/")
}
