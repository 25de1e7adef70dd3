// Package redact applies package secrets to a project, and to the traces and results that Baton prints or stores.
package redact

import (
	"slices"
	"sync"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/secrets"
	"example.com/baton/internal/value"
)

// Secrets is what must be hidden in one case or one task. The zero value knows only the well-known
// shapes of credentials and card numbers.
type Secrets struct {
	// Project names the record fields that are private.
	Project *project.Project
	// Tokens are the credentials that the agents were given for the APIs.
	Tokens []string
	// Environment knows the credentials that Baton withheld from the agents or passed on to them. It may be nil.
	Environment *secrets.Environment

	// InMessages holds the secrets in the fields of what a model was sent, which it may repeat. No event has those.
	InMessages []secrets.Labelled

	seeded   *secrets.Redactor // knows the private values of the scenario's records
	isSeedID func(string) bool
	records  func() string // the records as JSON
}

// WithRecords returns the secrets of a scenario that starts with these records. isID reports whether a
// text is one of their ids.
func (s Secrets) WithRecords(records []any, isID func(string) bool) Secrets {
	s.seeded = secrets.NewRedactor(s.privateValues(records)...)
	s.isSeedID = isID
	s.records = sync.OnceValue(func() string { return string(value.JSON(records)) })
	return s
}

// ForEvents is [Secrets.Redactor] for all the values in these events.
func (s Secrets) ForEvents(events []trace.Event) *secrets.Redactor {
	values := make([]any, 0, len(events))
	for _, e := range events {
		values = append(values, e.Value)
		if e.Call != nil {
			values = append(values, e.Call.Response, e.Call.Body, e.Call.Path, e.Call.Query, e.Call.Header)
		}
		if e.Model != nil {
			values = append(values, e.Model.Text)
		}
		if e.Reply != nil {
			values = append(values, e.Reply.Log, e.Reply.Crash, e.Reply.Earlier)
		}
	}
	return s.Redactor(values...)
}

// Redactor returns what hides the secrets, and also the private and secret fields of these values. It spares
// their ids, because one long numeric id in ten passes for a card number.
func (s Secrets) Redactor(values ...any) *secrets.Redactor {
	known := s.seeded.Join(s.Environment.Redactor())
	hide := known.With(append(s.privateValues(values), s.Tokens...)...)
	var ids map[string]bool
	hide.Spare = func(number string) bool {
		if ids == nil {
			ids = map[string]bool{}
			value.Scalars(values, func(at value.Loc, text string) {
				ids[text] = ids[text] || s.Project.IsIDField(at.Field())
			})
		}
		return ids[number] || s.isSeedID != nil && s.isSeedID(number)
	}
	hide.IsTestData = s.isTestData
	return hide.WithLabelled(append(hide.InFields(values...), s.InMessages...)...)
}

// isTestData reports whether a text stands in the project's scenarios, or in a fixture of this one, wherever that lies.
func (s Secrets) isTestData(text string) bool {
	return s.records != nil && value.HasToken(s.records(), text) ||
		s.Environment != nil && s.Environment.IsTestData != nil && s.Environment.IsTestData(text)
}

// privateValues returns what stands in v under the fields that the APIs list as private.
func (s Secrets) privateValues(v any) (found []string) {
	if s.Project == nil {
		return nil
	}
	var fields []string
	for _, api := range s.Project.APIs {
		fields = append(fields, api.Private...)
	}
	if len(fields) == 0 {
		return nil
	}
	found = value.Literals(value.Named(v, fields...))
	return slices.DeleteFunc(found, func(text string) bool { return text == secrets.Redacted })
}
