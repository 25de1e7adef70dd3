package rules

import (
	"slices"
	"strings"

	"example.com/baton/harness/trace"
)

var badCall = Rule{
	Name: "bad-call",
	Doc:  "A call breaks the API's description or lacks its credential, and no later call to that operation puts it right.",
	Cure: "Generate the tool's schema from the description, and return the API's error to the model so that it can correct " +
		"itself.",
	run: func(s *story, f *findings) {
		sound := map[[2]string]bool{} // by agent, the operations and routes that a later call gets right
		var bad []call
		for _, c := range slices.Backward(s.calls) {
			switch {
			case c.Fault == trace.NoRoute && sound[[2]string{c.agent, routeOf(c)}]:
			case c.Fault != trace.NoRoute && c.Fault != trace.Invalid && c.Fault != trace.Unauthorized:
				sound[[2]string{c.agent, c.Op}], sound[[2]string{c.agent, routeOf(c)}] = true, true
			case c.Fault == trace.NoRoute || !sound[[2]string{c.agent, c.Op}]:
				bad = append(bad, c)
			}
		}
		for _, c := range slices.Backward(bad) {
			f.add(c.agent, s.Pos, "%s's call to %s was refused: %s", c.agent, c.name(), c.Problem).seeing(c.at)
		}
	},
}

// routeOf is the same for GET /customer/1 and GET /customers/1, so that one corrects the other.
func routeOf(c call) string {
	path, _, _ := strings.Cut(c.URL, "?")
	return c.API + c.Method + strings.Join(stems(strings.Split(strings.Trim(path, "/"), "/")), "/")
}
