package transcript

import (
	"maps"
	"slices"
)

// Brings reports whether the turn's request is the first to show the result of a call.
func (t *Turn) Brings(c *Call) bool {
	return slices.Contains(slices.Collect(maps.Values(t.results)), c)
}
