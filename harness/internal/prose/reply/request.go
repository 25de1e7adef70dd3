package reply

import (
	"example.com/baton/harness/internal/prose/tokens"
)

// findRequests fills in what a sentence asks for on its own. It is told whether the text has already reported
// its work as done, and returns whether it has by the end of this sentence.
func (s *sentence) findRequests(workDone bool) bool {
	var matches []match
	for i := range s.tokens {
		s.grammar.cuePatterns.MatchesAt(s.tokens, i, func(m match) {
			if !s.tokens.Is(i, conditional) || m.Meaning == courtesy || m.Meaning == introduces {
				matches = append(matches, m)
			}
		})
	}

	courtesyAt := len(s.tokens)
	reportsWork := false
	for _, m := range matches {
		switch {
		case m.Meaning == finished && !s.isQuestion && !s.isDenied(m):
			workDone, reportsWork = true, true
		case m.Meaning == denies:
			s.tokens.Mark(m.Span, denied)
		case m.Meaning == makesDo:
			s.makesDo = !s.isHypothetical() && s.tokens.Word(0) != "otherwise"
		case m.Meaning == withdraws:
			return workDone
		case m.Meaning == courtesy, m.Meaning == offer && workDone:
			courtesyAt = min(courtesyAt, s.courtesyStart(m))
		}
	}
	if workDone && s.isHypothetical() {
		return workDone
	}

	for _, m := range matches {
		// In "The id was missing, so the last order was cancelled", the lack only explains what was done.
		explainsWork := reportsWork && (m.Meaning == lacksID || m.Meaning == lacksRecord)
		if m.Start < courtesyAt && !explainsWork && s.counts(m, workDone) {
			s.addRequest(m)
		}
	}
	return workDone
}

// isDenied reports whether a match follows a negative in its clause, as in "No refund has been issued".
func (s *sentence) isDenied(m match) bool {
	for i := m.Start - 1; i >= max(0, m.Start-tokens.MaxGap) && !s.tokens.Is(i, punctuation|opener); i-- {
		if s.tokens.Is(i, negative) {
			return true
		}
	}
	return false
}

// isHypothetical reports whether a sentence depends on a condition that it opens with.
func (s *sentence) isHypothetical() bool {
	return s.tokens.Is(s.tokens.Skip(0, filler|conjunction|punctuation), condition)
}

// courtesyStart returns where the part of the sentence starts that a courtesy governs. That is all of "Send the id if
// you need more help", but only the second half of "Send the id, and tell me if you need more help".
func (s *sentence) courtesyStart(m match) int {
	for i := m.Start - 1; i >= max(0, m.Start-tokens.MaxObjects); i-- {
		startsClause := s.tokens.Is(i-1, punctuation) || s.tokens.Is(i+1, pronoun|address|condition|verb)
		if s.tokens.Is(i, conjunction) && startsClause {
			return i
		}
	}
	return 0
}

// counts reports whether a match means in this sentence what its cue says.
func (s *sentence) counts(m match, workDone bool) bool {
	before := s.tokens.BeforeFillers(m.Start)
	wording := s.tokens[m.Start:m.End]
	if m.HasObjects {
		wording = s.tokens[m.Start:m.Objects.Start]
	}
	if wording.Has(denied) || s.tokens.Is(m.Start-1, negative) && m.Meaning != introduces {
		return false
	}
	switch m.Meaning {
	case commandsRecord, commandsID:
		// A bare verb that opens an item of a list is a step of a plan. After "and" it shares an earlier subject.
		standsAlone := before < 0 && s.line.Kind != tokens.ListItem || s.tokens.Is(before, punctuation)
		// With no object right after it, the word is a noun: "name and date", "Type: invoice".
		isLabel := s.tokens.Word(m.End) == ":" && m.End+1 < len(s.tokens)
		isNoun := isLabel || s.tokens.Word(m.End) == "," || s.tokens.Is(m.End, conjunction)
		return standsAlone && !isNoun || s.tokens.Is(m.Start, addressed|address)
	case asksWhich:
		return s.isQuestion || before < 0
	case asksInQuestion, asksIfApproved:
		return s.isQuestion
	case lacksRecord, lacksID:
		return !s.isQuestion || s.hasLaterClause(m)
	case requiresID:
		return !workDone && (!s.isQuestion || s.hasLaterClause(m))
	case asksForApproval:
		return !s.isDenied(m)
	case asksOther:
		return s.isQuestion || s.tokens.Is(m.Start, address)
	case offer:
		return s.isQuestion
	case courtesy, finished, denies, makesDo:
		return false
	}
	return true
}

// hasLaterClause reports whether the question mark may belong to a clause after the match, as it does in "The id is
// missing, so what now?".
func (s *sentence) hasLaterClause(m match) bool {
	rest := s.tokens[m.End:min(m.End+tokens.MaxObjects, len(s.tokens))]
	return max(rest.Index(","), rest.Index(";"), rest.Index(":")) >= 0
}

func (s *sentence) addRequest(m match) {
	if m.ObjectsFirst {
		m.Objects, m.HasObjects = s.subjectBefore(m.Start), true
	}
	switch m.Meaning {
	case introduces:
		for _, o := range s.readObjects(m.Objects, m.Meaning).objects {
			o.isHeld = s.tokens.Is(s.tokens.BeforeFillers(m.Start), speaker)
			s.introduced = append(s.introduced, o)
		}
		return
	case asksForApproval, asksIfApproved:
		s.wantsApproval = true
	case asksOther:
		s.asksOtherAt = append(s.asksOtherAt, m.Start)
	case asksForPrevious:
		s.refers, s.referenceAt = s.refers|toPrevious, m.Start
	case asksToPick:
		s.refers, s.referenceAt = s.refers|toCandidates, m.Start
	case asksForFollowing:
		s.refers |= toList
	}
	if !m.HasObjects {
		s.requests = true
		return
	}

	found := s.readObjects(m.Objects, m.Meaning)
	s.objects = append(s.objects, found.objects...)
	if m.ObjectsFirst && found.refers&toList != 0 {
		s.objects = append(s.objects, s.objectsAfterColon(m)...)
	}
	if found.refers != 0 {
		s.refers, s.referenceAt = s.refers|found.refers, m.Start
	}
	s.requests = s.requests || len(found.objects) > 0 || found.refers != 0
}

// objectsAfterColon returns what a sentence such as "These fields are required: amount, date" goes on to name.
func (s *sentence) objectsAfterColon(m match) []object {
	for i := m.Start; i <= m.End+tokens.MaxGap; i++ {
		if s.tokens.Word(i) == ":" {
			return s.readObjects(s.tokens.From(i+1), m.Meaning).objects
		}
	}
	return nil
}

// subjectBefore returns the noun phrases that stand before a wording such as "is missing".
func (s *sentence) subjectBefore(end int) span {
	ts := s.tokens
	start, lastPhrase := end, -1
	for ; start > max(0, end-tokens.MaxObjects); start-- {
		i := start - 1
		switch {
		case ts.Word(i) == ")":
			start = openingBracket(ts, i) + 1
		case ts.Is(i, conjunction):
			lastPhrase = max(lastPhrase, start)
		case ts.Word(i) == "," && (lastPhrase >= 0 || isUnspacedWord(ts.Word(end))):
			// The comma is part of an enumeration.
		case ts.Is(i, punctuation|opener|condition|cause):
			return span{Start: start, End: end}
		case ts.Is(i, verb|pronoun) && !ts.Is(i, determiner):
			// In "I have the invoice id and the customer id is missing", the first phrase belongs to the first verb.
			return span{Start: max(start, lastPhrase), End: end}
		}
	}
	return span{Start: start, End: end}
}

// openingBracket returns the index of the bracket that the one at i closes, or i if there is none nearby.
func openingBracket(ts tokens.List, i int) int {
	for at := i; at >= max(0, i-tokens.MaxObjects); at-- {
		if ts.Word(at) == "(" {
			return at
		}
	}
	return i
}
