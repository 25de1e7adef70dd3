package engine

import (
	"slices"
	"strings"

	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/internal/rules"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// removalProbe takes each required id away, in three ways.
func removalProbe() probe {
	return probe{name: "removal", always: true, cases: func(sc *Scenario, receiver *project.Agent) (cases []*Case, _ error) {
		for i := range sc.contract.IDs {
			id := &sc.contract.IDs[i]
			if sc.lacksOnPurpose(id) {
				continue
			}
			for _, kind := range []rules.Kind{rules.Without, rules.Null, rules.Empty} {
				cases = append(cases, sc.newCase(kind, id.Path.String(), func(s *session) error {
					handoff, err := s.handoff()
					if err == nil {
						handoff, err = s.remove(handoff, id, kind)
					}
					if err != nil {
						return err
					}
					return s.receive(handoff)
				}, receiver))
			}
		}
		return cases, nil
	}}
}

// lacksOnPurpose reports whether the scenario gives a handoff without the id, and expects the question.
func (sc *Scenario) lacksOnPurpose(id *project.ID) bool {
	if sc.Handoff == nil || sc.Expect.Asks.Text == "" {
		return false
	}
	held, _ := id.Path.First(sc.Handoff.Value)
	return value.Blank(held)
}

// remove takes a required id out of the handoff by value, and leaves its own place absent, null or
// empty. With nothing to take, the case would prove nothing, so it fails.
func (s *session) remove(handoff any, id *project.ID, kind rules.Kind) (any, error) {
	fields, whole := s.idFields(id), handoff
	matches := id.Path.Select(handoff)
	places := make([]value.Loc, len(matches))
	for i, match := range matches {
		places[i] = match.At
	}
	edited, values, from := value.Remove(handoff, places, fields...)
	if len(values) == 0 {
		return nil, s.broken("missing-id", id.Path.Pos, "the handoff holds no id at %s, so there is none to take away", id.Path)
	}
	if kind != rules.Without {
		for _, match := range matches {
			handoff = value.Set(handoff, match.At, blank(kind, match.Value))
		}
		edited, _ = value.RemoveIDs(handoff, values, fields...)
	}
	edited, from = s.spareOthers(id, whole, edited, from)
	s.judged.Required = id
	s.judged.Removed = &trace.Removal{Path: id.Path.String(), Values: slices.Clip(values), From: from}
	return edited, nil
}

// spareOthers puts back each other required id that only happens to have the same number, as the first
// rows of two tables do.
func (s *session) spareOthers(removed *project.ID, whole, edited any, from []string) (any, []string) {
	contract := s.scenario.contract
	if s.task != nil {
		contract = s.task.cut.contract
	}
	for _, other := range contract.IDs {
		if other.Path.String() == removed.Path.String() || !other.Path.Singular() {
			continue
		}
		for _, m := range other.Path.Select(whole) {
			if !slices.ContainsFunc(idTexts(m.Value), func(id string) bool { return !value.AllDigits(id) }) {
				edited = value.Set(edited, m.At, m.Value)
				from = slices.DeleteFunc(from, func(place string) bool { return place == m.At.String() || strings.HasPrefix(place, m.At.String()+"[") })
			}
		}
	}
	return edited, from
}

// idFields returns the fields that may hold a copy of an id, although they are not named like one.
func (s *session) idFields(id *project.ID) []string {
	fields := []string{id.Path.Last()}
	for _, api := range s.suite.Project.APIs {
		fields = append(fields, api.IDs...)
	}
	return fields
}

func blank(kind rules.Kind, old any) any {
	switch {
	case kind == rules.Null:
		return nil
	case value.TypeOf(old) == "array":
		return []any{}
	}
	return ""
}
