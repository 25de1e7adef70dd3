package rules

import (
	"maps"
	"slices"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/judge/snapshot"
	"example.com/baton/internal/secrets"
	"example.com/baton/internal/value"
)

// goldenHandoff returns what a golden holds of the handoff itself, with no secret.
func (h *handoff) goldenHandoff(hide *secrets.Redactor) any {
	content, _ := h.Content.(map[string]any)
	if h.Written == nil || content == nil {
		return hide.Value(h.Content)
	}
	t := snapshot.Transcript{
		Delegation: h.Delegation, Tools: h.Tools,
		IDs: map[string]any{}, Facts: maps.Clone(content), Messages: content[project.Transcript],
	}
	delete(t.Facts, project.Transcript)
	for _, id := range h.contract.IDs {
		name := id.Path.String()
		if held, crossed := t.Facts[name]; crossed {
			t.IDs[name] = held
			delete(t.Facts, name)
		}
	}
	for _, field := range h.expect.Handoff {
		if content[field.Path.String()] == nil && h.comesLater(field) {
			t.SaidLater = append(t.SaidLater, field.Path.String())
		}
	}
	slices.Sort(t.SaidLater)
	for _, fact := range factsOf(h) {
		if observed := observations(h, fact); len(observed) > 0 && crossed(h, fact, observed) {
			t.Facts[factName(fact)] = shownFact(fact, observed[0])
		}
	}
	return t.Golden(hide)
}

// observedPart names the part of the golden's handoff that differs, if Baton observed that part in a model request. It
// is empty for what the sender wrote.
func (h *handoff) observedPart(d value.Difference) string {
	if h.Written == nil || snapshot.IsInDelegation(d.Path) {
		return ""
	}
	return snapshot.PartOf(d.Path)
}

// shownFact returns a fact's value. One that is only known by a pattern has none, and gives true.
func shownFact(fact project.Fact, o observation) any {
	if fact.Text != nil || fact.Field.IsZero() {
		return true
	}
	return o.value
}
