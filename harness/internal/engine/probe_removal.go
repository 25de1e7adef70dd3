package engine

import (
	"slices"

	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/internal/rules"
	"example.com/baton/internal/event"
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
	fields := s.idFields(id)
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
	s.judged.Required = id
	s.judged.Removed = &event.Removal{Path: id.Path.String(), Values: slices.Clip(values), From: from}
	return edited, nil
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
