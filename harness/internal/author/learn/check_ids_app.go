package learn

import (
	"slices"

	"example.com/baton/harness/internal/author"
	"example.com/baton/harness/internal/author/discover"
	"example.com/baton/harness/internal/config/scenario"
	"example.com/baton/harness/result"
	"example.com/baton/internal/value"
)

// idsOfApp returns the ids that a scenario of an app names or that its receiver uses, with whether the
// receiver needs each. The model's answers come from the scenario's script or its recordings.
func idsOfApp(r author.Runner) ([]need, error) {
	trials, err := runChain(r, 1)
	if err != nil {
		return nil, err
	}
	whole, contract := trials[0], r.Contract()
	if failures := whole.Failures(); len(failures) > 0 {
		return nil, errMustPass(r.Scenario, failures[0])
	}
	at := slices.IndexFunc(whole.Handoffs, func(h result.Handoff) bool { return h.To == contract.To.Text })
	if at < 0 {
		return nil, nil
	}
	handoff := handoffOf(whole, whole.Handoffs[at], r.Scenario.Turns())

	values := r.Scenario.ExpectedValues()
	isTaken := map[string]bool{}
	for _, id := range discover.IDs(handoff) {
		if id.Crossed && values[id.Name] == nil {
			values[id.Name] = id.Value()
		}
		isTaken[id.Name] = id.Crossed
	}
	var sent []any
	for _, call := range handoff.Calls() {
		sent = append(sent, call.Request())
	}
	var needs []need
	for _, f := range fieldsOf(values) {
		_, places := value.RemoveIDs(sent, value.Literals(f.values), f.path)
		n := need{field: f, isID: true, isSent: len(places) > 0, isNeeded: isTaken[f.path]}
		if !n.isSent {
			n.isNeeded = asksWithout(r, f.path)
		}
		needs = append(needs, n)
	}
	return needs, r.Ctx.Err()
}

// asksWithout reports whether the scenario has a removal case for an id, in which the receiver asks for it.
func asksWithout(r author.Runner, id string) bool {
	return slices.ContainsFunc(r.Scenario.Cases, func(c *scenario.Case) bool {
		return c.Kind == scenario.Without && c.Path == id && r.Try(c)[0].Verdict == "asked"
	})
}
