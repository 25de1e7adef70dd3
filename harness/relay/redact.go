package relay

import (
	"slices"

	"example.com/baton/harness/internal/project"
	"example.com/baton/internal/value"
)

// redactor keeps credentials, card numbers and the APIs' private fields out of tasks and packets.
type redactor struct {
	secrets      []string
	private, ids []string // names of fields
}

func newRedactor(p *project.Project, secrets []string) redactor {
	r := redactor{secrets: secrets}
	for _, api := range p.APIs {
		r.private, r.ids = append(r.private, api.Private...), append(r.ids, api.IDs...)
	}
	return r
}

// hider returns what hides the secrets, and every copy of what the private fields of these values
// hold. It spares their ids: one long numeric id in ten passes for a card number.
func (r redactor) hider(values ...any) *value.Redactor {
	secrets, ids := slices.Clip(r.secrets), map[string]bool{}
	value.Walk(values, func(at value.Loc, v any) bool {
		switch kind, field := value.TypeOf(v), at.Field(); {
		case kind != "string" && kind != "number":
		case slices.ContainsFunc(r.private, func(name string) bool { return slices.Contains(at, any(name)) }):
			secrets = append(secrets, value.Text(v))
		case value.IsIDField(field) || slices.Contains(r.ids, field):
			ids[value.Text(v)] = true
		}
		return true
	})
	hide := value.NewRedactor(secrets...)
	hide.Spare = func(digits string) bool { return ids[digits] }
	return hide
}

// redact hides the secrets in v. The task's fields, if given, tell what else is an id.
func (r redactor) redact(v any, fields flat) any { return r.hider(v, fields.nest()).Value(v) }
