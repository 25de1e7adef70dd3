package author

import (
	"strings"

	"example.com/baton/harness/internal/snapshot"
	"example.com/baton/harness/result"
	"example.com/baton/internal/value"
)

// tryBoth gives today's receiver the base's handoff, which may be in flight during a deploy, and today's.
// Where it takes only one, it tries each change alone to find those that break it.
func (c *comparison) tryBoth(b bench, before, after *snapshot.Snapshot, changes []value.Difference) error {
	c.tried++
	// The scenario's expectations are today's. They hold of the base's handoff only if the writes are the same.
	writes := snapshot.Between(c.suite.Project, b.contract, before, after).Writes
	judge := func(r *result.Result, stale bool) []result.Finding {
		switch {
		case !stale || len(writes) == 0:
			return faults(r)
		case breaks(r, "golden"): // It may rightly act as it does today.
			return faults(r, "golden")
		}
		return faults(r, "expectation")
	}
	results, err := b.receive(before, before.Handoff)
	if err != nil {
		return err
	}
	old, current := judge(results[0], true), []result.Finding(nil)
	if before != after {
		if results, err = b.receive(after, after.Handoff); err != nil {
			return err
		}
		current = judge(results[0], false)
	}
	good, bad, wrong, whose := after, before, old, "the base's handoff"
	switch {
	case len(old) == 0 && len(current) == 0:
		return nil
	case len(old) == 0:
		good, bad, wrong, whose = before, after, current, "the new handoff"
	case len(current) > 0:
		changes, whose = nil, "both handoffs"
	}
	lines := []string{b.scenario.ID + ": " + b.contract.To.Text + " fails on " + whose}
	for _, change := range changes {
		path, err := value.ParsePath(change.Path)
		if err != nil {
			continue // A key that holds a dot or a bracket gives no path.
		}
		edited := good.Handoff
		for _, m := range path.Select(good.Handoff) {
			edited = value.Set(edited, m.At, value.Drop)
		}
		for _, m := range path.Select(bad.Handoff) {
			edited = value.Set(good.Handoff, m.At, m.Value)
		}
		if results, err = b.receive(good, edited); err != nil {
			return err
		}
		if len(judge(results[0], true)) > 0 {
			lines = append(lines, "because "+inWords(b.contract.From.Text, change))
		}
	}
	for _, f := range wrong[:min(len(wrong), 3)] {
		if f.Diff == nil {
			lines = append(lines, f.Message+" ("+f.Rule+")")
		}
		for _, d := range f.Diff {
			lines = append(lines, "on it, "+writeInWords(d))
		}
	}
	c.broken = true
	c.notes.add("BREAKS", "%s", strings.Join(lines, "\n  "))
	return nil
}
