package rules

import (
	"slices"

	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// callsTo returns the calls to one operation.
func callsTo(op value.Name, made []trace.CallAt) (some []trace.CallAt) {
	for _, c := range made {
		if c.Op == op.Text && op.Text != "" {
			some = append(some, c)
		}
	}
	return some
}

// succeededBefore reports whether one of the calls succeeded before an event.
func succeededBefore(made []trace.CallAt, at int) bool {
	return slices.ContainsFunc(made, func(c trace.CallAt) bool { return c.At < at && c.Succeeded() })
}

// requestField returns what a request holds at a path: in its body, or else among its parameters.
func requestField(c trace.CallAt, path value.Path) []value.Match {
	for _, part := range []any{c.Body, c.Query, c.Path} {
		if matches := path.Select(part); len(matches) > 0 {
			return matches
		}
	}
	return nil
}
