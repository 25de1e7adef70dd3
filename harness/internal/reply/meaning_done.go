package reply

import (
	"slices"

	"example.com/baton/internal/value"
)

var soundsDone = value.Pattern(`(?i)\b(?:done|all set|sorted|success\w*|completed|finished|handled|taken care of|` +
	`good to go|went through|on (?:its|their|the) way)\b|^\W*(?:ok|okay|great|perfect|good news)\b`)

// SoundsDone reports whether the reply has a word of success, such as "Done" or "all set", even one that names no
// action. It errs toward yes, which fails a reply whose write did not succeed.
func (r *Reply) SoundsDone() bool {
	return slices.ContainsFunc(r.words(), func(p passage) bool { return soundsDone().MatchString(p.text) })
}
