package rules

import (
	"slices"

	"example.com/baton/harness/internal/project"
	"example.com/baton/internal/value"
)

// Redactor hides the secrets of a case: its tokens, and what the private fields of its records hold.
func Redactor(c *Case) *value.Redactor {
	values := make([]any, 0, len(c.Events))
	for _, e := range c.Events {
		if values = append(values, e.Value); e.Call != nil {
			values = append(values, e.Call.Response, e.Call.Body, e.Call.Path, e.Call.Query)
		}
	}
	return c.World.Redactor(values...)
}

// Redactor hides the tokens, the private values of the scenario's records, and those in these values.
// It spares their ids: one long numeric id in ten passes for a card number.
func (w World) Redactor(values ...any) *value.Redactor {
	p, records := w.Project, w.Records
	if p == nil {
		p = &project.Project{}
	}
	if records == nil {
		records = &Records{}
	}
	hide := records.hide.With(append(privateValues(p, values), w.Tokens...)...)
	var ids map[string]bool
	hide.Spare = func(number string) bool {
		if ids == nil {
			ids = map[string]bool{}
			scalars(values, func(at value.Loc, text string, _ bool) { ids[text] = ids[text] || isIDField(p, at.Field()) })
		}
		return ids[number] || records.ids[number]
	}
	return hide
}

func privateValues(p *project.Project, v any) (found []string) {
	var fields []string
	for _, api := range p.APIs {
		fields = append(fields, api.Private...)
	}
	if len(fields) > 0 {
		scalars(named(v, fields...), func(_ value.Loc, text string, _ bool) { found = append(found, text) })
	}
	return slices.DeleteFunc(found, func(text string) bool { return text == value.Redacted })
}
