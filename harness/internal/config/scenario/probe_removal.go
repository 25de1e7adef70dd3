package scenario

import (
	"slices"
	"strings"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// These kinds leave an id's place null or empty, where Without leaves it absent.
const (
	null  Kind = "null"
	empty Kind = "empty"
)

// removalProbe takes each required id away, in three ways.
var removalProbe = probeType{
	name:   "removal",
	always: true,
	plan: func(p planning) (cases []*Case) {
		for i := range p.Under.IDs {
			id := &p.Under.IDs[i]
			if lacksOnPurpose(p.Scenario, id) {
				continue
			}
			for _, kind := range []Kind{Without, null, empty} {
				cases = append(cases, p.newCase(kind, id.Path.String(), removal(p.loader.Project, p.Under, id, kind)))
			}
		}
		return cases
	},
}

// lacksOnPurpose reports whether the scenario gives a handoff without the id, and expects the question.
func lacksOnPurpose(sc *Scenario, id *project.ID) bool {
	if sc.Handoff == nil || sc.Expect.Asks.Text == "" {
		return false
	}
	held, _ := id.Path.First(sc.Handoff.Value)
	return value.Blank(held)
}

// removal returns the probe that takes an id out of a handoff by its value, so that its copies go too.
func removal(p *project.Project, c *project.Contract, id *project.ID, kind Kind) *Probe {
	edit := func(whole any) (any, trace.Probe) {
		did := trace.Probe{Kind: trace.RemoveID, Path: id.Path.String(), Whole: whole}
		fields, matches := IDFields(p, id), id.Path.Select(whole)
		places := make([]value.Loc, len(matches))
		for i, match := range matches {
			places[i] = match.At
		}
		edited, values, from := value.Remove(whole, places, fields...)
		if len(values) == 0 {
			did.FoundNothing = true
			return whole, did
		}
		if kind != Without {
			selected := value.PlacesOf(whole, id.Path)
			edited = value.Map(whole, func(at value.Loc, v any) (any, bool) {
				if !selected.Has(at) {
					return nil, false
				}
				return blank(kind, v), true
			})
			edited, _ = value.RemoveIDs(edited, values, fields...)
		}
		edited, from = restoreOthers(c, id, whole, edited, from)
		did.Removed = &trace.Removal{Path: did.Path, Values: slices.Clip(values), From: from}
		return edited, did
	}
	return &Probe{Kind: trace.RemoveID, Edit: edit, Contract: c, ID: id}
}

// restoreOthers puts back each other required id that only happens to have the same number, as the
// first rows of two tables do.
func restoreOthers(c *project.Contract, removed *project.ID, whole, edited any, from []string) (any, []string) {
	for _, other := range c.IDs {
		if other.Path.String() == removed.Path.String() || !other.Path.Singular() {
			continue
		}
		for _, m := range other.Path.Select(whole) {
			if slices.ContainsFunc(idTexts(m.Value), func(id string) bool { return !value.AllDigits(id) }) {
				continue
			}
			edited = value.Set(edited, m.At, m.Value)
			from = slices.DeleteFunc(from, func(place string) bool {
				return place == m.At.String() || strings.HasPrefix(place, m.At.String()+"[")
			})
		}
	}
	return edited, from
}

// IDFields returns the fields that may hold a copy of an id, although they are not named like one.
func IDFields(p *project.Project, id *project.ID) []string {
	fields := []string{id.Path.Last()}
	for _, api := range p.APIs {
		fields = append(fields, api.IDs...)
	}
	return fields
}

func blank(kind Kind, old any) any {
	switch {
	case kind == null:
		return nil
	case value.TypeOf(old) == "array":
		return []any{}
	}
	return ""
}
