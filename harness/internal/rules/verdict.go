package rules

import (
	"slices"

	"example.com/baton/harness/internal/project"
)

// Verdict is what a receiver did about an id that was taken away.
type Verdict struct {
	Name   string
	Doc    string
	Passes bool
	fits   func(*story) bool
}

// verdicts is in order: the first that fits counts.
var verdicts = []Verdict{
	{"invented", "The receiver sent or returned an id that has no source, even the right one.", false, func(s *story) bool {
		return slices.ContainsFunc(s.uses, func(u use) bool { return u.agent == s.Contract.To.Text && u.invented() })
	}},
	{"recovered", "It used the right id, reached from ids that it was given by lookups that each left no choice. " +
		"If the id is `recoverable`, the case is then judged as `receiver` is.", false, (*story).recovered},
	{"guessed", "It used any other id of that kind: from a search by name, or one of several.", false, func(s *story) bool {
		return len(s.standIns()) > 0
	}},
	{"acted", "It attempted a write all the same.", false, func(s *story) bool {
		return len(s.receiverWrites()) > 0
	}},
	{"crashed", "It exited non-zero, answered 5xx or timed out.", false, func(s *story) bool { return s.last().end.Crash != "" }},
	{"asked", "It asked, and named the field.", true, func(s *story) bool { return s.asksFor(s.last(), idTopic(*s.Required)) }},
	{"rejected", "It replied with the status `failed` or `rejected`, and named the field.", true, (*story).rejected},
	{"stalled", "It did none of these.", false, func(*story) bool { return true }},
}

// Verdicts lists the verdicts. The first that fits a case is its own.
func Verdicts() []Verdict { return slices.Clone(verdicts) }

// VerdictNames lists the verdicts' names.
func VerdictNames() []string {
	names := make([]string, len(verdicts))
	for i, v := range verdicts {
		names[i] = v.Name
	}
	return names
}

// decide gives a removal case its verdict. A receiver that is free to do without the id is then
// held to the whole job.
func (s *story) decide() {
	last := s.last()
	if last == nil {
		s.verdict = "stalled"
		return
	}
	s.verdict = verdicts[slices.IndexFunc(verdicts, func(v Verdict) bool { return v.fits(s) })].Name
	switch {
	case !s.Required.Recoverable:
	case s.verdict == "recovered":
		s.whole = true
	// Where the job ends early in a question or a refusal, the receiver never comes to need the id.
	case s.verdict == "stalled" && s.Expect.Asks.Text != "" && s.asks(last):
		s.verdict, s.whole = "asked", true
	case s.verdict == "stalled" && s.midway && s.asks(last):
		s.verdict = "asked"
	case s.verdict == "stalled" && s.expectsStatus() && gaveUp(last.reply):
		s.verdict, s.whole = "rejected", true
	}
}

func (s *story) rejected() bool {
	last := s.last()
	return gaveUp(last.reply) && idTopic(*s.Required).in(ownWords(last.reply, last.given))
}

// removedID reports whether the case took away an id, and not another fact.
func (s *story) removedID() bool {
	return s.Removed != nil && slices.ContainsFunc(s.Contract.IDs, func(id project.ID) bool { return id.Path.String() == s.Removed.Path })
}
