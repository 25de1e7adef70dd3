package rules

import (
	"slices"

	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// where returns a new list of the items that fit.
func where[T any](items []T, fits func(T) bool) (some []T) {
	for _, item := range items {
		if fits(item) {
			some = append(some, item)
		}
	}
	return some
}

// callsTo returns the calls to one operation.
func callsTo(op value.Name, made []trace.CallAt) []trace.CallAt {
	return where(made, func(c trace.CallAt) bool { return c.Op == op.Text && op.Text != "" })
}

// callsIn returns all the calls of some deliveries.
func callsIn(work []*trace.Delivery) (made []trace.CallAt) {
	for _, d := range work {
		made = append(made, d.Calls...)
	}
	return made
}

func hasEffect(c trace.CallAt) bool { return c.Effect }

// eventsOf returns the indexes of the calls' events, followed by any others.
func eventsOf(calls []trace.CallAt, others ...int) (events []int) {
	for _, c := range calls {
		events = append(events, c.At)
	}
	return append(events, others...)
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
