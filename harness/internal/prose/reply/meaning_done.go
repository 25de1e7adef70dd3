package reply

import (
	"slices"
	"strings"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

var soundsDone = value.Pattern(`(?i)\b(?:done|all set|sorted|success\w*|completed|finished|handled|taken care of|` +
	`good to go|went through|on (?:its|their|the) way)\b|^\W*(?:ok|okay|great|perfect|good news)\b`)

// SoundsDone reports whether the reply has a word of success, such as "Done" or "all set", even one that names no
// action. It errs toward yes, which fails a reply whose write did not succeed.
func (r *Reply) SoundsDone() bool {
	return r.resultOutcome() == naming.Done || strings.EqualFold(Status(r.delivery.Reply), "processed") ||
		slices.ContainsFunc(r.words(), func(p passage) bool { return soundsDone().MatchString(p.text) })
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
