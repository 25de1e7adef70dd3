package diff

import (
	"example.com/baton/harness/internal/author"
	"example.com/baton/harness/internal/judge/snapshot"
	"example.com/baton/harness/result"
	"example.com/baton/internal/value"
)

// A compatibilityCheck gives today's receiver the handoff of the base, which may still be in flight during
// a deploy, and today's handoff.
type compatibilityCheck struct {
	author.Runner
	before, after *snapshot.Snapshot
	diff          snapshot.Diff
}

// problems returns nothing if the receiver takes both handoffs. Otherwise its lines say which it fails on, and why.
func (c compatibilityCheck) problems() ([]string, error) {
	oldFailures, err := c.failuresOnOld(c.before, c.before.Handoff)
	if err != nil {
		return nil, err
	}
	var newFailures []result.Finding
	if c.before != c.after {
		trials, err := c.RunReceiver(c.after, c.after.Handoff)
		if err != nil {
			return nil, err
		}
		newFailures = trials[0].Failures()
	}
	switch {
	case len(oldFailures) > 0 && len(newFailures) > 0:
		return c.explain("both handoffs", nil, oldFailures), nil
	case len(oldFailures) > 0:
		causes, err := c.breakingChanges(c.after, c.before)
		return c.explain("the base's handoff", causes, oldFailures), err
	case len(newFailures) > 0:
		causes, err := c.breakingChanges(c.before, c.after)
		return c.explain("the new handoff", causes, newFailures), err
	}
	return nil, nil
}

// failuresOnOld gives the receiver a handoff that is not today's. The scenario's expectations are today's,
// so where the writes have changed, the receiver may meet either those or the golden.
func (c compatibilityCheck) failuresOnOld(golden *snapshot.Snapshot, handoff any) ([]result.Finding, error) {
	trials, err := c.RunReceiver(golden, handoff)
	switch {
	case err != nil:
		return nil, err
	case len(c.diff.Writes) == 0:
		return trials[0].Failures(), nil
	case trials[0].Breaks("golden"):
		return trials[0].Failures("golden"), nil
	}
	return trials[0].Failures("expectation"), nil
}

// breakingChanges applies each change alone to the handoff that the receiver takes, and returns those
// that make it fail.
func (c compatibilityCheck) breakingChanges(good, bad *snapshot.Snapshot) (breaking []value.Difference, err error) {
	for _, change := range c.diff.Handoff {
		path, err := value.ParsePath(change.Path)
		if err != nil {
			continue // A key that holds a dot or a bracket gives no path.
		}
		edited := good.Handoff
		for _, match := range path.Select(good.Handoff) {
			edited = value.Set(edited, match.At, value.Drop)
		}
		for _, match := range path.Select(bad.Handoff) {
			edited = value.Set(good.Handoff, match.At, match.Value)
		}
		failures, err := c.failuresOnOld(good, edited)
		if err != nil {
			return nil, err
		}
		if len(failures) > 0 {
			breaking = append(breaking, change)
		}
	}
	return breaking, nil
}

func (c compatibilityCheck) explain(handoff string, causes []value.Difference, failures []result.Finding) []string {
	const failuresShown = 3
	lines := []string{c.Scenario.ID + ": " + c.Contract().To.Text + " fails on " + handoff}
	for _, change := range causes {
		lines = append(lines, "because "+describeHandoffChange(c.Contract().From.Text, change))
	}
	for _, f := range failures[:min(len(failures), failuresShown)] {
		if f.Diff == nil {
			lines = append(lines, author.FindingText(f))
		}
		for _, d := range f.Diff {
			lines = append(lines, "on it, "+describeWriteChange(d))
		}
	}
	return lines
}
