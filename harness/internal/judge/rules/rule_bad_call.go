package rules

import (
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
		op, route := [2]string{c.Agent, c.Op}, [2]string{c.Agent, routeOf(c)}
		isRefused := c.Fault == trace.Invalid || c.Fault == trace.Unauthorized
		switch {
		case c.Fault == trace.NoRoute && !corrected[route], isRefused && !corrected[op]:
			bad = append(bad, c)
		case c.Fault != trace.NoRoute && !isRefused:
			corrected[op], corrected[route] = true, true
		}
	}
	for _, c := range slices.Backward(bad) {
		f.add(blame(c.Agent, c.At), "%s's call to %s was refused: %s", c.Agent, c.Name(), c.Problem)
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
