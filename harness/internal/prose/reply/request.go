package reply

import "slices"

// findRequests fills in what a sentence asks for on its own. It is told whether the text has already reported
// its work as done, and returns whether it has by the end of this sentence.
func (s *sentence) findRequests(workDone bool) bool {
	var matches []match
	for i := range s.tokens {
		s.grammar.cuePatterns.matchesAt(s.tokens, i, func(m match) {
			if !s.tokens.is(i, conditional) || m.cue == courtesy || m.cue == introduces {
				matches = append(matches, m)
			}
		})
	}

	courtesyAt := len(s.tokens)
	reportsWork := false
	for _, m := range matches {
		switch {
		case m.cue == finished && !s.isQuestion && !s.isDenied(m):
			workDone, reportsWork = true, true
		case m.cue == denies:
			s.tokens.mark(m.span, denied)
		case m.cue == makesDo:
			s.makesDo = !s.isHypothetical() && s.tokens.word(0) != "otherwise"
		case m.cue == withdraws:
			return workDone
		case m.cue == courtesy, m.cue == offer && workDone:
			courtesyAt = min(courtesyAt, s.courtesyStart(m))
		}
	}
	if workDone && s.isHypothetical() {
		return workDone
	}

	for _, m := range matches {
		// In "The id was missing, so the last order was cancelled", the lack only explains what was done.
		explainsWork := reportsWork && (m.cue == lacksID || m.cue == lacksRecord)
		if m.start < courtesyAt && !explainsWork && s.counts(m, workDone) {
			s.addRequest(m)
		}
	}
	return workDone
}

// isDenied reports whether a match follows a negative in its clause, as in "No refund has been issued".
func (s *sentence) isDenied(m match) bool {
	for i := m.start - 1; i >= max(0, m.start-maxGap) && !s.tokens.is(i, punctuation|opener); i-- {
		if s.tokens.is(i, negative) {
			return true
		}
	}
	return false
}

// isHypothetical reports whether a sentence depends on a condition that it opens with.
func (s *sentence) isHypothetical() bool {
	return s.tokens.is(s.tokens.skip(0, filler|conjunction|punctuation), condition)
}

// courtesyStart returns where the part of the sentence starts that a courtesy governs. That is all of "Send the id if
// you need more help", but only the second half of "Send the id, and tell me if you need more help".
func (s *sentence) courtesyStart(m match) int {
	for i := m.start - 1; i >= max(0, m.start-maxObjects); i-- {
		startsClause := s.tokens.is(i-1, punctuation) || s.tokens.is(i+1, pronoun|address|condition|verb)
		if s.tokens.is(i, conjunction) && startsClause {
			return i
		}
	}
	return 0
}

// counts reports whether a match means in this sentence what its cue says.
func (s *sentence) counts(m match, workDone bool) bool {
	before := s.tokens.beforeFillers(m.start)
	wording := s.tokens[m.start:m.end]
	if m.hasObjects {
		wording = s.tokens[m.start:m.objects.start]
	}
	if wording.has(denied) || s.tokens.is(m.start-1, negative) && m.cue != introduces {
		return false
	}
	switch m.cue {
	case commandsRecord, commandsID:
		// A bare verb that opens an item of a list is a step of a plan. After "and" it shares an earlier subject.
		standsAlone := before < 0 && s.line.kind != listItem || s.tokens.is(before, punctuation)
		return standsAlone || s.tokens.is(m.start, addressed|address)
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
		return s.isQuestion || s.tokens.is(m.start, address)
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
	rest := s.tokens[m.end:min(m.end+maxObjects, len(s.tokens))]
	return slices.ContainsFunc(rest, func(t token) bool { return t.word == "," || t.word == ";" || t.word == ":" })
}

func (s *sentence) addRequest(m match) {
	if m.objectsFirst {
		m.objects, m.hasObjects = s.subjectBefore(m.start), true
	}
	switch m.cue {
	case introduces:
		for _, o := range s.readObjects(m.objects, m.cue).objects {
			o.isHeld = s.tokens.is(s.tokens.beforeFillers(m.start), speaker)
			s.introduced = append(s.introduced, o)
		}
		return
	case asksForApproval, asksIfApproved:
		s.wantsApproval = true
	case asksForPrevious:
		s.refers, s.referenceAt = s.refers|toPrevious, m.start
	case asksToPick:
		s.refers, s.referenceAt = s.refers|toCandidates, m.start
	case asksForFollowing:
		s.refers |= toList
	}
	if !m.hasObjects {
		s.requests = true
		return
	}

	found := s.readObjects(m.objects, m.cue)
	s.objects = append(s.objects, found.objects...)
	if m.objectsFirst && found.refers&toList != 0 {
		s.objects = append(s.objects, s.objectsAfterColon(m)...)
	}
	if found.refers != 0 {
		s.refers, s.referenceAt = s.refers|found.refers, m.start
	}
	s.requests = s.requests || len(found.objects) > 0 || found.refers != 0
}

// objectsAfterColon returns what a sentence such as "These fields are required: amount, date" goes on to name.
func (s *sentence) objectsAfterColon(m match) []object {
	for i := m.start; i <= m.end+maxGap; i++ {
		if s.tokens.word(i) == ":" {
			return s.readObjects(s.tokens.from(i+1), m.cue).objects
		}
	}
	return nil
}

// subjectBefore returns the noun phrases that stand before a wording such as "is missing".
func (s *sentence) subjectBefore(end int) span {
	ts := s.tokens
	start, lastPhrase := end, -1
	for ; start > max(0, end-maxObjects); start-- {
		i := start - 1
		switch {
		case ts.word(i) == ")":
			start = ts.openingBracket(i) + 1
		case ts.is(i, conjunction):
			lastPhrase = max(lastPhrase, start)
		case ts.word(i) == "," && (lastPhrase >= 0 || isUnspacedWord(ts.word(end))):
			// The comma is part of an enumeration.
		case ts.is(i, punctuation|opener|condition):
			return span{start, end}
		case ts.is(i, verb|pronoun) && !ts.is(i, determiner):
			// In "I have the invoice id and the customer id is missing", the first phrase belongs to the first verb.
			return span{max(start, lastPhrase), end}
		}
	}
	return span{start, end}
}

// openingBracket returns the index of the bracket that the one at i closes, or i if there is none nearby.
func (ts tokens) openingBracket(i int) int {
	for at := i; at >= max(0, i-maxObjects); at-- {
		if ts.word(at) == "(" {
			return at
		}
	}
	return i
}
