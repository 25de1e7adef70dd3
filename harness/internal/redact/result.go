package redact

import (
	"slices"

	"example.com/baton/harness/result"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/secrets"
	"example.com/baton/internal/value"
)

// Result hides secrets in all that came from an agent or a mock. Every report is made from results,
// so this is the one place that does it.
func Result(r *result.Result, hide *secrets.Redactor) {
	r.Error = hide.Text(r.Error)
	for i := range r.Events {
		r.Events[i] = Event(r.Events[i], hide)
	}
	for i := range r.Findings {
		f := &r.Findings[i]
		f.Operation = hide.Text(f.Operation)
		f.Field = hide.Text(f.Field)
		f.Value = hide.Text(f.Value)
		f.Message = hide.Text(f.Message)
		f.Wanted = hide.Text(f.Wanted)
		redactDiff(f.Diff, hide)
	}
	for _, change := range r.Changes {
		redactDiff(change.Diff, hide)
	}
	for _, update := range r.Updated {
		redactDiff(update.Diff, hide)
	}
	for i := range r.Sources {
		r.Sources[i].ID = hide.Text(r.Sources[i].ID)
	}
	redactTexts(r.Starts, hide)
	for _, row := range r.Table {
		redactTexts(row, hide)
	}
	if r.Removed != nil {
		r.Removed = &trace.Removal{Path: r.Removed.Path, Values: slices.Clone(r.Removed.Values), From: r.Removed.From}
		redactTexts(r.Removed.Values, hide)
	}
}

func redactDiff(diff []value.Difference, hide *secrets.Redactor) {
	for i, d := range diff {
		diff[i].Path = hide.Text(d.Path)
		diff[i].Want = hide.Value(d.Want)
		diff[i].Got = hide.Value(d.Got)
	}
}

func redactTexts(texts []string, hide *secrets.Redactor) {
	for i, text := range texts {
		texts[i] = hide.Text(text)
	}
}
