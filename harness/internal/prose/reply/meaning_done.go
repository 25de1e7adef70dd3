package reply

import (
	"slices"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// SaysOKInFields reports whether a structured reply has a status of success in any field, as in {"state": "done"}.
func (r *Reply) SaysOKInFields() bool {
	isDone := func(text string) bool { return naming.OutcomeOf(text) == naming.Done }
	return !IsPlain(r.delivery.Reply) &&
		(r.resultOutcome() == naming.Done || slices.ContainsFunc(value.Texts(r.delivery.Reply), isDone))
}

var givesUp = value.Pattern(`(?i)\b(?:I|we)(?: am|['’]m| are|['’]re| was| were)? ` +
	`(?:can ?not|can['’]t|could not|couldn['’]t|unable to|not able to) ` +
	`(?:help|assist|do|handle|complete|process|proceed|continue)\b`)

// GivesUp reports whether a reply with no status of its own says that the work was not done: by the status of its
// result, or in words such as "I cannot help with that". A failure that it only tells of does not count.
func (r *Reply) GivesUp() bool {
	return r.Outcome() == "" && (r.resultOutcome() == naming.Failed ||
		slices.ContainsFunc(r.words(), func(p passage) bool { return givesUp().MatchString(p.text) }))
}

// resultOutcome returns the outcome of a reply that is wrapped, as in {"result": {"status": "ok"}}.
func (r *Reply) resultOutcome() naming.Outcome {
	return OutcomeOf(value.Loc{"result"}.In(r.delivery.Reply))
}
