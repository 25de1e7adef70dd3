package scenario

import (
	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// factsProbe takes away each fact that every handoff must hold, and the receiver is judged as if it
// were an id. A fact with a source is left out, since it is rightly absent where the sender never learns it.
var factsProbe = probeType{
	name:  "without-facts",
	needs: `a fact that has a path and no "from", and a handoff that holds it and draws no question`,
	plan: func(p planning) (cases []*Case) {
		for _, fact := range p.Under.Facts {
			lacking := p.Handoff != nil && len(fact.Path.Select(p.Handoff.Value)) == 0
			if fact.From.Text != "" || fact.Optional || lacking || p.Expect.Asks.Text != "" {
				continue
			}
			edit := func(whole any) (any, trace.Probe) { return removeFact(p.Under, fact, whole) }
			cases = append(cases, p.newCase(Without, fact.Path.String(), &Probe{Kind: trace.RemoveFact, Edit: edit}))
		}
		return cases
	},
}

// removeFact deletes a fact from its place, and from the prose that repeats it. Another field that
// happens to have the same value stays.
func removeFact(c *project.Contract, fact project.Fact, whole any) (any, trace.Probe) {
	did := trace.Probe{Kind: trace.RemoveFact, Path: fact.Path.String(), Whole: whole}
	places, prose := value.PlacesOf(whole, fact.Path), value.PlacesOf(whole, c.Prose...)
	if len(places) == 0 {
		did.FoundNothing = true
		return whole, did
	}
	did.Removed = &trace.Removal{Path: did.Path}
	var copies []string
	for _, match := range fact.Path.Select(whole) {
		did.Removed.Values = append(did.Removed.Values, value.Text(match.Value))
		if value.IsLeaf(match.Value) {
			copies = append(copies, value.Literals(match.Value)...)
		}
	}
	edited := value.Map(whole, func(at value.Loc, v any) (any, bool) {
		var to any
		if places.Has(at) {
			to = value.Drop
		} else if text, isText := v.(string); isText && prose.Cover(at) {
			to = value.RemoveTokens(text, copies)
		} else {
			return nil, false
		}
		if to != v {
			did.Removed.From = append(did.Removed.From, at.String())
		}
		return to, true
	})
	return edited, did
}
