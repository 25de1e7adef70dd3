package engine

import (
	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/internal/rules"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// factsProbe takes away each fact that every handoff must hold, and judges the receiver as if it
// were an id. A fact with a source is left out: where the sender never learns it, it is rightly absent.
func factsProbe() probe {
	const needs = `a fact that has a path and no "from", and a handoff that holds it and draws no question`
	return probe{name: "without-facts", needs: needs, cases: func(sc *Scenario, receiver *project.Agent) (cases []*Case, _ error) {
		for _, fact := range sc.contract.Facts {
			lacking := sc.Handoff != nil && len(fact.Path.Select(sc.Handoff.Value)) == 0
			if fact.From.Text != "" || fact.Optional || lacking || sc.Expect.Asks.Text != "" {
				continue
			}
			cases = append(cases, sc.newCase(rules.Without, fact.Path.String(), func(s *session) error {
				handoff, err := s.handoff()
				if err == nil {
					handoff, err = s.removeFact(handoff, fact)
				}
				if err != nil {
					return err
				}
				return s.receive(handoff)
			}, receiver))
		}
		return cases, nil
	}}
}

// removeFact deletes a fact from its place, and from the prose that repeats it. Another field that
// happens to have the same value stays.
func (s *session) removeFact(handoff any, fact project.Fact) (any, error) {
	removal := &trace.Removal{Path: fact.Path.String()}
	var copies []string
	places := map[string]bool{}
	for _, match := range fact.Path.Select(handoff) {
		places[match.At.String()] = true
		removal.Values = append(removal.Values, value.Text(match.Value))
		if kind := value.TypeOf(match.Value); kind == "string" || kind == "number" {
			copies = append(copies, value.Text(match.Value))
		}
	}
	if len(places) == 0 {
		return nil, s.broken("lost-fact", fact.Pos, "the handoff holds nothing at %s, so there is nothing to take away", fact.Path)
	}
	prose := map[string]bool{}
	for _, path := range s.scenario.contract.Prose {
		for _, match := range path.Select(handoff) {
			prose[match.At.String()] = true
		}
	}
	edited := value.Map(handoff, func(at value.Loc, v any) (any, bool) {
		to := value.Drop
		if text, isText := v.(string); !places[at.String()] {
			if !isText || !inAny(at, prose) {
				return nil, false
			}
			if to = value.RemoveTokens(text, copies); to == text {
				return nil, false
			}
		}
		removal.From = append(removal.From, at.String())
		return to, true
	})
	s.judged.Required, s.judged.Removed = &project.ID{Path: fact.Path, Aliases: fact.Aliases}, removal
	return edited, nil
}

// inAny reports whether at is one of the places, or lies below one.
func inAny(at value.Loc, places map[string]bool) bool {
	for n := range len(at) + 1 {
		if places[at[:n].String()] {
			return true
		}
	}
	return false
}
