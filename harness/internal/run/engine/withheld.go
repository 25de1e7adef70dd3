package engine

import (
	"slices"
	"strings"

	"example.com/baton/harness/internal/prose/reply"
	"example.com/baton/harness/result"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/secrets"
	"example.com/baton/internal/value"
)

// withheldIfRelevant returns the credentials that the run's agents got as placeholders, if that may be why the case
// did not pass. Those whose placeholder an agent has quoted come first.
//
// Most machines have some credential, so a case in which every agent did its work and broke a rule names none.
func withheldIfRelevant(r *run, out *result.Result) []string {
	if len(r.withheld) == 0 || out.Status != result.Failed && out.Status != result.Errored || out.BadInput {
		return nil
	}
	evidence := out.Error + string(value.JSON(out.Events))
	var quoted, others []string
	for _, name := range slices.Compact(slices.Sorted(slices.Values(r.withheld))) {
		if strings.Contains(evidence, secrets.Placeholder(name)) {
			quoted = append(quoted, name)
		} else {
			others = append(others, name)
		}
	}
	if quoted == nil && out.Status != result.Errored && !slices.ContainsFunc(out.Events, gaveUp) {
		return nil
	}
	return append(quoted, others...)
}

// gaveUp reports whether an event ends a delivery with a crash, with silence, or with a reply that reports a failure.
func gaveUp(e trace.Event) bool {
	if e.Kind != trace.Replied || e.Staged {
		return false
	}
	return e.Reply != nil && e.Reply.Crash != "" || value.Blank(e.Value) || reply.OutcomeOf(e.Value) == naming.Failed
}
