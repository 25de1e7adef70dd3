package rules

import (
	"slices"

	"example.com/baton/harness/internal/project"
	"example.com/baton/internal/value"
)

func (s *story) facts() []project.Fact { return slices.Concat(s.Contract.Facts, s.Expect.Facts) }

func factName(fact project.Fact) string {
	switch {
	case !fact.Path.IsZero():
		return fact.Path.String()
	case !fact.Field.IsZero():
		return fact.Field.String()
	}
	return "/" + fact.Text.String() + "/"
}

func factTopic(fact project.Fact) topic {
	return topicOf(append([]string{fact.Path.Last(), fact.Field.Last()}, fact.Aliases...)...)
}

// lesson is one time that the sender learnt a fact.
type lesson struct {
	value any
	at    []int // the event, if it was a call
}

// learnt returns each time that the sender was shown a fact.
func (s *story) learnt(fact project.Fact) (lessons []lesson) {
	if s.sent == nil || fact.From.Text == "" {
		return nil
	}
	sources := []lesson{{value: s.sent.given}}
	if fact.From.Text != project.FromInput {
		sources = nil
		for _, c := range to(fact.From, s.sent.calls) {
			if c.succeeded() && c.at < s.sent.replyAt {
				sources = append(sources, lesson{c.Response, []int{c.at}})
			}
		}
	}
	for _, source := range sources {
		if !fact.Field.IsZero() {
			source.value, _ = fact.Field.Get(source.value)
		}
		if !value.Blank(source.value) && (fact.Text == nil || matches(fact, source.value)) {
			lessons = append(lessons, source)
		}
	}
	return lessons
}

func matches(fact project.Fact, v any) bool {
	return slices.ContainsFunc(texts(v), fact.Text.MatchString) || isLeaf(v) && v != nil && fact.Text.MatchString(value.Text(v))
}

// crossed reports whether the handoff holds a fact: as the sender learnt it, if that is known.
func (s *story) crossed(fact project.Fact, lessons []lesson) bool {
	place := s.handoff
	if !fact.Path.IsZero() {
		place, _ = fact.Path.Get(s.handoff)
	}
	switch {
	case value.Blank(place):
		return false
	case fact.Text != nil:
		return place == true || matches(fact, place)
	case len(lessons) == 0:
		return !fact.Path.IsZero() || len(named(place, fact.Field.Last())) > 0
	}
	return slices.ContainsFunc(lessons, func(l lesson) bool {
		if _, isFlag := l.value.(bool); isFlag && fact.Path.IsZero() { // Some other field may be true as well.
			return holds(named(place, fact.Field.Last()), l.value)
		}
		return holds(place, l.value) || place == true && affirms("", l.value)
	})
}

// isApproval reports whether a fact is one of the contract's approvals.
func (s *story) isApproval(fact project.Fact) bool {
	return slices.ContainsFunc(s.Contract.Approvals, func(a project.Approval) bool { return a.Granted.String() == fact.Path.String() })
}

// asksNeedlessly reports whether the receiver, with the whole handoff, asks for something. Where the
// scenario wants a question, that question may mention anything, and must be after this very field.
func (s *story) asksNeedlessly(about topic, held ...string) bool {
	t := s.finale()
	if t == nil || s.Kind == Workflow || s.Removed != nil || !s.asksFor(t, about) {
		return false
	}
	asked, found := s.question(t)
	if !found {
		asked = t.reply
	}
	own := ownWords(asked, t.given)
	if slices.ContainsFunc(held, func(id string) bool { return holds(asked, id) }) || about.in([]string{s.Expect.Asks.Text}) {
		return false
	}
	if s.Expect.Asks.Text == "" && !s.expectsStatus() || len(held) == 0 && s.Expect.Asks.Text == "" {
		return true
	}
	return slices.ContainsFunc(own, func(text string) bool { return about.askedIn(text, exactly) })
}

// askedAgain blames a question for a fact that was given before: on the receiver if the fact crossed,
// and on the sender if it did not.
func (s *story) askedAgain(f *findings, fact project.Fact) {
	if !s.asksNeedlessly(factTopic(fact)) {
		return
	}
	last, lessons := s.last(), s.learnt(fact)
	switch {
	case s.crossed(fact, lessons):
		f.add(last.agent, fact.Pos, "%s asks for %s, which the handoff holds", last.agent, factName(fact)).seeing(last.replyAt)
	case len(lessons) > 0:
		f.add(s.sent.agent, fact.Pos, "%s has to ask for %s, which %s had been told and did not pass on", last.agent, factName(fact), s.sent.agent).
			seeing(append(lessons[0].at, last.replyAt)...)
	}
}
